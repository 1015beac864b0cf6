#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "core/allocations.hpp"

namespace sightline::tests {

/// What a spied culler has asked of its API, and what is to go wrong. Calls count from 0.
struct Spy {
    static constexpr std::uint64_t never = ~std::uint64_t{0};

    std::uint64_t allocations = 0;
    std::uint64_t barriers = 0;
    std::uint64_t copied_bytes = 0;
    std::uint64_t workgroups = 0;
    std::uint64_t first_workgroups = 0;  ///< Vulkan: of the first dispatch, which applies edits.

    /// Vulkan: counts the descriptors of each set that is bound, by whether their buffers exist.
    bool watches_descriptors = false;
    std::uint64_t live_descriptors = 0;
    std::uint64_t dead_descriptors = 0;

    std::uint64_t first_allocation_to_fail = never;
    std::uint64_t barrier_to_drop = never;  ///< Vulkan.
    /// Vulkan: in new pipelines, each comparison with NaN gives the other answer.
    bool flips_nan_comparisons = false;
    bool first_heaps_full = false;  ///< Vulkan: every heap has a twin, and only that has room.

    [[nodiscard]] bool saw_work() const { return barriers + copied_bytes + workgroups != 0; }
};

// Global, since the APIs' function pointers carry no context.
inline Spy spy;
inline std::int64_t live_buffers = 0;  ///< And Vulkan's blocks of memory.

/// While it lives, all but the first `allowed` of a spied culler's host allocations fail.
class CullerShortage {
public:
    explicit CullerShortage(std::size_t allowed) { start(allowed); }
    CullerShortage(const CullerShortage&) = delete;
    CullerShortage& operator=(const CullerShortage&) = delete;
    ~CullerShortage() { shortage_.reset(); }

    /// Spares a call into the driver, whose shader compiler would not survive.
    class Respite {
    public:
        Respite() {
            if (!shortage_) return;
            shortage_.reset();
            left_ = end_ - std::min(end_, test::allocations_so_far());
        }
        Respite(const Respite&) = delete;
        Respite& operator=(const Respite&) = delete;
        ~Respite() {
            if (left_) start(*left_);
        }

    private:
        std::optional<std::size_t> left_;
    };

private:
    static void start(std::size_t allowed) {
        end_ = test::allocations_so_far() + allowed;
        shortage_.emplace(allowed);
    }

    static inline std::optional<test::MemoryShortage> shortage_;
    static inline std::size_t end_ = 0;
};

}  // namespace sightline::tests
