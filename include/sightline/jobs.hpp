#pragma once

#include <cstdint>

namespace sightline {

/// The host's threads, as a parallel loop.
///
///     JobSystem jobs{.run = [](void* pool, std::uint32_t count, auto job, void* data) {
///                        static_cast<Pool*>(pool)->parallel_for(count, [=](std::uint32_t index) {
///                            job(data, index);
///                        });
///                    },
///                    .context = &pool,
///                    .threads = pool.size()};
struct JobSystem {
    using Job = void (*)(void* data, std::uint32_t index);

    /// Calls `job(data, index)` once for each index below `count`, in any order and on any threads,
    /// and returns when all have finished. Jobs never wait for each other, throw, or call `run`.
    void (*run)(void* context, std::uint32_t count, Job job, void* data) = nullptr;
    void* context = nullptr;  ///< Must outlive what it is given to.
    /// How many jobs can run at once. It decides how work is split, never the result.
    std::uint32_t threads = 1;
};

}  // namespace sightline
