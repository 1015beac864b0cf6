#pragma once

#include <functional>

namespace sightline::tools {

/// Is told now and then how much of a job is done, from 0 to 1, on the thread that does it. To
/// cancel the job, throw: the exception reaches the job's caller.
using Progress = std::function<void(double done)>;

/// For a step that takes a job from `start` to `end`. It refers to `whole`.
inline Progress part_of(const Progress& whole, double start, double end) {
    return [&whole, start, end](double done) { whole(start + (end - start) * done); };
}

}  // namespace sightline::tools
