#include "cpu/workers.hpp"

#include <hwy/cache_control.h>

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "support/errors.hpp"

namespace sightline {
namespace {

/// The loops of one cull follow each other within microseconds, far sooner than a sleeping thread
/// wakes, so a thread polls for a while first. Returns whether `ready` came true.
template <typename Ready>
bool poll(Ready ready) {
    constexpr int polls = 4096;
    for (int attempt = 0; attempt < polls; ++attempt) {
        if (ready()) return true;
        hwy::Pause();
    }
    return false;
}

}  // namespace

class Workers::Pool {
public:
    ~Pool() {
        stopping_ = true;
        wake_sleepers();
        for (std::thread& thread : threads_) thread.join();
    }

    void add_thread() {
        threads_.emplace_back([this] { serve(); });
    }

    void run(std::uint32_t count, JobSystem::Job job, void* data) {
        job_ = job;
        data_ = data;
        unfinished_ = count;
        tickets_ = std::uint64_t{count} << 32;
        if (sleepers_ != 0) wake_sleepers();
        take_jobs();
        while (!poll([&] { return unfinished_ == 0; })) std::this_thread::yield();
    }

private:
    static bool is_job(std::uint64_t ticket) {
        return static_cast<std::uint32_t>(ticket) < ticket >> 32;
    }

    void take_jobs() {
        for (std::uint64_t ticket = tickets_++; is_job(ticket); ticket = tickets_++) {
            job_(data_, static_cast<std::uint32_t>(ticket));
            --unfinished_;
        }
    }

    void serve() {
        const auto needed = [&] { return is_job(tickets_) || stopping_; };
        while (!stopping_) {
            if (!poll(needed)) {
                std::unique_lock lock(mutex_);
                ++sleepers_;
                wake_.wait(lock, needed);
                --sleepers_;
            }
            take_jobs();
        }
    }

    void wake_sleepers() {
        const std::lock_guard lock(mutex_);
        wake_.notify_all();
    }

    /// The loop's count above the next index. In one word, a thread that comes late cannot pair an
    /// index of one loop with the count of another.
    std::atomic<std::uint64_t> tickets_ = 0;
    std::atomic<std::uint32_t> unfinished_ = 0;
    std::atomic<std::uint32_t> sleepers_ = 0;
    std::atomic<bool> stopping_ = false;
    JobSystem::Job job_ = nullptr;
    void* data_ = nullptr;
    std::mutex mutex_;
    std::condition_variable wake_;
    std::vector<std::thread> threads_;
};

Workers::Workers(const JobSystem& host, std::uint32_t own_threads) : jobs_(host) {
    if (host.run != nullptr) return;
    jobs_.threads = own_threads;
    if (own_threads == 1) return;

    pool_ = std::make_unique<Pool>();
    try {
        for (std::uint32_t thread = 1; thread < own_threads; ++thread) pool_->add_thread();
    } catch (const std::system_error& error) {
        throw make_error(ErrorCode::unsupported, "cannot start %u threads: %s", own_threads,
                         error.what());
    }
    jobs_.context = pool_.get();
    jobs_.run = [](void* pool, std::uint32_t count, JobSystem::Job job, void* data) {
        static_cast<Pool*>(pool)->run(count, job, data);
    };
}

Workers::~Workers() = default;

}  // namespace sightline
