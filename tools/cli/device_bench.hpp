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

/// How a method with two phases draws its frame.
enum class Drawing : std::uint8_t {
    both_phases,  ///< Colour in both, or as the queries go.
    sorted,       ///< Likewise, with the early list from near to far.
    exact,        ///< Only depth first, and then colour from one ordered list.
    lossless,     ///< As `both_phases`, but with no lossy option.
    one_each,     ///< As `both_phases`, but with a draw call for each instance.
};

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
    Row time_method(tools::Method method, Drawing drawing = Drawing::both_phases);
    /// The method's own back end, with occlusion off, in a single pass.
    Row time_baseline(std::string name, tools::Method method);
    /// For a host that issues one draw for each instance. The frustum alone costs much the same
    /// with any history, so where it keeps very many instances, it is timed on some of the frames.
    Row time_one_draw_each(std::string name, tools::Method method, double instances_in_frustum);

    /// Checks some frames, spread along the path.
    Verification verify(tools::Method method);

private:
    using Submit = std::function<void(std::size_t frame, tools::ReadBack)>;

    tools::Renderer make_renderer(tools::Method method, Drawing drawing);
    [[nodiscard]] View lossless_view(std::size_t frame) const;
    Row measure(std::string name, tools::Renderer& renderer, std::size_t step,
                const Submit& submit);

    Workload& workload_;
    const tools::Device& device_;
};

}  // namespace sightline::cli
