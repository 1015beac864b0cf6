#include "opengl/plan_runner.hpp"

#include <algorithm>
#include <bit>

#include "opengl/saved_state.hpp"
#include "sightline/shader_code.hpp"

namespace sightline::opengl {
namespace {

GLbitfield bits_of(steps::Barrier barrier) {
    constexpr GLbitfield list_uses = GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                                     GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                                     GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT;
    switch (barrier) {
        case steps::Barrier::after_draws:
            return GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT;
        case steps::Barrier::after_depth:
            return GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                   GL_TEXTURE_FETCH_BARRIER_BIT;
        case steps::Barrier::transfers:
            return 0;  // OpenGL orders copies and clears itself.
        case steps::Barrier::dispatches:
            return GL_SHADER_STORAGE_BARRIER_BIT;
        case steps::Barrier::before_draws:
            return list_uses;
        case steps::Barrier::before_read_back:
            return list_uses | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;
        case steps::Barrier::before_shaders:
            return GL_SHADER_STORAGE_BARRIER_BIT | GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT;
    }
    return 0;
}

GLuint link(const Device& device, const PlanProgram& program) {
    const std::string source = value_or_throw(plain_uniform_glsl(program));
    const char* text = source.c_str();
    const GLuint name = device.CreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    if (name == 0) throw Error(ErrorCode::out_of_memory, "OpenGL has no memory for a program");
    GLint linked = GL_FALSE;
    device.GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (linked != GL_FALSE) return name;
    std::array<char, Error::max_message_size> log{};
    device.GetProgramInfoLog(name, log.size(), nullptr, log.data());
    device.DeleteProgram(name);
    throw make_error(ErrorCode::device, "the driver refused the shader %s: %.200s", program.name,
                     log.data());
}

}  // namespace

PlanRunner::PlanRunner(const Device& device)
    : device_(device), buffers_(device), sampler_(device.CreateSamplers, device.DeleteSamplers) {
    // With these filters a texture is complete without its mip levels.
    device.SamplerParameteri(sampler_.get(), GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    device.SamplerParameteri(sampler_.get(), GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    device.SamplerParameteri(sampler_.get(), GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    device.SamplerParameteri(sampler_.get(), GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

PlanRunner::~PlanRunner() {
    for (const Linked& linked : linked_) {
        if (linked.name != 0) device_.DeleteProgram(linked.name);
    }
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

void PlanRunner::start(std::span<const PlanProgram> programs) {
    fences_.resize(device_.frames_in_flight);
    programs_ = programs;
    linked_.resize(programs.size());
    for (std::uint32_t i = 0; i < programs.size(); ++i) {
        if (programs[i].usual) prepare(i);
    }
}

PlanRunner::Linked PlanRunner::prepare(std::uint32_t index) {
    Linked& linked = linked_[index];
    if (linked.name == 0) {
        linked.name = link(device_, programs_[index]);
        linked.constants = device_.GetUniformLocation(linked.name, "pass_words");
    }
    return linked;
}

void PlanRunner::begin_frame(std::uint64_t frame, const Range& transforms) noexcept {
    turn_ = frame % fences_.size();
    transforms_ = transforms;
}

DepthSource PlanRunner::set_depth(std::size_t view, const OpenGlDepth& depth,
                                  back_end::DepthClaims claims) {
    if (view >= depths_.size()) depths_.resize(view + 1);
    depths_[view] = inspect(device_, depth, view, claims);
    return depths_[view].source;
}

// One view that agrees is enough, since the host may draw others under another clip control.
void PlanRunner::check_clip_control(const Plan& plan) const {
    const auto any_view = [&](auto agrees) {
        return std::ranges::any_of(plan.steps, [&](const Step& step) {
            const auto* dispatch = std::get_if<steps::Dispatch>(&step);
            return dispatch != nullptr && dispatch->depth_view != steps::no_depth &&
                   agrees(depths_[dispatch->depth_view].claims.clip);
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
void PlanRunner::guard_depth(const Plan& plan) {
    constexpr std::uint32_t guarded_frames = 32;
    for (const Step& step : plan.steps) {
        const auto* dispatch = std::get_if<steps::Dispatch>(&step);
        if (dispatch == nullptr || dispatch->depth_view == steps::no_depth) continue;
        const DepthTexture& depth = depths_[dispatch->depth_view];
        const std::array size{depth.source.width, depth.source.height};
        if (std::exchange(guarded_size_, size) != size) frames_to_guard_ = guarded_frames;
        if (frames_to_guard_ == 0) return;
        --frames_to_guard_;
        // The first is the camera's.
        return BoundDepth(device_, depth).rewrite_a_texel();
    }
}

void PlanRunner::run(Target /*target*/, const Plan& plan) {
    if (plan.steps.empty()) return;
    std::size_t slots = 0;
    bool samples_depth = false;
    for (const Step& step : plan.steps) {
        const auto* dispatch = std::get_if<steps::Dispatch>(&step);
        if (dispatch == nullptr) continue;
        prepare(dispatch->program);
        slots = std::max<std::size_t>(slots, programs_[dispatch->program].binding_count());
        samples_depth = samples_depth || dispatch->depth_view != steps::no_depth;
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
    // The buffers to read back stay mapped.
    for (const Upload& upload : plan.uploads) {
        device_.NamedBufferSubData(buffers_.handle(upload.buffer), 0,
                                   static_cast<GLsizeiptr>(upload.bytes.size()),
                                   upload.bytes.data());
    }
    for (const Step& step : plan.steps) {
        std::visit([&](const auto& action) { this->execute(action); }, step);
    }
    if (samples_depth && device_.is_nvidia) guard_depth(plan);
    unfenced_ = true;
}

void PlanRunner::execute(const steps::Dispatch& dispatch) {
    std::array<GLuint, limits::bindings> names{};
    std::array<GLintptr, limits::bindings> offsets{};
    std::array<GLsizeiptr, limits::bindings> sizes{};
    GLsizei slots = 0;
    for (const BufferId buffer :
         std::span(dispatch.buffers).first(programs_[dispatch.program].binding_count())) {
        const Buffer* own = buffer == transforms_buffer ? nullptr : &buffers_.at(buffer);
        const Range range = own == nullptr ? transforms_ : Range{own->handle(), 0, own->bytes()};
        names[slots] = range.buffer;
        offsets[slots] = static_cast<GLintptr>(range.offset);
        sizes[slots++] = static_cast<GLsizeiptr>(range.bytes);
    }
    device_.BindBuffersRange(GL_SHADER_STORAGE_BUFFER, 0, slots, names.data(), offsets.data(),
                             sizes.data());

    const Linked linked = prepare(dispatch.program);
    const auto words =
        std::bit_cast<std::array<GLuint, limits::constant_bytes / 4>>(dispatch.constants);
    device_.UseProgram(linked.name);
    device_.Uniform4uiv(linked.constants, limits::push_constant_bytes / 16, words.data());

    std::optional<BoundDepth> depth;
    if (dispatch.depth_view != steps::no_depth)
        depth.emplace(device_, depths_[dispatch.depth_view]);
    const auto [x, y, z] = dispatch.workgroups;
    device_.DispatchCompute(x, y, z);
}

void PlanRunner::execute(const steps::Copy& copy) const {
    device_.CopyNamedBufferSubData(buffers_.handle(copy.source), buffers_.handle(copy.target), 0,
                                   static_cast<GLintptr>(copy.target_offset),
                                   static_cast<GLsizeiptr>(copy.bytes));
}

void PlanRunner::execute(const steps::Clear& clear) const {
    device_.ClearNamedBufferData(buffers_.handle(clear.buffer), GL_R32UI, GL_RED_INTEGER,
                                 GL_UNSIGNED_INT, nullptr);
}

void PlanRunner::execute(steps::Barrier barrier) const {
    if (const GLbitfield bits = bits_of(barrier); bits != 0) device_.MemoryBarrier(bits);
}

}  // namespace sightline::opengl
