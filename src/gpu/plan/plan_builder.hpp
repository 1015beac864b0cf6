#pragma once

#include <optional>

#include "gpu/plan/buffer_pool.hpp"
#include "gpu/plan/program_list.hpp"

namespace sightline::gpu {

/// What each of the shaders' binding numbers stands for. A dispatch takes those that it uses.
using Bindings = std::array<BufferRange, binding_numbers>;

/// What to dispatch.
struct Work {
    Program program{};
    /// Past the device's limit they fold into y, so the shader may get a few more. 0 adds nothing.
    std::uint32_t workgroups = 0;
    std::uint32_t layers = 1;  ///< Along z.
    std::uint32_t depth_image = no_depth;
};

/// Writes plans. It puts a barrier before a dispatch only if that reads or writes what was written
/// since the last one, or writes what was read. Its functions throw `Error` and `std::bad_alloc`.
class PlanBuilder {
public:
    explicit PlanBuilder(const PlanHost& host);

    [[nodiscard]] const PlanHost& host() const { return host_; }
    [[nodiscard]] const DeviceLimits& limits() const { return host_.limits; }
    [[nodiscard]] BufferPool& buffers() { return buffers_; }
    [[nodiscard]] BufferStore& store() { return store_; }

    /// Only these can be dispatched.
    [[nodiscard]] ProgramList& programs() { return programs_; }

    void begin_frame(std::uint64_t frame) noexcept;

    /// Starts a plan, and forgets the transfers of one that was not finished. The first work of a
    /// frame always waits, at least for `Barrier::after_draws`.
    void begin(std::optional<Barrier> opening) noexcept;

    /// The pool's transfers go first: clears, then the moves of grown buffers, then written rows.
    template <typename Constants>
    void dispatch(const Work& work, const Constants& constants, const Bindings& bindings) {
        static_assert(sizeof(Constants) <= limits::push_constant_bytes);
        if (work.workgroups == 0) return;
        add_transfers();
        add_dispatch(work, std::as_bytes(std::span(&constants, 1)), bindings);
    }

    /// Of a `Memory::readback` buffer, after the dispatches that write it.
    void read_back(const Buffer& buffer);

    /// A plan with no work for the device has neither barrier. It is valid until the next begins.
    Plan finish(Barrier closing);

private:
    struct Use {
        BufferId buffer;
        bool writes;
    };

    void add_dispatch(const Work& work, std::span<const std::byte> constants,
                      const Bindings& bindings);
    void add_transfers();
    void add_clear(const Buffer& buffer);
    void add_copy(const steps::Copy& copy);
    void add_transfer(const Step& step);
    void end_transfers();
    void add_work(const Step& step);
    void add_barrier(Barrier barrier);
    [[nodiscard]] bool must_wait(std::span<const Use> uses) const;

    PlanHost host_;
    BufferStore store_;
    BufferPool buffers_;
    ProgramList programs_;
    std::vector<Step> steps_;
    std::vector<ReadBack> read_backs_;
    std::vector<Use> uses_;  // Since the last barrier.
    std::optional<Barrier> opening_;
    bool has_transfers_ = false;  // Since the last barrier.
    bool plan_has_work_ = false;
    bool frame_has_work_ = false;
};

}  // namespace sightline::gpu
