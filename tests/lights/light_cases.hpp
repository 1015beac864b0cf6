#pragma once

#include <gmock/gmock.h>

#include "light_oracle.hpp"
#include "renderer/camera.hpp"

// What the tests of lights share, with a device or without.
namespace sightline::tests {

inline constexpr float degree = std::numbers::pi_v<float> / 180;
inline constexpr tools::Lens lens{.width = LightHost::depth_width,
                                  .height = LightHost::depth_height};

/// At the origin, looking down -Z, unless it is told otherwise.
inline View camera(const tools::Lens& chosen = lens,
                   const tools::Pose& pose = {.target = {0, 0, -1}}) {
    View view = tools::make_view(pose, chosen);
    view.occlusion = false;
    return view;
}

template <typename Value>
void expect_error(const Result<Value>& result, ErrorCode code, const char* cause) {
    ASSERT_FALSE(result) << cause;
    EXPECT_EQ(result.error().code(), code) << cause;
    EXPECT_THAT(result.error().message(), testing::HasSubstr(cause));
}

}  // namespace sightline::tests
