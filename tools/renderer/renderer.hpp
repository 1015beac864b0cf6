#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "renderer/device.hpp"
#include "renderer/frame.hpp"
#include "renderer/method.hpp"
#include "renderer/picture.hpp"
#include "renderer/stage.hpp"
#include "sightline/cpu.hpp"
#include "sightline/light_grid.hpp"
#include "sightline/queries.hpp"

namespace sightline {
class OpenGlCuller;
class VulkanCuller;
}  // namespace sightline

namespace sightline::tools {

struct Size {
    std::uint32_t width = 0;
    std::uint32_t height = 0;

    bool operator==(const Size&) const = default;
};

struct RendererOptions {
    Method method = Method::vulkan;
    GpuOptions gpu{};  ///< The renderer adds the options that its kind of frame calls for.
    CpuOptions cpu{};
    QueryOptions queries{};
    LightGridDesc light_grid{};
    std::uint32_t frames_in_flight = 2;
    std::uint32_t max_workgroups = ~0U;

    /// With any but `lowest_id`, frames are drawn as the manual tells a host to.
    Ties ties = Ties::lowest_id;
    /// In place of the exact frame, draws colour in both phases, or as the queries go. Unordered
    /// lists and reprojection have no exact frame.
    bool colour_in_both_phases = false;
    /// Off to tell the culler no more of the camera and the target than it demands.
    bool states_facts = true;

    DepthFormat depth_format = DepthFormat::float32;
    /// The target grows to hold each frame's viewport. Its other pixels hold the nearest depth.
    Size least_target_size{1, 1};

    /// How far the shaded picture's haze lets one see, in world units.
    float haze_distance = 1000;
    /// It applies to every frame, so shadow views are culled and drawn with any kind of picture.
    Lighting lighting{};
    /// The side of a cascade, in texels. The maps of other lights have a quarter of it.
    std::uint32_t shadow_map_size = 1024;

    /// For tests: draws as if the method had lost this instance.
    std::optional<std::uint32_t> lose_id{};

    /// Makes a draw call for each instance of a list on the host, where it would merge them.
    bool one_draw_each = false;
};

/// Turns the camera that is drawn into the one that its culler is told of.
using Statement = std::function<void(View&)>;

/// The reference renderer: headless, on either API, and a user of the library's public headers
/// only.
///
///     Stage stage(load_model("house.glb"));
///     const std::unique_ptr<Device> device = open_device(Method::vulkan);
///     Renderer renderer(*device, stage, {.method = Method::vulkan});
///     const View view = make_view(pose, lens);
///     const Frame frame = renderer.draw(view);
///     const Difference lost = compare(frame.picture, renderer.draw_unculled(view).picture);
///
/// It draws any View as given, with its number of samples. The stage may be edited between any two
/// calls, and shared by several renderers. Errors are thrown (see errors.hpp), and a renderer that
/// has thrown must not draw again.
class Renderer {
public:
    /// The device and the stage must outlive it. Throws NoDeviceError if the device cannot run the
    /// method.
    Renderer(const Device& device, Stage& stage, const RendererOptions& options = {});
    Renderer(Renderer&&) noexcept;
    ~Renderer();

    /// Culls and draws a frame, and waits for it. No other may be in flight.
    Frame draw(const View& view, Picture picture = Picture::ids,
               ReadBack read_back = ReadBack::everything);

    /// The reference: draws everything, at these levels, through no culler, with every light
    /// at every pixel and every caster in every shadow map. The order is that of the method's
    /// lists: the documented one of the GPU cullers, with ascending ids where that leaves a choice,
    /// and else ascending id. It leaves the method's history alone. No frame may be in flight.
    Frame draw_unculled(const View& view, Picture picture = Picture::ids,
                        const LevelChoices& levels = {}, ReadBack read_back = ReadBack::everything);

    /// Starts to cull and draw a frame. Fewer than `frames_in_flight` must be in flight.
    void submit(const View& view, Picture picture, ReadBack read_back = ReadBack::everything);

    /// Likewise, but draws the lists given, which may be another view's, and leaves the method's
    /// history alone. For `Picture::plain_ids` they are drawn in their order; see
    /// `sort_for_merging`. Lights and shadow casters are culled by their frusta, on the host.
    void submit_lists(const View& view, DrawnLists lists, Picture picture,
                      ReadBack read_back = ReadBack::everything);

    /// Waits for the oldest frame in flight.
    Frame collect();

    /// The nearest of the lists' instances, opaque or not, at a pixel counted from the viewport's
    /// corner. No frame may be in flight.
    std::optional<std::uint32_t> pick(const View& view, DrawnLists lists, std::uint32_t x,
                                      std::uint32_t y);

    /// For the frames that are submitted from now on.
    void set_lighting(const Lighting& lighting);
    /// Likewise. With `{}` the culler is told the truth.
    void set_statement(Statement statement);
    /// Likewise. Pushes each triangle away by its change of depth over this many pixels.
    void set_polygon_offset(float slope_factor);

    [[nodiscard]] std::uint32_t frames_in_flight() const;

    /// The device memory of the method's culler.
    [[nodiscard]] std::uint64_t culler_bytes() const;

    /// Each is null unless the method uses it. The camera is its view 0.
    [[nodiscard]] const VulkanCuller* vulkan_culler() const;
    [[nodiscard]] const OpenGlCuller* opengl_culler() const;
    [[nodiscard]] const CpuCuller* cpu_culler() const;

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace sightline::tools
