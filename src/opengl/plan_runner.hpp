#pragma once

#include <vector>

#include "gpu/plan/owned_buffers.hpp"
#include "opengl/buffer.hpp"
#include "opengl/depth_texture.hpp"

namespace sightline::opengl {

/// Runs plans in the host's context. It knows nothing of culling.
class PlanRunner {
public:
    using Device = opengl::Device;
    using Buffers = gpu::OwnedBuffers<Device, Buffer>;
    struct Target {};  ///< The current context.
    using Range = gpu::HostRange<GLuint>;

    explicit PlanRunner(const Device& device);
    PlanRunner(const PlanRunner&) = delete;
    PlanRunner& operator=(const PlanRunner&) = delete;
    ~PlanRunner();

    [[nodiscard]] Buffers& buffers() { return buffers_; }
    [[nodiscard]] const Buffers& buffers() const { return buffers_; }

    static void check_target(Target /*target*/) {}

    /// The late phase finds what is unstated, from the texture and the context.
    static void complete(View& /*view*/) {}
    void check_range(const Range& range) const;

    /// Waits until the GPU has done with the mapped buffers that this frame takes over.
    void await_turn(std::uint64_t frame);

    struct Linked {
        gpu::Program program;
        GLuint name = 0;
        GLint constants = -1;  ///< The uniform's location.
    };

    /// Compiles the program now, so that no frame has to.
    Linked prepare(gpu::Program program);

    void begin_frame(std::uint64_t frame, const Range& transforms) noexcept;

    /// Checks and describes the depth that the next plan samples for a view.
    gpu::DepthSource set_depth(std::size_t view, const OpenGlDepth& depth, gpu::DepthClaims claims);

    /// Throws before it runs anything, or not at all.
    void run(Target target, gpu::Plan plan);

private:
    void check_clip_control(gpu::Plan plan) const;
    void guard_depth(gpu::Plan plan);
    void execute(const gpu::Dispatch& dispatch);
    void execute(const gpu::Upload& upload) const;
    static void execute(const gpu::ReadBack& /*read_back*/) {}  // Those buffers stay mapped.
    void execute(const gpu::Copy& copy) const;
    void execute(const gpu::Clear& clear) const;
    void execute(gpu::Barrier barrier) const;

    const Device& device_;
    Buffers buffers_;
    Owned sampler_;
    std::vector<Linked> programs_;
    std::vector<GLsync> fences_;  // After the last plan of each frame in flight.
    std::size_t turn_ = 0;
    bool unfenced_ = false;  // Whether a plan has run since the last fence.
    Range transforms_;
    std::vector<DepthTexture> depths_;  // By view.
    std::array<std::uint32_t, 2> guarded_size_{};
    std::uint32_t frames_to_guard_ = 0;
};

}  // namespace sightline::opengl
