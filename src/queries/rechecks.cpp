#include "queries/rechecks.hpp"

#include <algorithm>
#include <cmath>

namespace sightline::queries {
namespace {

/// The host may draw occluders of its own, so even a view at rest is checked this often.
constexpr float longest_interval = 256;

/// A jump of the camera counts as this many frames.
constexpr std::uint32_t frames_in_a_jump = 16;

/// Where parts soon show again, as behind a fence, closing them saves little, and each takes
/// several queries to find again. So a check's price rises by this many queries times their rate of
/// return.
constexpr float price_of_returns = 350;

}  // namespace

float stagger(const Place& place) noexcept {
    const auto part = static_cast<std::uint32_t>(place.part - place.tree->parts.data());
    const std::uint32_t seed = place.tree->group.bits * 127 + part + place.part->history.checked;
    constexpr std::uint32_t golden_ratio = 0x9E3779B9;
    return 0.5F + static_cast<float>(seed * golden_ratio >> 8) * 0x1p-24F;
}

void Rechecks::start(const Frame& frame, float return_rate) {
    price_ = static_cast<float>(frame.options.query_cost) * (1 + price_of_returns * return_rate);
    if (frame.setup.to_screen != to_screen_ || frame.view.origin != origin_ ||
        frame.scene.version() != version_) {
        last_change_ = frame.number;
        drawn_rates_.update();
        inner_rates_.update();
    }
    if (jumps_.has_jumped(frame.view, frame.setup)) last_jump_ = frame.number;
    to_screen_ = frame.setup.to_screen;
    origin_ = frame.view.origin;
    version_ = frame.scene.version();
    queued_.clear();
}

float Rechecks::frames_until_due(const Frame& frame, const Place& place,
                                 float saving) const noexcept {
    const History& history = place.part->history;
    if (!frame.options.weigh_costs && place.part->whole) return 0;
    if (saving <= 0) return longest_interval;
    const std::uint32_t elapsed = frame.number - history.checked;
    const std::uint32_t skipped = frame.number - last_jump_ < elapsed ? frames_in_a_jump : 0;

    float interval = longest_interval;
    // The frame of a change may have found it visible before all that hides it was drawn.
    if (!history.confirmed || frame.number - last_change_ <= elapsed) {
        const float rate = (place.part->whole ? drawn_rates_ : inner_rates_).of(history.age);
        interval = std::min(interval, std::sqrt(2 * price_ / (rate * saving)));
    }
    return std::max(interval * stagger(place), 1.0F) - static_cast<float>(elapsed + skipped);
}

std::uint32_t Rechecks::consider(const Frame& frame, const Place& place, float saving) {
    const float frames = frames_until_due(frame, place, saving);
    if (frames > 0) return static_cast<std::uint32_t>(frames);
    queued_.push_back(place);
    return 0;
}

void Rechecks::issue(Frame& frame) {
    queries_.clear();
    proxies_.clear();
    issuing_.clear();
    for (const auto& [tree, part] : queued_) {
        const std::uint32_t elapsed = frame.number - part->history.checked;
        part->history.checked = frame.number;
        part->history.confirmed = true;
        const auto first = static_cast<std::uint32_t>(proxies_.size());
        if (!frame.append_proxies({tree, part}, BoxChoice::tight, proxies_)) continue;
        const std::uint32_t query = frame.pool.take();
        queries_.push_back({query, first, static_cast<std::uint32_t>(proxies_.size()) - first});
        issuing_.push_back({tree, tree->builds,
                            static_cast<std::uint32_t>(part - tree->parts.data()), query,
                            at_rest(frame) ? 0 : elapsed});
    }
    queued_.clear();
    if (queries_.empty()) return;
    // Last, so that running out of memory leaves none pending that the device never saw.
    pending_.insert(pending_.end(), issuing_.begin(), issuing_.end());
    frame.counters.rechecks += static_cast<std::uint32_t>(queries_.size());
    frame.query(queries_, proxies_);
}

void Rechecks::collect(Frame& frame) {
    for (const Pending& check : pending_) {
        const bool passed = frame.pool.finish(check.query);
        if (check.tree->builds != check.build) continue;
        Part& part = check.tree->parts[check.part];
        History& history = part.history;
        if (!history.open) continue;
        if (check.frames != 0) {
            (part.whole ? drawn_rates_ : inner_rates_).observe(history.age, check.frames, !passed);
        }
        history.open = passed;
        history.age = passed ? older(history.age, check.frames) : 1;
    }
    pending_.clear();
}

}  // namespace sightline::queries
