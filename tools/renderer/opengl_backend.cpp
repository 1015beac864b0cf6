#include <deque>
#include <limits>
#include <map>

#include "renderer/backend.hpp"
#include "renderer/opengl_draws.hpp"
#include "renderer/opengl_pipelines.hpp"
#include "renderer/opengl_targets.hpp"
#include "sightline/opengl_queries.hpp"

namespace sightline::tools {
namespace {

/// A buffer that the device copies into, and that the host then maps.
class Fetched {
public:
    /// Binds it to `target`, with room for `size` bytes.
    void prepare(GLenum target, std::size_t size) {
        glBindBuffer(target, buffer_.get());
        if (!mapped_.empty()) glUnmapBuffer(target);
        mapped_ = {};
        size_ = static_cast<GLsizeiptr>(size);
        if (size_ <= capacity_) return;
        glBufferData(target, size_, nullptr, GL_STREAM_READ);
        capacity_ = size_;
    }

    std::span<const std::byte> bytes() {
        if (mapped_.empty() && size_ > 0) {
            glBindBuffer(GL_COPY_READ_BUFFER, buffer_.get());
            const void* start = glMapBufferRange(GL_COPY_READ_BUFFER, 0, size_, GL_MAP_READ_BIT);
            check_opengl("map a buffer");
            mapped_ = {static_cast<const std::byte*>(start), static_cast<std::size_t>(size_)};
        }
        return mapped_;
    }

private:
    OpenGlBuffer buffer_;
    GLsizeiptr size_ = 0;
    GLsizeiptr capacity_ = 0;
    std::span<const std::byte> mapped_;
};

/// What one frame in flight owns.
struct Slot {
    std::array<OpenGlQuery, moment_count> times;
    std::shared_ptr<std::remove_pointer_t<GLsync>> fence;
    OpenGlBuffer views;
    OpenGlBuffer frame;
    OpenGlBuffer seen_bits;
    std::size_t seen_bytes = 0;
    SeenQueries seen_queries;
    std::map<Target, Fetched> fetched_targets;
    std::map<Store, Fetched> fetched_stores;
};

/// A culler that the context is too old for means that there is no device for its method.
template <typename Culler>
Culler or_no_device(Result<Culler> culler) {
    if (!culler && culler.error().code() == ErrorCode::unsupported) {
        throw NoDeviceError(std::string(culler.error().message()) + ".");
    }
    return or_throw(std::move(culler));
}

class OpenGlBackend final : public Backend {
public:
    OpenGlBackend(const OpenGlDevice& device, const Scene& scene, const RendererOptions& options)
        : device_(device),
          pipelines_(device),
          targets_(device),
          draws_(device),
          slots_(options.frames_in_flight) {
        device.make_current();
        if (options.method == Method::opengl) {
            OpenGlHost host = device.host(options.frames_in_flight, options.max_workgroups);
            host.restore_state = false;  // Each pass sets all that it needs.
            culler_ = or_no_device(OpenGlCuller::create(host, scene, options.gpu));
        } else if (options.method == Method::queries) {
            query_culler_ = or_no_device(
                OpenGlQueryCuller::create(OpenGlDevice::loader(), scene, options.queries));
        }
        glBindVertexArray(vertex_array_.get());
        glEnableVertexAttribArray(position_binding);
        glBindBuffer(GL_ARRAY_BUFFER, tables_[Table::positions].get());
        glVertexAttribPointer(position_binding, 3, GL_FLOAT, GL_FALSE, sizeof(Vec3), nullptr);
        glVertexAttribIPointer(id_binding, 1, GL_UNSIGNED_INT, sizeof(std::uint32_t), nullptr);
        glVertexAttribDivisor(id_binding, 1);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, tables_[Table::indices].get());
        upload(GL_COPY_WRITE_BUFFER, no_light_grid_, std::vector<std::byte>(256), GL_STATIC_COPY);
    }

    ~OpenGlBackend() override {
        if (device_.try_make_current()) glFinish();
    }

    void enter() const override { device_.make_current(); }

    [[nodiscard]] DeviceTraits traits() const override {
        return {.is_software = device_.is_software(),
                .subpixel_bits = static_cast<std::uint32_t>(opengl_limit(GL_SUBPIXEL_BITS)),
                .max_texture_side = static_cast<std::uint32_t>(opengl_limit(GL_MAX_TEXTURE_SIZE)),
                .clips_zero_to_one = device_.has_clip_control(),
                .clips_minus_one_to_one = true};
    }

    void set_table(Table table, std::span<const std::byte> contents) override {
        upload(GL_COPY_WRITE_BUFFER, tables_[table], contents, GL_STATIC_DRAW);
        check_opengl("upload the scene");
    }

    void set_target(Target target, const TargetDesc& desc) override { targets_.set(target, desc); }

    void begin_frame(std::uint32_t slot, const FrameInputs& inputs) override {
        slot_ = &slots_[slot];
        light_grid_ = no_light_grid_.get();
        upload(GL_UNIFORM_BUFFER, slot_->views, std::as_bytes(inputs.views), GL_STREAM_DRAW);
        upload(GL_UNIFORM_BUFFER, slot_->frame, std::as_bytes(std::span(&inputs.frame, 1)),
               GL_STREAM_DRAW);
        instances_.upload(inputs.instances);
        lights_.upload(inputs.lights);
        clear_seen_bits(inputs.seen_words);

        // Other renderers may share the context.
        glBindVertexArray(vertex_array_.get());
        glBindBufferBase(GL_UNIFORM_BUFFER, static_cast<GLuint>(Binding::frame),
                         slot_->frame.get());
        glEnable(GL_DEPTH_TEST);
        glEnable(GL_SCISSOR_TEST);
        glDisable(GL_DITHER);
        glProvokingVertex(
            GL_FIRST_VERTEX_CONVENTION);  // As in Vulkan: it decides how depths round.
    }

    void set_draws(const DrawBatches& batches) override { draws_.set(batches); }

    void note_time(Moment moment) override {
        glQueryCounter(slot_->times[static_cast<std::size_t>(moment)].get(), GL_TIMESTAMP);
    }

    void begin_pass(const RenderPass& pass) override {
        pipelines_.unbind();
        targets_.begin(pass);
        if (!device_.is_modern()) return;
        if (slot_->seen_bytes > 0) {
            glBindBufferBase(GL_SHADER_STORAGE_BUFFER, static_cast<GLuint>(Binding::seen_bits),
                             slot_->seen_bits.get());
        }
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, static_cast<GLuint>(Binding::light_grid),
                         light_grid_);
    }

    void set_view(std::uint32_t index, const View& view) override {
        constexpr GLintptr size = sizeof(ViewUniforms);
        glBindBufferRange(GL_UNIFORM_BUFFER, static_cast<GLuint>(Binding::view), slot_->views.get(),
                          index * size, size);
        set_viewport_and_scissor(view.viewport);
        if (!device_.has_clip_control()) return;
        glClipControl(GL_LOWER_LEFT, view.clip.depth_range == DepthRange::zero_to_one
                                         ? GL_ZERO_TO_ONE
                                         : GL_NEGATIVE_ONE_TO_ONE);
    }

    void draw(const DrawState& state, const BucketRange& range, Source source) override {
        pipelines_.bind(state);
        if (source == Source::culler) {
            glEnableVertexAttribArray(id_binding);
            culler().draw(range, id_binding, {.mode = primitive_mode(state.bucket)});
        } else if (state.fragment == Shader::hash && !device_.is_modern()) {
            draws_.draw_each_in_a_query(range, slot_->seen_queries);
        } else {
            draws_.draw(range);
        }
    }

    void draw_screen(Shader shader) override {
        pipelines_.bind(DrawState(shader));
        glDisableVertexAttribArray(id_binding);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    void fetch(Target target, const Viewport& area) override {
        slot_->fetched_targets[target].prepare(
            GL_PIXEL_PACK_BUFFER, texel_bytes(targets_.format(target)) * area.width * area.height);
        targets_.read(target, area);
    }

    void fetch(Store store) override {
        std::pair<GLuint, std::uint64_t> from;
        if (store == Store::seen_bits) {
            if (!device_.is_modern()) return;
            from = {slot_->seen_bits.get(), slot_->seen_bytes};
        } else {
            const OpenGlBuffers lists = culler().buffers();
            from = store == Store::culled_commands ? std::pair(lists.commands, lists.command_bytes)
                   : store == Store::culled_counts ? std::pair(lists.counts, lists.count_bytes)
                                                   : std::pair(lists.ids, lists.id_bytes);
        }
        slot_->fetched_stores[store].prepare(GL_COPY_WRITE_BUFFER, from.second);
        if (from.second == 0) return;
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        glBindBuffer(GL_COPY_READ_BUFFER, from.first);
        glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0,
                            static_cast<GLsizeiptr>(from.second));
    }

    void submit() override {
        slot_->fence.reset(glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0),
                           [](GLsync old) { glDeleteSync(old); });
        glFlush();
    }

    void wait(std::uint32_t slot) override {
        glClientWaitSync(slots_[slot].fence.get(), 0, std::numeric_limits<std::int64_t>::max());
        check_opengl("draw a frame");
    }

    double milliseconds(std::uint32_t slot, Moment from, Moment to) override {
        const auto nanoseconds = [&](Moment moment) {
            GLint64 value = 0;
            glGetQueryObjecti64v(slots_[slot].times[static_cast<std::size_t>(moment)].get(),
                                 GL_QUERY_RESULT, &value);
            return value;
        };
        return static_cast<double>(nanoseconds(to) - nanoseconds(from)) * 1e-6;
    }

    std::span<const std::byte> fetched(std::uint32_t slot, Target target) override {
        return slots_[slot].fetched_targets.at(target).bytes();
    }

    std::span<const std::byte> fetched(std::uint32_t slot, Store store) override {
        if (store == Store::seen_bits && !device_.is_modern()) {
            return std::as_bytes(slots_[slot].seen_queries.bits());
        }
        return slots_[slot].fetched_stores.at(store).bytes();
    }

    void cull_early(std::span<const View> views) override {
        or_throw(culler().record_early(views));
    }

    void cull_late(std::size_t view_count) override {
        depths_.resize(view_count);
        depths_.front() = {.texture = targets_.texture(Target::depth)};
        or_throw(culler().record_late(depths_));
    }

    void cull_lights(const LightGridDesc& grid) override {
        light_grid_ = or_throw(culler().record_lights(0, grid));
    }

    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::uint32_t view) const override {
        return opengl_culler()->ranges(list, view);
    }
    [[nodiscard]] GpuReport report() const override { return opengl_culler()->report(); }
    [[nodiscard]] std::uint64_t culler_bytes() const override {
        return culler_ ? culler_->device_bytes() : 0;
    }
    [[nodiscard]] const OpenGlCuller* opengl_culler() const override {
        return culler_ ? &*culler_ : nullptr;
    }
    [[nodiscard]] OpenGlQueryCuller* query_culler() override {
        return query_culler_ ? &*query_culler_ : nullptr;
    }

private:
    OpenGlCuller& culler() {
        if (!culler_) throw std::logic_error("the method does not cull with OpenGL's shaders");
        return *culler_;
    }

    void clear_seen_bits(std::size_t words) {
        if (!device_.is_modern()) return slot_->seen_queries.reset(words);
        slot_->seen_bytes = words * sizeof(std::uint32_t);
        if (words == 0) return;
        upload(GL_COPY_WRITE_BUFFER, slot_->seen_bits, std::vector<std::byte>(slot_->seen_bytes),
               GL_DYNAMIC_COPY);
    }

    const OpenGlDevice& device_;
    OpenGlPipelines pipelines_;
    OpenGlTargets targets_;
    OpenGlDraws draws_;
    OpenGlVertexArray vertex_array_;
    std::map<Table, OpenGlBuffer> tables_;
    OpenGlBuffer no_light_grid_;
    OpenGlRecords instances_{Binding::instances};
    OpenGlRecords lights_{Binding::lights};
    std::optional<OpenGlCuller> culler_;
    std::optional<OpenGlQueryCuller> query_culler_;
    std::vector<OpenGlDepth> depths_;
    std::deque<Slot> slots_;

    // Of the frame that is being drawn.
    Slot* slot_ = nullptr;
    GLuint light_grid_ = 0;
};

}  // namespace

std::unique_ptr<Backend> make_opengl_backend(const Device& device, const Scene& scene,
                                             const RendererOptions& options) {
    return std::make_unique<OpenGlBackend>(dynamic_cast<const OpenGlDevice&>(device), scene,
                                           options);
}

}  // namespace sightline::tools
