#include <bit>

#include "back_end/back_end.hpp"
#include "opengl/plan_runner.hpp"
#include "opengl/saved_state.hpp"
#include "sightline/opengl.hpp"

namespace sightline {
namespace {

static_assert(OpenGlPrimitives{}.mode == GL_TRIANGLES &&
              OpenGlPrimitives{}.index_type == GL_UNSIGNED_INT);

// OpenGL takes an offset into the bound buffer in place of an address.
const void* as_address(std::uint64_t offset) {
    return std::bit_cast<const void*>(static_cast<std::uintptr_t>(offset));
}

}  // namespace

class OpenGlCuller::Backend : public back_end::BackEnd<opengl::PlanRunner> {
public:
    using BackEnd::BackEnd;
};

OpenGlCuller::OpenGlCuller(std::unique_ptr<Backend> backend) noexcept
    : backend_(std::move(backend)) {}
OpenGlCuller::OpenGlCuller(OpenGlCuller&&) noexcept = default;
OpenGlCuller& OpenGlCuller::operator=(OpenGlCuller&&) noexcept = default;
OpenGlCuller::~OpenGlCuller() = default;

Result<OpenGlCuller> OpenGlCuller::create(const OpenGlHost& host, const Scene& scene,
                                          const GpuOptions& options) noexcept {
    return guarded([&]() -> Result<OpenGlCuller> {
        return OpenGlCuller(std::make_unique<Backend>(host, scene, options));
    });
}

Result<void> OpenGlCuller::record_early(std::span<const View> views,
                                        const OpenGlTransforms& transforms) noexcept {
    return back_end::with_back_end(backend_,
                                   [&](Backend& own) { own.record_early({}, views, transforms); });
}

Result<void> OpenGlCuller::record_late(std::span<const OpenGlDepth> depths) noexcept {
    return back_end::with_back_end(backend_, [&](Backend& own) { own.record_late({}, depths); });
}

Result<std::uint32_t> OpenGlCuller::record_lights(std::uint32_t view,
                                                  const LightGridDesc& grid) noexcept {
    return back_end::with_back_end(backend_,
                                   [&](Backend& own) { return own.record_lights({}, view, grid); });
}

void OpenGlCuller::discard_frame() noexcept {
    if (backend_) backend_->discard_frame();
}

std::span<const BucketRange> OpenGlCuller::ranges(DrawList list,
                                                  std::uint32_t view) const noexcept {
    return backend_ ? backend_->culler().ranges(list, view) : std::span<const BucketRange>{};
}

void OpenGlCuller::draw(const BucketRange& range, std::uint32_t id_binding,
                        const OpenGlPrimitives& primitives) const noexcept {
    if (!backend_) return;
    const opengl::Device& device = backend_->device();
    const OpenGlBuffers lists = buffers();
    const opengl::SavedDrawBuffers saved(device);
    device.BindBuffer(GL_DRAW_INDIRECT_BUFFER, lists.commands);
    if (device.has_parameter_buffer) {
        device.BindBuffer(GL_PARAMETER_BUFFER, device.features.draw_count ? lists.counts : 0);
    }
    backend_->draw(
        range,
        [&](std::uint64_t offset) {
            device.BindVertexBuffer(id_binding, lists.ids, static_cast<GLintptr>(offset),
                                    sizeof(GLuint));
        },
        [&](const IndirectDraw& draw) {
            const void* first = as_address(draw.command_offset);
            const auto commands = static_cast<GLsizei>(draw.commands);
            const auto stride = static_cast<GLsizei>(draw.stride);
            const auto count = static_cast<GLintptr>(draw.count_offset);
            const auto [mode, type] = std::pair(primitives.mode, primitives.index_type);
            if (device.features.draw_count && range.indexed) {
                device.MultiDrawElementsIndirectCount(mode, type, first, count, commands, stride);
            } else if (device.features.draw_count) {
                device.MultiDrawArraysIndirectCount(mode, first, count, commands, stride);
            } else if (range.indexed) {
                device.MultiDrawElementsIndirect(mode, type, first, commands, stride);
            } else {
                device.MultiDrawArraysIndirect(mode, first, commands, stride);
            }
        });
}

OpenGlBuffers OpenGlCuller::buffers() const noexcept {
    return backend_ ? backend_->lists<OpenGlBuffers>() : OpenGlBuffers{};
}

GpuFeatures OpenGlCuller::features() const noexcept {
    return backend_ ? backend_->device().features : GpuFeatures{};
}

GpuReport OpenGlCuller::report() const noexcept {
    return backend_ ? backend_->culler().report() : GpuReport{};
}

LightReport OpenGlCuller::light_report(std::uint32_t view) const noexcept {
    return backend_ ? backend_->culler().light_report(view) : LightReport{};
}

std::uint64_t OpenGlCuller::device_bytes() const noexcept {
    return backend_ ? backend_->device_bytes() : 0;
}

}  // namespace sightline
