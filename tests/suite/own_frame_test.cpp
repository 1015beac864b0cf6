// Calls that the reference renderer never makes: several cameras at once, shadow maps that are
// kept, and unusable depth.

#include "every_method.hpp"
#include "own_culler.hpp"
#include "sightline/shadows.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

std::array<View, 2> views_of_both_sides() {
    return {camera(), camera({.eye = {0, 0, -20}})};
}

TEST_P(EveryCpuMethod, TwoViewsInOneCallEachKeepTheirOwnCube) {
    const Id wall = add_wall({{0, 0, -10}, {40, 40, 1}}, Look::two_sided);
    const Id front = add_cube({0, 0, -5});
    const Id back = add_cube({0, 0, -15});
    stage().commit();
    CpuCuller culler = or_throw(CpuCuller::create(stage().scene(), GetParam().options.cpu));
    for (int frame = 0; frame < 10; ++frame) {
        or_throw(culler.cull(views_of_both_sides()));
        const auto visible = [&](std::uint32_t view) {
            return Ids(culler.visible(view).begin(), culler.visible(view).end());
        };
        EXPECT_THAT(visible(0), UnorderedElementsAre(wall, front));
        EXPECT_THAT(visible(1), UnorderedElementsAre(wall, back));
    }
}

TEST_P(EveryCpuMethod, TwoEyesInOneCallEachHaveTheirOwnFrustum) {
    const Id at_edge = add_cube({0.53, 0, -0.5}, 0.01);
    stage().commit();
    CpuCuller culler = or_throw(CpuCuller::create(stage().scene(), GetParam().options.cpu));
    or_throw(culler.cull(std::array{camera({.eye = {-0.032, 0, 0}, .target = {-0.032, 0, -1}}),
                                    camera({.eye = {0.032, 0, 0}, .target = {0.032, 0, -1}})}));
    EXPECT_TRUE(culler.visible(0).empty());
    ASSERT_EQ(culler.visible(1).size(), 1U);
    EXPECT_EQ(culler.visible(1)[0], at_edge);
}

TEST_P(EveryGpuMethod, TwoViewsInOneCallShareNoHistory) {
    add_cube({0, 0, -5});
    add_grid({0, 0, -15}, 3, 1, 2);
    RendererOptions options = GetParam().options;
    options.gpu.back_off = false;
    const std::unique_ptr<OwnCuller> culler = OwnCuller::create(device(), stage(), options);
    for (int frame = 0; frame < 10; ++frame) {
        culler->early(views_of_both_sides());
        ASSERT_EQ(culler->late(GivenDepth::wall), "");
        if (frame < 2)
            continue;  // The report is of the frame before, and the first has no history.
        const std::span<const CullCounters> counters = culler->report().counters;
        ASSERT_EQ(counters.size(), 2U);
        EXPECT_EQ(counters[0].drawn_early, 1U);
        EXPECT_EQ(counters[1].drawn_early, 3U);
        EXPECT_EQ(counters[0].drawn_late + counters[1].drawn_late, 0U);
    }
}

TEST_P(EveryGpuMethod, OcclusionWithoutUsableDepthIsAnErrorThatNamesTheNeed) {
    add_cube({0, 0, -5});
    const std::unique_ptr<OwnCuller> culler =
        OwnCuller::create(device(), stage(), GetParam().options);
    View view = camera();
    culler->early({&view, 1});
    EXPECT_THAT(culler->late(GivenDepth::missing), HasSubstr("depth"));
    EXPECT_THAT(culler->late(GivenDepth::unusable),
                HasSubstr(GetParam().api == Api::vulkan ? "SAMPLED" : "depth"));
    EXPECT_EQ(culler->late(GivenDepth::wall), "") << "the phase can be tried again";

    view.occlusion = false;
    culler->early({&view, 1});
    EXPECT_EQ(culler->late(GivenDepth::missing), "");
}

TEST_P(EveryMethod, AShadowMapThatIsKeptHoldsTheCastersOfEveryDirection) {
    if (GetParam().options.method == Method::queries) GTEST_SKIP() << "they ignore a map's readers";
    add_cube({0, 0, -8});
    add_cube({0, 0, 8});
    add_cube({0, 0, 30});
    const RendererOptions& options = GetParam().options;
    const std::unique_ptr<OwnCuller> gpu =
        culls_in_shaders(options.method) ? OwnCuller::create(device(), stage(), options) : nullptr;
    stage().commit();
    CpuCuller cpu = or_throw(CpuCuller::create(stage().scene(), options.cpu));

    // How many casters the faces toward +Z and -Z have.
    using Counts = std::array<std::size_t, 2>;
    const auto casters = [&](const View& eye, std::span<const std::uint32_t> readers) -> Counts {
        const std::array faces =
            or_throw(fit_cube_views(SphereVolume{{0, 2, 0}, 20}, {.shadow = {.readers = readers}}));
        const std::array views{eye, faces[4], faces[5]};
        if (!gpu) {
            or_throw(cpu.cull(views));
            return {cpu.visible(1).size(), cpu.visible(2).size()};
        }
        for (int frame = 0; frame < 2; ++frame) {
            gpu->early(views);
            EXPECT_EQ(gpu->late(GivenDepth::wall), "");
        }
        const std::span<const CullCounters> counters = gpu->report().counters;
        return {counters[1].drawn_early + counters[1].drawn_late,
                counters[2].drawn_early + counters[2].drawn_late};
    };
    const std::array<std::uint32_t, 1> eye_alone{0};
    EXPECT_EQ(casters(camera(), eye_alone), (Counts{0, 1}));
    EXPECT_EQ(casters(turned_camera(180), eye_alone), (Counts{1, 0}));
    EXPECT_EQ(casters(camera(), {}), (Counts{1, 1}));
}

}  // namespace
}  // namespace sightline::tests
