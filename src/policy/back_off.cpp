#include "policy/back_off.hpp"

#include <algorithm>

namespace sightline {
namespace {

/// The share of a frame's drawing that a test may lose.
constexpr double tolerance = 0.02;
/// Gains are remembered up to the cost of so many tests, which carries a view past an open stretch.
constexpr double remembered_tests = 4;

}  // namespace

void BackOff::observe_test(const Outcome& outcome) noexcept {
    const double allowance = tolerance * (outcome.saved_ns + outcome.kept_ns);
    const double loss = outcome.spent_ns - outcome.saved_ns - allowance;
    if (loss <= 0) {
        debt_ns_ = std::max(std::min(debt_ns_, 0.0) + loss, -remembered_tests * outcome.spent_ns);
        losses_ = last_rest_ = frames_left_ = 0;
        return;
    }
    debt_ns_ += loss;
    // A late report of a test that ran before this rest began.
    if (resting()) return;
    if (++losses_ < (last_rest_ == 0 ? pace_.patience : pace_.probe) || debt_ns_ <= 0) return;

    losses_ = 0;
    last_rest_ = std::clamp(2 * last_rest_, pace_.first_rest, pace_.longest_rest);
    frames_left_ = last_rest_;
    tested_in_frustum_ = outcome.in_frustum;
    allowance_for_each_ = allowance / std::max(outcome.in_frustum, 1U);
}

void BackOff::observe_rest(std::uint32_t in_frustum) noexcept {
    if (!resting()) return;
    --frames_left_;
    debt_ns_ -= allowance_for_each_ * in_frustum;
    // With much more or much less in view, the old verdict says little.
    const auto [fewer, more] = std::minmax(in_frustum, tested_in_frustum_);
    if (more / 2 > fewer + 4) {
        frames_left_ = std::min(frames_left_, pace_.first_rest);
        tested_in_frustum_ = in_frustum;
    }
    if (debt_ns_ <= 0) frames_left_ = 0;
    if (!resting()) debt_ns_ = 0;
}

}  // namespace sightline
