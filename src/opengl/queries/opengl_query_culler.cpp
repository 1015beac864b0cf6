#include <array>
#include <utility>

#include "opengl/queries/query_device.hpp"
#include "sightline/opengl_queries.hpp"
#include "support/errors.hpp"

namespace sightline {

struct OpenGlQueryCuller::State {
    State(const opengl::Context& context, const Scene& scene, const QueryOptions& options)
        : device(context), culler(value_or_throw(QueryCuller::create(scene, device, options))) {}

    opengl::OpenGlQueryDevice device;
    QueryCuller culler;
};

OpenGlQueryCuller::OpenGlQueryCuller(std::unique_ptr<State> state) noexcept
    : state_(std::move(state)) {}
OpenGlQueryCuller::OpenGlQueryCuller(OpenGlQueryCuller&&) noexcept = default;
OpenGlQueryCuller& OpenGlQueryCuller::operator=(OpenGlQueryCuller&&) noexcept = default;
OpenGlQueryCuller::~OpenGlQueryCuller() = default;

Result<OpenGlQueryCuller> OpenGlQueryCuller::create(OpenGlLoader get_proc_address,
                                                    const Scene& scene,
                                                    const QueryOptions& options) noexcept {
    return guarded([&]() -> Result<OpenGlQueryCuller> {
        const opengl::Context context(get_proc_address);
        constexpr std::array<opengl::Requirement, 1> requirements{
            {{opengl::version_for_queries, "GL_ANY_SAMPLES_PASSED queries"}}};
        context.require(requirements);
        return OpenGlQueryCuller(std::make_unique<State>(context, scene, options));
    });
}

Result<void> OpenGlQueryCuller::draw(const View& view, const DrawCallback& callback,
                                     std::uint32_t index) noexcept {
    if (!state_) return Error(ErrorCode::invalid_argument, "the culler was moved from");
    if (callback.draw == nullptr) return Error(ErrorCode::invalid_argument, "no draw callback");
    state_->device.callback = callback;
    return state_->culler.draw(view, index);
}

InstanceList OpenGlQueryCuller::drawn(std::uint32_t index) const noexcept {
    return state_ ? state_->culler.drawn(index) : InstanceList{};
}

InstanceList OpenGlQueryCuller::drawn(DrawStage stage, std::uint32_t index) const noexcept {
    return state_ ? state_->culler.drawn(stage, index) : InstanceList{};
}

InstanceList OpenGlQueryCuller::opaque_by_id(std::uint32_t index) const noexcept {
    return state_ ? state_->culler.opaque_by_id(index) : InstanceList{};
}

QueryCounters OpenGlQueryCuller::counters(std::uint32_t index) const noexcept {
    return state_ ? state_->culler.counters(index) : QueryCounters{};
}

}  // namespace sightline
