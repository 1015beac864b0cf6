#pragma once

#include <concepts>
#include <cstdint>
#include <memory>

#include "sightline/opengl.hpp"
#include "sightline/queries.hpp"

namespace sightline {

/// Draws instances with the host's own programs and buffers. It must not throw, edit the scene,
/// change the framebuffer or the viewport, or start an occlusion query.
struct DrawCallback {
    void (*draw)(void* user, DrawStage stage, const InstanceList& list) = nullptr;
    void* user = nullptr;
};

/// Culls and draws a scene with occlusion queries, in a context of OpenGL 3.3 or later.
///
///     OpenGlQueryCuller culler = *OpenGlQueryCuller::create(glfwGetProcAddress, scene);
///     // Each frame, with the target bound and cleared and the viewport set:
///     scene.commit();
///     culler.draw(view, [&](DrawStage stage, const InstanceList& list) {
///         for (std::uint32_t id : list.ids) draw(id);
///     });
///
/// The callback finds OpenGL's state as the host last left it, and so does the caller afterwards:
/// whatever queries change is put back. The depth buffer's format is read from the bound
/// framebuffer. The context must be current in every call, the destructor included. Do not draw
/// during an occlusion query, conditional rendering or transform feedback.
class OpenGlQueryCuller {
public:
    /// The culler keeps the scene's contents alive. With a context that is too old, the error
    /// names what is missing and the method that would work.
    static Result<OpenGlQueryCuller> create(OpenGlLoader get_proc_address, const Scene& scene,
                                            const QueryOptions& options = {}) noexcept;

    OpenGlQueryCuller(OpenGlQueryCuller&&) noexcept;
    OpenGlQueryCuller& operator=(OpenGlQueryCuller&&) noexcept;
    ~OpenGlQueryCuller();

    /// As `QueryCuller::draw`. A view with occlusion needs a framebuffer with depth.
    Result<void> draw(const View& view, const DrawCallback& callback,
                      std::uint32_t index = 0) noexcept;

    template <std::invocable<DrawStage, const InstanceList&> Draw>
    Result<void> draw(const View& view, Draw callback, std::uint32_t index = 0) noexcept {
        const auto call = [](void* user, DrawStage stage, const InstanceList& list) {
            (*static_cast<Draw*>(user))(stage, list);
        };
        return draw(view, DrawCallback{call, &callback}, index);
    }

    /// As those of `QueryCuller`.
    [[nodiscard]] InstanceList drawn(std::uint32_t index = 0) const noexcept;
    [[nodiscard]] InstanceList drawn(DrawStage stage, std::uint32_t index = 0) const noexcept;
    [[nodiscard]] InstanceList opaque_by_id(std::uint32_t index = 0) const noexcept;
    [[nodiscard]] QueryCounters counters(std::uint32_t index = 0) const noexcept;

private:
    struct State;
    explicit OpenGlQueryCuller(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

}  // namespace sightline
