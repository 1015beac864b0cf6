// What the CPU culler lists, in which order, and at which levels.

#include <gmock/gmock.h>

#include <algorithm>

#include "core/support.hpp"
#include "scene/scene_data.hpp"
#include "sightline/cpu.hpp"
#include "sightline/explain.hpp"

namespace sightline::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class AList : public testing::Test, protected TrackedScene {
protected:
    Ids listed(std::span<const View> views, std::uint32_t index = 0) {
        require(scene.commit());
        require(culler.cull(views));
        return {culler.visible(index).begin(), culler.visible(index).end()};
    }
    Ids listed(const View& view = view_of({})) { return listed({&view, 1}); }

    MeshHandle add_mesh_with_levels() {
        const std::array<Level, 2> coarser{{{.error = 1e-6F}, {.error = 1e6F}}};
        return require(scene.add_mesh({.bounds = unit_cube, .coarser_levels = coarser}));
    }

    /// 200 wide, and facing +Z.
    MeshHandle add_wall_mesh() {
        const std::array<float, 12> corners{-99, -99, 0, 99, -99, 0, 99, 99, 0, -99, 99, 0};
        const std::array<std::uint32_t, 6> indices{0, 1, 2, 0, 2, 3};
        return require(scene.add_mesh({.triangles = {corners, indices}}));
    }

    CpuCuller culler = require(CpuCuller::create(scene, {.back_off = false}));
};

TEST_F(AList, AscendsByIdWhetherIdsAreDenseSparseOrRepeated) {
    Random random(1);
    for (const std::uint32_t count : {3, 40, 700, 5000}) {
        for (const std::uint32_t spread : {0U, 1U, 50U, 10'000U, ~0U}) {
            std::vector<InstanceDesc> descs(count, {.mesh = cube});
            Ids ids;
            for (InstanceDesc& desc : descs) {
                desc.transform.position = random.near({0, 0, -100}, 20);
                desc.id = spread == 0 ? ~static_cast<std::uint32_t>(3 * ids.size())
                                      : random.below(spread);
                ids.push_back(desc.id);
            }
            std::vector<InstanceHandle> handles(count);
            require(scene.add(descs, handles));
            std::ranges::sort(ids);
            View view = view_of({});
            for (const bool occlusion : {false, true}) {
                view.occlusion = occlusion;
                ASSERT_EQ(listed(view), ids) << count << " ids below " << spread;
            }
            ASSERT_TRUE(std::ranges::equal(require(culler.cull(SphereVolume{{}, 500})), ids));
            require(scene.remove(handles));
        }
    }
}

TEST_F(AList, HasEqualIdsBySlotAndPinnedLevelsAsPinned) {
    const MeshHandle mesh = add_mesh_with_levels();
    Random random(2);
    std::vector<std::uint8_t> levels;
    InstanceHandle last;
    for (int slot = 0; slot < 300; ++slot) {
        const std::uint32_t pinned = random.below(5);
        last = require(scene.add({.mesh = mesh,
                                  .transform = {.position = random.near({0, 0, -100}, 20)},
                                  .id = 9,
                                  .level = pinned}));
        levels.push_back(static_cast<std::uint8_t>(std::min(pinned, 2U)));
    }
    require(scene.set_level(last, std::nullopt));
    levels.back() = 1;
    EXPECT_EQ(listed(), Ids(300, 9));
    EXPECT_THAT(culler.levels(), testing::ElementsAreArray(levels));
    EXPECT_THAT(describe(scene.set_level(last, 8)), HasSubstr("limit"));
}

TEST_F(AList, HasOneOfTwoInstancesWhoseRangesMeet) {
    const auto near = add({.transform = {.position = {0, 0, -10}}, .distances = {.to = 20}});
    const auto far = add({.transform = {{2, 0, 0, 0, 2, 0, 0, 0, 2}, {0, 0, -14}},
                          .distances = {.from = 20, .anchor = {0, 0, 2}}});
    for (const float parallel_height : {0.0F, 10.0F}) {
        EXPECT_THAT(listed(view_of({.eye = {0, 0, 9.99}, .parallel_height = parallel_height})),
                    ElementsAre(near));
        EXPECT_THAT(listed(view_of({.eye = {0, 0, 10.01}, .parallel_height = parallel_height})),
                    ElementsAre(far));
    }
    std::array views{view_of({}), view_of({.eye = {0, 0, 50}})};
    views[1].levels_from = 0;
    EXPECT_THAT(listed(views, 1), ElementsAre(near));

    Explainer explainer = require(Explainer::create(scene));
    require(explainer.set_view(views[0]));
    EXPECT_EQ(require(explainer.explain(entries[far].handle)).reason, Reason::out_of_range);
}

TEST_F(AList, KeepsWhatIsBehindAnInstanceThatFadesOrIsOutOfRange) {
    const auto wall = add({.mesh = add_wall_mesh(),
                           .distances = {.from = 10, .to = 40, .fade_in = 5, .fade_out = 5}});
    const auto behind = add_cube({0, 0, -10});
    const auto from = [&](double distance) {
        listed(view_of({.eye = {0, 0, distance}}));
        return listed(view_of({.eye = {0, 0, distance}}));
    };
    EXPECT_THAT(from(20), ElementsAre(wall));
    EXPECT_THAT(from(14), ElementsAre(wall, behind));
    EXPECT_THAT(from(9), ElementsAre(behind));
    EXPECT_THAT(from(34), ElementsAre(wall));
    EXPECT_THAT(from(36), ElementsAre(wall, behind));
    EXPECT_THAT(from(41), ElementsAre(behind));
}

TEST_F(AList, HasWhatIsPlacedOnTheGpuWhereverItsStaleTransformLies) {
    const auto placed =
        add({.transform = {.position = {0, 0, 50}}, .flags = {.transform_on_gpu = true}});
    EXPECT_THAT(listed(), ElementsAre(placed));
    entries[placed].desc.flags.transform_on_gpu = false;
    require(scene.set(entries[placed].handle, entries[placed].desc));
    EXPECT_THAT(listed(), IsEmpty());
}

TEST_F(AList, LeavesWhatIsPlacedOnTheGpuGroupedWithItsNeighbours) {
    for (std::uint32_t index = 0; index < 3000; ++index) {
        add({.transform = {.position = {1000.0 * (index % 3), 0, 0.01 * index}},
             .flags = {.transform_on_gpu = index % 2 == 0}});
        if (index >= 1500 && index % 10 == 0) require(scene.commit());
    }
    require(scene.commit());
    const SceneData& data = *share_data(scene);
    for (std::uint32_t leaf = 0; leaf < data.leaf_count(); ++leaf) {
        for (const std::uint32_t slot : data.leaf_slots(leaf)) {
            ASSERT_EQ(slot % 6, data.leaf_slots(leaf)[0] % 6);
        }
    }
    EXPECT_LT(data.leaf_count(), 90U);
}

}  // namespace
}  // namespace sightline::test
