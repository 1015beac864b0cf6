// Ties in depth, as a host with a plain depth test sees them.

#include <cmath>

#include "every_method.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

constexpr std::uint32_t frames_of_walk = 12;

class CoplanarPanels : public EveryMethod {
protected:
    /// 200 overlapping pairs in one plane. Their meshes and buckets differ, so the order of the
    /// GPU's lists is not that of the ids. Posts before them hide one of a pair and not the other.
    void build() {
        for (int pair = 0; pair < 200; ++pair) {
            const double x = (pair % 25 - 12) * 2.0;
            const double y = (std::floor(pair / 25.0) - 3.5) * 1.5;
            const double shift = pair % 2 == 0 ? 0.25 : -0.25;
            const Look look = pair % 7 == 0 ? Look::glass : Look::one_sided;
            add_wall({{x + shift, y, -12}}, pair % 3 == 0 ? Look::two_sided : look);
            add(pair % 5 == 0 ? Shape::cube : Shape::square,
                at({{x - shift, y, pair % 5 == 0 ? -12.5 : -12}}), look);
        }
        for (const double x : {-5, 0, 5}) add_wall({{x, 0, -6}, {2, 20, 1}});
    }

    /// The pixels that differ from the unculled frames, while the eye turns and passes the posts,
    /// and unrelated instances come and go.
    std::uint64_t differing_pixels() {
        std::uint64_t pixels = 0;
        Ids strangers;
        for (std::uint32_t step = 0; step < frames_of_walk; ++step) {
            if (step % 3 == 2) {
                for (const Id id : std::exchange(strangers, {})) stage().remove(id);
            } else {
                const Ids more = add_grid({step - 6.0, 0, -20.0 - step}, 8, 4, 2);
                strangers.insert(strangers.end(), more.begin(), more.end());
            }
            const double x = 0.4 * step - 2;
            const View view = camera({.eye = {x, 0, 0}, .target = {x + std::sin(step), 0, -2}});
            const Frame frame = renderer().draw(view);
            pixels += compare(frame.picture, renderer().draw_unculled(view).picture).pixels;
        }
        return pixels;
    }
};

INSTANTIATE_TEST_SUITE_P(, CoplanarPanels, testing::ValuesIn(all_variants()),
                         testing::PrintToStringParamName());

TEST_P(CoplanarPanels, NeverFlipInTheExactFrameWithEitherDepthTest) {
    const RendererOptions& variant = GetParam().options;
    if (variant.gpu.layout == DrawLayout::unordered) GTEST_SKIP() << "it has no exact frame";
    for (const Ties ties : {Ties::first_drawn, Ties::last_drawn}) {
        start_afresh([&](RendererOptions& options) { options.ties = ties; });
        build();
        if (variant.colour_in_both_phases) {
            EXPECT_GT(differing_pixels(), 0U) << "the walk must be able to show a flip";
        } else {
            EXPECT_EQ(differing_pixels(), 0U) << (ties == Ties::first_drawn ? "LESS" : "LEQUAL");
        }
    }
}

}  // namespace
}  // namespace sightline::tests
