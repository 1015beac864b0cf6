#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "renderer/frame.hpp"
#include "renderer/method.hpp"
#include "renderer/picture.hpp"
#include "renderer/stage.hpp"
#include "renderer/vulkan_device.hpp"
#include "sightline/cpu.hpp"

namespace sightline::tools {

/// What comes back from the device. Times always do.
enum class ReadBack : std::uint8_t { times, lists, everything };

struct RendererOptions {
    Method method = Method::vulkan;
    GpuOptions gpu{};
    CpuOptions cpu{};  ///< Its depth and sub-pixel bits are set to the renderer's own.
    std::uint32_t frames_in_flight = 2;
    std::uint32_t max_workgroups = ~0U;

    /// D16_UNORM, X8_D24_UNORM_PACK32 or D32_SFLOAT.
    VkFormat depth_format = VK_FORMAT_D32_SFLOAT;
    /// The target grows to hold each frame's viewport. Its other pixels hold the nearest depth.
    VkExtent2D least_target_size{1, 1};

    /// How far the shaded picture's haze lets one see, in world units.
    float haze_distance = 1000;

    /// For tests: draws as if the method had lost this instance.
    std::optional<std::uint32_t> lose_id{};
};

/// The reference renderer: headless, on Vulkan, and a user of the library's public headers only.
///
///     Stage stage(load_model("house.glb"));
///     Renderer renderer(device, stage, {.method = Method::vulkan});
///     const View view = make_view(pose, lens);
///     const Frame frame = renderer.draw(view);
///     const Difference lost = compare(frame.picture, renderer.draw_unculled(view).picture);
///
/// It draws any View as given, with its number of samples. The stage may be edited between any two
/// calls, and shared by several renderers. Errors are thrown (see errors.hpp), and a renderer that
/// has thrown must not draw again.
class Renderer {
public:
    /// The device and the stage must outlive it.
    Renderer(const VulkanDevice& device, Stage& stage, const RendererOptions& options = {});
    Renderer(Renderer&&) noexcept;
    ~Renderer();

    /// Culls and draws a frame, and waits for it. No other may be in flight.
    Frame draw(const View& view, Picture picture = Picture::ids);

    /// The reference: draws everything, at these levels, through no culler. It leaves the method's
    /// history alone. No frame may be in flight.
    Frame draw_unculled(const View& view, Picture picture = Picture::ids,
                        const LevelChoices& levels = {});

    /// Starts to cull and draw a frame. Fewer than `frames_in_flight` must be in flight.
    void submit(const View& view, Picture picture, ReadBack read_back = ReadBack::everything);

    /// Likewise, but draws the early and see-through lists given, through no culler. For
    /// `Picture::plain_ids` they are drawn in their order; see `sort_for_merging`.
    void submit_lists(const View& view, DrawnLists lists, Picture picture,
                      ReadBack read_back = ReadBack::everything);

    /// Waits for the oldest frame in flight.
    Frame collect();

    [[nodiscard]] std::uint32_t frames_in_flight() const;

    /// For its report and its memory. Null unless the method is `vulkan`.
    [[nodiscard]] const VulkanCuller* vulkan_culler() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace sightline::tools
