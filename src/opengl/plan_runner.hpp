#pragma once

#include <vector>

#include "back_end/owned_buffers.hpp"
#include "opengl/buffer.hpp"
#include "opengl/depth_texture.hpp"

namespace sightline::opengl {

/// Runs plans in the host's context. It knows nothing of culling.
class PlanRunner {
public:
    using Device = opengl::Device;
    using Buffers = back_end::OwnedBuffers<Device, Buffer>;
    struct Target {};  ///< The current context.
    using Range = back_end::HostRange<GLuint>;

    explicit PlanRunner(const Device& device);
    PlanRunner(const PlanRunner&) = delete;
    PlanRunner& operator=(const PlanRunner&) = delete;
    ~PlanRunner();

    [[nodiscard]] Buffers& buffers() { return buffers_; }
    [[nodiscard]] const Buffers& buffers() const { return buffers_; }

    static void check_target(Target /*target*/) {}

    void check_range(const Range& range) const;

    /// Waits until the GPU has done with the mapped buffers that this frame takes over.
    void await_turn(std::uint64_t frame);

    /// Compiles the usual programs now, so that no frame has to.
    void start(std::span<const PlanProgram> programs);

    void begin_frame(std::uint64_t frame, const Range& transforms) noexcept;

    /// Checks and describes the depth that the next plan samples for a view.
    DepthSource set_depth(std::size_t view, const OpenGlDepth& depth, back_end::DepthClaims claims);

    /// Throws before it runs anything, or not at all.
    void run(Target target, const Plan& plan);

private:
    struct Linked {
        GLuint name = 0;
        GLint constants = -1;  ///< The uniform's location.
    };

    Linked prepare(std::uint32_t index);
    void check_clip_control(const Plan& plan) const;
    void guard_depth(const Plan& plan);
    void execute(const steps::Dispatch& dispatch);
    void execute(const steps::Copy& copy) const;
    void execute(const steps::Clear& clear) const;
    void execute(steps::Barrier barrier) const;

    const Device& device_;
    Buffers buffers_;
    Owned sampler_;
    std::span<const PlanProgram> programs_;
    std::vector<Linked> linked_;  // By program, once it is needed.
    std::vector<GLsync> fences_;  // After the last plan of each frame in flight.
    std::size_t turn_ = 0;
    bool unfenced_ = false;  // Whether a plan has run since the last fence.
    Range transforms_;
    std::vector<DepthTexture> depths_;  // By view.
    std::array<std::uint32_t, 2> guarded_size_{};
    std::uint32_t frames_to_guard_ = 0;
};

}  // namespace sightline::opengl
