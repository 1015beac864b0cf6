#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "cli/bench_result.hpp"
#include "cli/workload.hpp"
#include "renderer/renderer.hpp"

namespace sightline::cli {

/// For each frame of the path, the ids of what owns a pixel or shows through to one.
using VisibleSets = std::vector<std::vector<std::uint32_t>>;

/// Plays a workload on one device.
class DeviceBench {
public:
    DeviceBench(Workload& workload, const tools::Device& device)
        : workload_(workload), device_(device) {}

    /// These two draw with a method that loses nothing, whatever the options.
    VisibleSets find_visible(tools::Method method);
    std::string draw_picture_png(tools::Method method);

    /// Draws only what is visible, and pays nothing for culling it.
    Row time_ideal(std::string name, const VisibleSets& visible);
    /// A method with two phases draws colour in both.
    Row time_method(tools::Method method);
    /// It draws only depth first, and then colour from one ordered list.
    Row time_exact(tools::Method method);
    /// The method's own back end, with occlusion off, in a single pass.
    Row time_baseline(std::string name, tools::Method method);

    /// Checks some frames, spread along the path.
    Verification verify(tools::Method method);

private:
    using Submit = std::function<void(std::size_t frame, tools::ReadBack)>;

    enum class Drawing : std::uint8_t { lossless, both_phases, exact };

    tools::Renderer make_renderer(tools::Method method, Drawing drawing);
    Row time_culled(std::string name, tools::Method method, Drawing drawing);
    [[nodiscard]] View lossless_view(std::size_t frame) const;
    Row measure(std::string name, tools::Renderer& renderer, std::size_t step,
                const Submit& submit);

    Workload& workload_;
    const tools::Device& device_;
};

}  // namespace sightline::cli
