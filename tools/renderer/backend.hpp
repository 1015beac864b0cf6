#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <utility>

#include "renderer/draw_batches.hpp"
#include "renderer/draw_state.hpp"
#include "renderer/records.hpp"
#include "renderer/renderer.hpp"
#include "renderer/shader_inputs.hpp"

namespace sightline {
class OpenGlQueryCuller;
}  // namespace sightline

namespace sightline::tools {

/// The stage's buffers.
enum class Table : std::uint8_t { positions, indices };

/// The images that a frame draws into.
enum class Target : std::uint8_t {
    depth,
    ids,
    hashes,
    glass,
    shadow_atlas,
    // These have the viewport's size and one sample.
    shaded,
    light_counts,
    samples,  ///< The id, hash and depth of each sample, side by side.
};

/// The first three are those of `DepthFormat`.
enum class Format : std::uint8_t { depth16, depth24, depth32f, r32f, rg32f, rgba32f, rgba8 };

constexpr std::size_t texel_bytes(Format format) {
    return std::array<std::size_t, 7>{2, 4, 4, 4, 8, 16, 4}[static_cast<std::size_t>(format)];
}

struct TargetDesc {
    Format format = Format::depth32f;
    Size size{};
    std::uint32_t samples = 1;

    bool operator==(const TargetDesc&) const = default;
};

inline bool is_empty(const Viewport& area) {
    return area.width == 0 || area.height == 0;
}

enum class Clear : std::uint8_t { nothing, colour, colour_and_depth };

struct RenderPass {
    std::optional<Target> colour{};
    std::optional<Target> depth{};
    Viewport area{};  ///< Not empty.
    Clear clear = Clear::nothing;
    float clear_colour = 0;  ///< Its red. The rest is 0.
    float clear_depth = 0;
    std::span<const std::pair<Binding, Target>> textures{};
};

/// What a frame's shaders read, beside the tables.
struct FrameInputs {
    std::span<const ViewUniforms> views;
    const FrameUniforms& frame;
    RecordUpload instances;
    RecordUpload lights;
    std::size_t seen_words = 0;  ///< To be cleared, for the hash shader.
};

/// Whose buffers a range of draws lies in.
enum class Source : std::uint8_t { host, culler };

/// The buffers that can be read back.
enum class Store : std::uint8_t { seen_bits, culled_commands, culled_counts, culled_ids };

enum class Moment : std::uint8_t { frame_start, early_end, late_start, late_end, frame_end };
inline constexpr std::uint32_t moment_count = 5;

/// What a graphics API does for one renderer. It knows nothing of a frame's sequence. Each frame in
/// flight has a slot, which holds its times and what it fetched until the slot is next begun.
class Backend {
public:
    virtual ~Backend() = default;

    /// Comes first in each call to the renderer.
    virtual void enter() const {}
    [[nodiscard]] virtual DeviceTraits traits() const = 0;

    /// Between frames. Each waits for the frames in flight if it must.
    virtual void set_table(Table table, std::span<const std::byte> contents) = 0;
    /// Keeps a target that is as described. Throws LibraryError if the device has no such image.
    virtual void set_target(Target target, const TargetDesc& desc) = 0;

    virtual void begin_frame(std::uint32_t slot, const FrameInputs& inputs) = 0;
    /// The draws of `Source::host`, which must last until the last of them is made. Once a frame,
    /// outside passes; with OpenGL at any time.
    virtual void set_draws(const DrawBatches& batches) = 0;
    /// Lets no later work overlap earlier work.
    virtual void drain() {}
    virtual void note_time(Moment moment) = 0;

    virtual void begin_pass(const RenderPass& pass) = 0;
    /// Selects one of `FrameInputs::views`.
    virtual void set_view(std::uint32_t index, const View& view) = 0;
    virtual void draw(const DrawState& state, const BucketRange& range, Source source) = 0;
    /// Covers the pass's area.
    virtual void draw_screen(Shader shader) = 0;
    virtual void end_pass() {}

    virtual void fetch(Target target, const Viewport& area) = 0;
    virtual void fetch(Store store) = 0;
    virtual void submit() = 0;

    virtual void wait(std::uint32_t slot) = 0;
    [[nodiscard]] virtual double milliseconds(std::uint32_t slot, Moment from, Moment to) = 0;
    /// Each is at least as long as what was fetched.
    [[nodiscard]] virtual std::span<const std::byte> fetched(std::uint32_t slot, Target target) = 0;
    [[nodiscard]] virtual std::span<const std::byte> fetched(std::uint32_t slot, Store store) = 0;

    // For the methods that cull in shaders. View 0 is the camera, and the only one with occlusion.
    virtual void cull_early(std::span<const View> views) = 0;
    virtual void cull_late(std::size_t view_count) = 0;
    /// Later passes find the camera's grid at `Binding::light_grid`.
    virtual void cull_lights(const LightGridDesc& grid) = 0;
    [[nodiscard]] virtual std::span<const BucketRange> ranges(DrawList list,
                                                              std::uint32_t view) const = 0;
    [[nodiscard]] virtual GpuReport report() const = 0;
    [[nodiscard]] virtual std::uint64_t culler_bytes() const = 0;

    [[nodiscard]] virtual const VulkanCuller* vulkan_culler() const { return nullptr; }
    [[nodiscard]] virtual const OpenGlCuller* opengl_culler() const { return nullptr; }
    [[nodiscard]] virtual OpenGlQueryCuller* query_culler() { return nullptr; }
};

/// Each also makes the method's culler, if that is one of its API. The scene must be committed.
std::unique_ptr<Backend> make_vulkan_backend(const Device& device, const Scene& scene,
                                             const RendererOptions& options);
std::unique_ptr<Backend> make_opengl_backend(const Device& device, const Scene& scene,
                                             const RendererOptions& options);

}  // namespace sightline::tools
