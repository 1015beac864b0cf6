#include "policy/back_off.hpp"

#include <gtest/gtest.h>

namespace sightline {
namespace {

constexpr BackOff::Pace pace{.patience = 4, .probe = 2, .first_rest = 16, .longest_rest = 512};

/// Returns how many of the frames ran the test.
int play(BackOff& back_off, int frames, const BackOff::Outcome& outcome) {
    int tests = 0;
    for (int frame = 0; frame < frames; ++frame) {
        if (back_off.resting()) {
            back_off.observe_rest(outcome.in_frustum);
        } else {
            back_off.observe_test(outcome);
            ++tests;
        }
    }
    return tests;
}

TEST(BackOff, ATestThatPaysOrLosesNextToNothingNeverRests) {
    BackOff back_off(pace);
    EXPECT_EQ(play(back_off, 100, {.saved_ns = 200, .spent_ns = 100, .in_frustum = 50}), 100);
    EXPECT_EQ(play(back_off, 100, {.spent_ns = 10, .kept_ns = 1000, .in_frustum = 50}), 100);
}

TEST(BackOff, ATestThatNeverPaysCostsAFewHundredthsOfTheFrames) {
    BackOff back_off(pace);
    const int tests = play(back_off, 2000, {.spent_ns = 1000, .kept_ns = 1000, .in_frustum = 50});
    EXPECT_GT(tests, 20);
    EXPECT_LT(tests, 60);
}

TEST(BackOff, ALongRestEndsSoonOnceMuchMoreIsInView) {
    BackOff back_off(pace);
    play(back_off, 600, {.spent_ns = 1000, .in_frustum = 50});
    ASSERT_TRUE(back_off.resting());
    EXPECT_GE(play(back_off, 100, {.saved_ns = 5000, .spent_ns = 1000, .in_frustum = 500}), 83);
}

}  // namespace
}  // namespace sightline
