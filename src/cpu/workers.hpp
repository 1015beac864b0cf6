#pragma once

#include <cstdint>
#include <memory>

#include "sightline/jobs.hpp"

namespace sightline {

/// Runs parallel loops on the host's job system, or else on threads of its own.
class Workers {
public:
    /// Throws an `Error` if the threads cannot be started.
    Workers(const JobSystem& host, std::uint32_t own_threads);
    ~Workers();

    [[nodiscard]] std::uint32_t threads() const noexcept { return jobs_.threads; }

    /// Calls `body(index)` for each index below `count`. The body must not throw.
    template <typename Body>
    void for_each(std::uint32_t count, Body body) const noexcept {
        if (jobs_.threads == 1 || count <= 1) {
            for (std::uint32_t index = 0; index < count; ++index) body(index);
            return;
        }
        const auto job = [](void* data, std::uint32_t index) {
            (*static_cast<Body*>(data))(index);
        };
        jobs_.run(jobs_.context, count, job, &body);
    }

    /// Calls `body(begin, end)` for each run of `grain` indices below `count`.
    template <typename Body>
    void for_each_run(std::size_t count, std::size_t grain, Body body) const noexcept {
        for_each(static_cast<std::uint32_t>((count + grain - 1) / grain), [&](std::size_t run) {
            const std::size_t end = (run + 1) * grain;
            body(run * grain, end < count ? end : count);
        });
    }

private:
    class Pool;

    std::unique_ptr<Pool> pool_;
    JobSystem jobs_;
};

}  // namespace sightline
