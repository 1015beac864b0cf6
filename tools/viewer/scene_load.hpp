#pragma once

#include <atomic>
#include <future>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <string>
#include <string_view>

#include "viewer/request.hpp"

namespace sightline::viewer {

template <typename Value>
bool is_ready(const std::future<Value>& future) {
    return future.valid() && future.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

/// Loads a scene on a thread of its own.
class SceneLoad {
public:
    struct Progress {
        std::string step = "Loading";
        double fraction = 0;
    };

    explicit SceneLoad(const cli::Options& options)
        : scene_(std::async(std::launch::async, [this, options] {
              return std::make_shared<LoadedScene>(
                  options, [this](std::string_view step, double done) { report(step, done); });
          })) {}

    /// Waits for the loader's next report.
    ~SceneLoad() { cancel(); }

    void cancel() { cancelled_ = true; }

    [[nodiscard]] Progress progress() const {
        const std::scoped_lock lock(mutex_);
        return progress_;
    }

    [[nodiscard]] bool done() const { return is_ready(scene_); }

    /// Throws what the loader threw.
    std::shared_ptr<LoadedScene> take() { return scene_.get(); }

private:
    void report(std::string_view step, double fraction) {
        if (cancelled_) throw std::runtime_error("Loading was cancelled");
        const std::scoped_lock lock(mutex_);
        progress_ = {std::string(step), fraction};
    }

    mutable std::mutex mutex_;
    Progress progress_;
    std::atomic<bool> cancelled_ = false;
    std::future<std::shared_ptr<LoadedScene>> scene_;  ///< Last, since its thread uses the rest.
};

}  // namespace sightline::viewer
