#include "viewer/render_thread.hpp"

#include "viewer/frame_maker.hpp"
#include "viewer/window.hpp"

namespace sightline::viewer {

RenderThread::RenderThread(const cli::Options& options)
    : thread_([this, options](const std::stop_token& stop) { serve(stop, options); }) {}

const std::string& RenderThread::why_unavailable(tools::Method method) const {
    return reasons_.get()[static_cast<std::size_t>(method)];
}

RenderThread::Answer RenderThread::ask(Request request, bool cull) {
    const std::scoped_lock lock(mutex_);
    task_ = decltype(task_)([request = std::move(request), cull](FrameMaker& maker) mutable {
        return maker.make(std::move(request), cull);
    });
    asked_.notify_one();
    return task_.get_future();
}

void RenderThread::serve(const std::stop_token& stop, const cli::Options& options) {
    FrameMaker maker(options);
    std::vector<std::string> reasons(cli::method_names.size());
    for (std::size_t index = 0; index < reasons.size(); ++index) {
        reasons[index] = maker.why_unavailable(static_cast<tools::Method>(index));
    }
    probed_.set_value(std::move(reasons));

    while (true) {
        std::unique_lock lock(mutex_);
        if (!asked_.wait(lock, stop, [&] { return task_.valid(); })) return;
        auto task = std::move(task_);
        lock.unlock();
        task(maker);
        Window::wake();
    }
}

}  // namespace sightline::viewer
