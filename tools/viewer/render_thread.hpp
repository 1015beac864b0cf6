#pragma once

#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "viewer/snapshot.hpp"

namespace sightline::viewer {

class FrameMaker;

/// Runs a FrameMaker, so that a slow frame never holds up the window, and so that the renderer's
/// OpenGL context never meets the window's. It wakes the window when a frame is ready.
class RenderThread {
public:
    using Answer = std::future<std::shared_ptr<const Snapshot>>;

    explicit RenderThread(const cli::Options& options);

    /// Empty if the method can run. It waits until the devices are open.
    [[nodiscard]] const std::string& why_unavailable(tools::Method method) const;

    /// As `FrameMaker::make`. The last answer must be ready.
    Answer ask(Request request, bool cull);

private:
    void serve(const std::stop_token& stop, const cli::Options& options);

    std::promise<std::vector<std::string>> probed_;
    std::shared_future<std::vector<std::string>> reasons_ = probed_.get_future();
    std::mutex mutex_;
    std::condition_variable_any asked_;
    std::packaged_task<std::shared_ptr<const Snapshot>(FrameMaker&)> task_;
    std::jthread thread_;  ///< Last, so that it ends before the rest is destroyed.
};

}  // namespace sightline::viewer
