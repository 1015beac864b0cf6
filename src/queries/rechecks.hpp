#pragma once

#include <cstdint>
#include <vector>

#include "geometry/jump_detector.hpp"
#include "queries/flip_rates.hpp"
#include "queries/frame.hpp"

namespace sightline::queries {

/// From 0.5 to 1.5, so that parts which opened together are not checked together.
float stagger(const Place& place) noexcept;

/// Queries that find out whether open parts have become hidden. No frame waits for its own.
///
/// A part that costs c a frame, and turns hidden at the rate r, wastes r c t / 2 a frame if it is
/// checked every t frames, and checks at a price of q cost q / t. The sum is least at t = sqrt(2 q
/// / (r c)).
class Rechecks {
public:
    /// Notes what has changed since the last frame. `return_rate` is the chance that a part which
    /// was lately hidden shows again in a frame.
    void start(const Frame& frame, float return_rate);

    /// Whether the view and the scene are as they were in the last frame.
    [[nodiscard]] bool at_rest(const Frame& frame) const noexcept {
        return last_change_ != frame.number;
    }

    /// Queues a check of an open part if one is due. Closing it would save `saving` a frame.
    /// Returns for how many frames after this one none is likely to be.
    std::uint32_t consider(const Frame& frame, const Place& place, float saving);

    /// Issues those that are queued.
    void issue(Frame& frame);

    /// Reads those that were issued, and closes the parts that were hidden.
    void collect(Frame& frame);

private:
    struct Pending {
        GroupTree* tree;
        std::uint32_t build;
        std::uint32_t part;
        std::uint32_t query;
        std::uint32_t frames;  ///< Since the check before, or 0 if nothing changed in them.
    };

    [[nodiscard]] float frames_until_due(const Frame& frame, const Place& place,
                                         float saving) const noexcept;

    std::vector<Place> queued_;
    std::vector<Pending> issuing_;
    std::vector<Pending> pending_;
    std::vector<ProxyQuery> queries_;
    std::vector<ProxyBox> proxies_;
    FlipRates drawn_rates_;  ///< Of parts that are drawn whole.
    FlipRates inner_rates_;  ///< Of those with nothing visible below them.

    float price_ = 0;  ///< Of a check, in triangles.

    JumpDetector jumps_;
    glm::dmat4 to_screen_{};
    DVec3 origin_{};
    std::uint64_t version_ = 0;
    std::uint32_t last_change_ = 0;
    std::uint32_t last_jump_ = 0;
};

}  // namespace sightline::queries
