#pragma once

#include <cstdint>

namespace sightline {

/// Decides whether a view runs some test in this frame. A test may lose a small share of what the
/// frames cost; once it has lost more, it rests until later frames have made up for that. It goes
/// by counts, priced in nanoseconds, so the same frames always give the same answers.
class BackOff {
public:
    /// In frames. It depends on how a culler's history warms up, and on what a wrong rest costs.
    struct Pace {
        std::uint32_t patience = 4;       ///< Tests that must lose in a row before the first rest.
        std::uint32_t probe = 1;          ///< Likewise before each further one.
        std::uint32_t first_rest = 4;     ///< The longest that it may be. That doubles each time,
        std::uint32_t longest_rest = 24;  ///< up to this.
    };

    /// A frame that ran the test.
    struct Outcome {
        double saved_ns = 0;  ///< The drawing that it spared the host.
        double spent_ns = 0;  ///< What it cost.
        double kept_ns = 0;   ///< The drawing that was left, or 0 if that is not known.
        std::uint32_t in_frustum = 0;
    };

    explicit BackOff(const Pace& pace) noexcept : pace_(pace) {}

    [[nodiscard]] bool resting() const noexcept { return frames_left_ != 0; }

    /// Each frame is reported by one of these two, in order. A report may come some frames late.
    void observe_test(const Outcome& outcome) noexcept;
    void observe_rest(std::uint32_t in_frustum) noexcept;

private:
    Pace pace_;
    double debt_ns_ = 0;             ///< Negative while earlier gains cover the losses.
    std::uint32_t losses_ = 0;       ///< In a row.
    std::uint32_t last_rest_ = 0;    ///< Its limit. 0 once the test pays again.
    std::uint32_t frames_left_ = 0;  ///< At most, of this rest.
    std::uint32_t tested_in_frustum_ = 0;
    double allowance_for_each_ = 0;  ///< Instance in the frustum, in a frame of rest.
};

}  // namespace sightline
