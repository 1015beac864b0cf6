#pragma once

#include <memory>

#include "check/survey.hpp"

namespace sightline::check {

/// One account of how the host drew its picture.
struct Account {
    /// The view that it amounts to, but for `Mapping::inverted`.
    [[nodiscard]] View view() const noexcept;

    std::shared_ptr<const Survey> survey;
    Mapping mapping{};
    Tally tally{};
};

/// Tries each depth range, each direction of depth and of Y, and other viewports. Returns the
/// account that fits the picture best, and reports how the view differs from it.
Account check_conventions(const SceneData& scene, const View& view, const HostDepths& host,
                          HostReport& report);

/// Depth on a slope shows where in its pixel it was taken. Returns how far from the centre that
/// may be.
double check_samples(const Account& account, const HostDepths& host, HostReport& report);

/// Returns the account's view, with the faces that the host was seen to cull.
View check_faces(const Account& account, const HostDepths& host, double sample_reach,
                 HostReport& report);

}  // namespace sightline::check
