#include "opengl/plan_runner.hpp"

#include <algorithm>
#include <bit>

#include "opengl/saved_state.hpp"

namespace sightline::opengl {
namespace {

GLbitfield bits_of(gpu::Barrier barrier) {
    constexpr GLbitfield list_uses = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                                     GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                                     GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT;
    switch (barrier) {
        case gpu::Barrier::after_draws:
            return GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT;
        case gpu::Barrier::after_depth:
            return GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                   GL_TEXTURE_FETCH_BARRIER_BIT;
        case gpu::Barrier::transfers:
            return 0;  // OpenGL orders copies and clears itself.
        case gpu::Barrier::dispatches:
            return GL_SHADER_STORAGE_BARRIER_BIT;
        case gpu::Barrier::before_draws:
            return list_uses;
        case gpu::Barrier::before_read_back:
            return list_uses | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;
        case gpu::Barrier::before_shaders:
            return GL_SHADER_STORAGE_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;
    }
    return 0;
}

GLuint link(const Device& device, gpu::Program program) {
    const std::span<const char* const> source = gpu::glsl_of(program.shader);
    std::array<char, 192> head{};
    std::snprintf(head.data(), head.size(),
                  "#version 450\n"
                  "#define SPIRV_CROSS_CONSTANT_ID_0 %uu\n"
                  "#define SPIRV_CROSS_CONSTANT_ID_1 %uu\n"
                  "#define SPIRV_CROSS_CONSTANT_ID_2 %uu\n",
                  program.variant, program.width, program.capacity);
    std::vector<const char*> pieces{head.data()};
    pieces.insert(pieces.end(), source.begin(), source.end());

    const GLuint name = device.CreateShaderProgramv(
        GL_COMPUTE_SHADER, static_cast<GLsizei>(pieces.size()), pieces.data());
    if (name == 0) throw Error(ErrorCode::out_of_memory, "OpenGL has no memory for a program");
    GLint linked = GL_FALSE;
    device.GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (linked != GL_FALSE) return name;
    std::array<char, Error::max_message_size> log{};
    device.GetProgramInfoLog(name, log.size(), nullptr, log.data());
    device.DeleteProgram(name);
    throw make_error(ErrorCode::device, "the driver refused the shader %s: %.200s",
                     gpu::name_of(program.shader), log.data());
}

}  // namespace

PlanRunner::PlanRunner(const Device& device)
    : device_(device),
      buffers_(device),
      sampler_(device.CreateSamplers, device.DeleteSamplers),
      fences_(device.frames_in_flight) {
    // With these filters a texture is complete without its mip levels.
    device.SamplerParameteri(sampler_.get(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    device.SamplerParameteri(sampler_.get(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    device.SamplerParameteri(sampler_.get(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    device.SamplerParameteri(sampler_.get(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

PlanRunner::~PlanRunner() {
    for (const Linked& linked : programs_) device_.DeleteProgram(linked.name);
    for (GLsync fence : fences_) device_.DeleteSync(fence);
}

void PlanRunner::check_range(const Range& range) const {
    if (range.buffer == 0) return;
    const std::uint64_t size =
        device_.IsBuffer(range.buffer) == GL_FALSE ? 0 : device_.size_of(range.buffer);
    if (range.bytes > size || range.offset > size - range.bytes) {
        throw make_error(ErrorCode::invalid_argument,
                         "the transforms reach past the %llu bytes of their buffer",
                         static_cast<unsigned long long>(size));
    }
}

void PlanRunner::await_turn(std::uint64_t frame) {
    // Only now is it known that the last frame has no more plans.
    if (std::exchange(unfenced_, false)) {
        GLsync& last = fences_[turn_];
        device_.DeleteSync(
            std::exchange(last, device_.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0)));
        if (last == nullptr) device_.Finish();
    }
    GLsync& fence = fences_[frame % fences_.size()];
    if (fence == nullptr) return;
    constexpr GLuint64 second = 1'000'000'000;
    GLenum status = device_.ClientWaitSync(fence, 0, 0);
    while (status == GL_TIMEOUT_EXPIRED) {
        status = device_.ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, second);
    }
    if (status != GL_ALREADY_SIGNALED && status != GL_CONDITION_SATISFIED) {
        throw Error(ErrorCode::device, "glClientWaitSync failed: is the culler's context current?");
    }
    device_.DeleteSync(std::exchange(fence, nullptr));
}

PlanRunner::Linked PlanRunner::prepare(gpu::Program program) {
    const auto found = std::ranges::find(programs_, program, &Linked::program);
    if (found != programs_.end()) return *found;
    programs_.reserve(programs_.size() + 1);
    const GLuint name = link(device_, program);
    programs_.push_back({program, name, device_.GetUniformLocation(name, "pass_words")});
    return programs_.back();
}

void PlanRunner::begin_frame(std::uint64_t frame, const Range& transforms) noexcept {
    turn_ = frame % fences_.size();
    transforms_ = transforms;
}

gpu::DepthSource PlanRunner::set_depth(std::size_t view, const OpenGlDepth& depth,
                                       gpu::DepthClaims claims) {
    if (view >= depths_.size()) depths_.resize(view + 1);
    depths_[view] = inspect(device_, depth, view, claims);
    return depths_[view].source;
}

// One view that agrees is enough, since the host may draw others under another clip control.
void PlanRunner::check_clip_control(gpu::Plan plan) const {
    const auto any_view = [&](auto agrees) {
        return std::ranges::any_of(plan, [&](const gpu::Step& step) {
            const auto* dispatch = std::get_if<gpu::Dispatch>(&step);
            return dispatch != nullptr && dispatch->depth_image != gpu::no_depth &&
                   agrees(depths_[dispatch->depth_image].claims.clip);
        });
    };
    const bool from_zero = device_.integer(GL_CLIP_DEPTH_MODE) == GL_ZERO_TO_ONE;
    const DepthRange wrong = from_zero ? DepthRange::minus_one_to_one : DepthRange::zero_to_one;
    if (!any_view([&](const ClipConvention& clip) { return clip.depth_range != wrong; })) {
        throw make_error(
            ErrorCode::invalid_argument,
            "the context's glClipControl needs View::clip.depth_range to be DepthRange::%s",
            from_zero ? "zero_to_one" : "minus_one_to_one");
    }
    if (device_.integer(GL_CLIP_ORIGIN) == GL_UPPER_LEFT &&
        !any_view([](const ClipConvention& clip) { return clip.flipped_y; })) {
        throw Error(ErrorCode::invalid_argument,
                    "the context's clip origin is GL_UPPER_LEFT: set View::clip.flipped_y");
    }
}

// Within a few frames of its start, NVIDIA's driver 580 can spoil the coarse depths of one target
// as another is cleared, and the first one's next pass then fails the depth test. Those depths save
// time, so they are dropped only while a target is new.
void PlanRunner::guard_depth(gpu::Plan plan) {
    constexpr std::uint32_t guarded_frames = 32;
    for (const gpu::Step& step : plan) {
        const auto* dispatch = std::get_if<gpu::Dispatch>(&step);
        if (dispatch == nullptr || dispatch->depth_image == gpu::no_depth) continue;
        const DepthTexture& depth = depths_[dispatch->depth_image];
        const std::array size{depth.source.width, depth.source.height};
        if (std::exchange(guarded_size_, size) != size) frames_to_guard_ = guarded_frames;
        if (frames_to_guard_ == 0) return;
        --frames_to_guard_;
        // The first is the camera's.
        return BoundDepth(device_, depth).rewrite_a_texel();
    }
}

void PlanRunner::run(Target /*target*/, gpu::Plan plan) {
    if (plan.empty()) return;
    std::size_t slots = 0;
    bool samples_depth = false;
    for (const gpu::Step& step : plan) {
        const auto* dispatch = std::get_if<gpu::Dispatch>(&step);
        if (dispatch == nullptr) continue;
        prepare(dispatch->program);
        slots = std::max(slots, dispatch->slots.size());
        samples_depth = samples_depth || dispatch->depth_image != gpu::no_depth;
    }
    if (samples_depth) check_clip_control(plan);

    const SavedCompute saved(device_, slots);
    std::optional<SavedTextureUnit> saved_unit;
    if (samples_depth) {
        saved_unit.emplace(device_);
        device_.BindSampler(0, sampler_.get());
        // The depth is usually still attached to the host's framebuffer.
        device_.TextureBarrier();
    }
    for (const gpu::Step& step : plan) {
        std::visit([&](const auto& action) { this->execute(action); }, step);
    }
    if (samples_depth && device_.is_nvidia) guard_depth(plan);
    unfenced_ = true;
}

void PlanRunner::execute(const gpu::Dispatch& dispatch) {
    std::array<GLuint, gpu::max_bindings> names{};
    std::array<GLintptr, gpu::max_bindings> offsets{};
    std::array<GLsizeiptr, gpu::max_bindings> sizes{};
    GLsizei slots = 0;
    for (const auto& [buffer, offset, bytes] :
         std::span(dispatch.bindings).first(dispatch.slots.size())) {
        const Range range = buffer == gpu::host_buffer
                                ? transforms_
                                : Range{buffers_.handle(buffer), offset, bytes};
        names[slots] = range.buffer;
        offsets[slots] = static_cast<GLintptr>(range.offset);
        sizes[slots++] = static_cast<GLsizeiptr>(range.bytes);
    }
    device_.BindBuffersRange(GL_SHADER_STORAGE_BUFFER, 0, slots, names.data(), offsets.data(),
                             sizes.data());

    const Linked linked = prepare(dispatch.program);
    const auto words = std::bit_cast<std::array<GLuint, 32>>(dispatch.constants);
    device_.UseProgram(linked.name);
    device_.Uniform4uiv(linked.constants, words.size() / 4, words.data());

    std::optional<BoundDepth> depth;
    if (dispatch.depth_image != gpu::no_depth)
        depth.emplace(device_, depths_[dispatch.depth_image]);
    const auto [x, y, z] = dispatch.workgroups;
    device_.DispatchCompute(x, y, z);
}

void PlanRunner::execute(const gpu::Upload& upload) const {
    buffers_.at(upload.buffer).upload(device_, upload.bytes);
}

void PlanRunner::execute(const gpu::Copy& copy) const {
    device_.CopyNamedBufferSubData(buffers_.handle(copy.source), buffers_.handle(copy.target), 0,
                                   static_cast<GLintptr>(copy.target_offset),
                                   static_cast<GLsizeiptr>(copy.bytes));
}

void PlanRunner::execute(const gpu::Clear& clear) const {
    device_.ClearNamedBufferData(buffers_.handle(clear.buffer), GL_R32UI, GL_RED_INTEGER,
                                 GL_UNSIGNED_INT, nullptr);
}

void PlanRunner::execute(gpu::Barrier barrier) const {
    if (const GLbitfield bits = bits_of(barrier); bits != 0) device_.MemoryBarrier(bits);
}

}  // namespace sightline::opengl
