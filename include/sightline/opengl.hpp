#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "sightline/gpu.hpp"
#include "sightline/light_grid.hpp"
#include "sightline/result.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

// No OpenGL header is included, so any loader's fits. Names and enumerants cross as 32-bit words.
namespace sightline {

using OpenGlFunction = void (*)();

/// Such as `glfwGetProcAddress` or `eglGetProcAddress`. It must give OpenGL 1.1's functions too.
using OpenGlLoader = OpenGlFunction (*)(const char* name);

/// The host's OpenGL 4.5 context. It must be current in every call, the destructor included.
struct OpenGlHost {
    OpenGlLoader get_proc_address = nullptr;
    /// Those that the culler may use. It leaves out what the context lacks.
    GpuFeatures features{.draw_count = true, .multi_draw = true, .first_instance = true};
    /// The early phase of frame n waits for the culling of frame `n - frames_in_flight`, if the
    /// driver has queued that many.
    std::uint32_t frames_in_flight = 4;
    /// Puts back the state that each call changes. Off saves the `glGet` calls, which make a
    /// threaded driver catch up.
    bool restore_state = true;
    /// Optional: lowers the device's limit on workgroups along one side of a dispatch.
    std::uint32_t max_workgroups = ~0U;
};

/// The depth that the early list was drawn into, at the texture's base level. The culler asks
/// OpenGL for its size, format and samples, and ignores its filters and compare mode.
struct OpenGlDepth {
    std::uint32_t texture = 0;  ///< Of depth, or of depth and stencil.
    /// Of an array or a cube map, whose storage must then be immutable (`glTexStorage*`).
    std::uint32_t layer = 0;
};

/// Transforms that live on the GPU, for instances flagged `transform_on_gpu`.
struct OpenGlTransforms {
    std::uint32_t buffer = 0;
    std::uint64_t offset = 0;
    std::uint32_t count = 0;    ///< An instance whose id is not below this is always drawn.
    std::uint32_t stride = 64;  ///< Bytes, a multiple of 4.
    /// Each is three rows of four floats. If not, four columns of four, as a GLSL `mat4`.
    bool rows = false;
    DVec3 origin{};  ///< What the translations are relative to.
};

/// The buffers that the lists live in. They can change in each early phase.
struct OpenGlBuffers {
    std::uint32_t commands = 0;  ///< `DrawCommand`s.
    std::uint32_t counts = 0;    ///< 32-bit words.
    std::uint32_t ids = 0;       ///< 32-bit ids, as a vertex or a storage buffer.
    std::uint64_t command_bytes = 0;
    std::uint64_t count_bytes = 0;
    std::uint64_t id_bytes = 0;
};

/// What OpenGL takes with each draw, and Vulkan with the pipeline and the index buffer.
struct OpenGlPrimitives {
    std::uint32_t mode = 0x0004;        ///< GL_TRIANGLES.
    std::uint32_t index_type = 0x1405;  ///< GL_UNSIGNED_INT.
};

/// Culls a scene in the host's context. A frame is:
///
///     culler.record_early(view);
///     // Clear the depth, and draw only depth:
///     for (const BucketRange& range : culler.ranges(DrawList::early)) {
///         use_material(range.bucket, range.mirrored);
///         culler.draw(range, id_binding);
///     }
///     culler.record_late({.texture = depth_texture});
///     // Draw DrawList::combined, then DrawList::see_through. With GL_LESS, clear the depth first.
///
/// Both phases bring their own memory barriers. They change the current program, the first 8
/// shader storage bindings and the texture and sampler of unit 0; `draw` changes the draw indirect
/// and parameter buffers. `OpenGlHost::restore_state` puts all of those back. Call neither phase
/// during conditional rendering or transform feedback.
class OpenGlCuller {
public:
    /// The culler keeps the scene's contents alive. With a context that is too old, the error
    /// names what is missing and the method that would work.
    static Result<OpenGlCuller> create(const OpenGlHost& host, const Scene& scene,
                                       const GpuOptions& options = {}) noexcept;

    OpenGlCuller(OpenGlCuller&&) noexcept;
    OpenGlCuller& operator=(OpenGlCuller&&) noexcept;
    ~OpenGlCuller();

    /// Starts a frame: uploads what changed in the scene, and fills the early lists. A view's
    /// history follows its index. After an error nothing was run.
    Result<void> record_early(std::span<const View> views,
                              const OpenGlTransforms& transforms = {}) noexcept;
    Result<void> record_early(const View& view, const OpenGlTransforms& transforms = {}) noexcept {
        return record_early({&view, 1}, transforms);
    }

    /// Ends the frame, and fills the other lists. It takes one depth for each view; that of a view
    /// without occlusion is ignored. After an error nothing was run, and it can be retried.
    Result<void> record_late(std::span<const OpenGlDepth> depths) noexcept;
    Result<void> record_late(const OpenGlDepth& depth) noexcept {
        return record_late(std::span(&depth, 1));
    }

    /// Sorts the scene's lights into the clusters of a view of this frame, after either phase, and
    /// returns the storage buffer that lights.glsl reads; it can change with each call. After the
    /// late phase, hidden lights are dropped.
    Result<std::uint32_t> record_lights(std::uint32_t view = 0,
                                        const LightGridDesc& grid = {}) noexcept;

    /// Abandons the last frame that was started. The next frame uploads the scene again. It does
    /// nothing if the frame's early phase failed.
    void discard_frame() noexcept;

    /// By ascending bucket, with the mirrored range second. Valid until the next early phase.
    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::uint32_t view = 0) const noexcept;

    /// Draws the range with the host's program and vertex array, whose binding `id_binding` it
    /// points at the ids. The host gives that binding a divisor of 1 and an attribute of one
    /// GL_UNSIGNED_INT, through which the vertex shader gets the instance's id.
    void draw(const BucketRange& range, std::uint32_t id_binding,
              const OpenGlPrimitives& primitives = {}) const noexcept;

    /// For hosts that make their own draws, or read the lists in shaders or copies.
    [[nodiscard]] OpenGlBuffers buffers() const noexcept;

    /// Those that are in use, which decide how the lists are laid out.
    [[nodiscard]] GpuFeatures features() const noexcept;

    /// Of the frame `frames_in_flight` before the last early phase. Valid until the next.
    [[nodiscard]] GpuReport report() const noexcept;

    /// The last that has come back of the view's light grids.
    [[nodiscard]] LightReport light_report(std::uint32_t view = 0) const noexcept;

    /// Device memory in use.
    [[nodiscard]] std::uint64_t device_bytes() const noexcept;

private:
    class Backend;
    explicit OpenGlCuller(std::unique_ptr<Backend> backend) noexcept;

    std::unique_ptr<Backend> backend_;
};

}  // namespace sightline
