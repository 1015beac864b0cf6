// What a host with many pipelines can skip, and the orders by distance.

#include <algorithm>
#include <random>

#include "fixture.hpp"

namespace sightline::tests {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Ranges : public GpuTest {
protected:
    static Ids buckets_of(Host& host, DrawList list) {
        Ids buckets;
        for (const BucketRange& range : host.culler().ranges(list, 0))
            buckets.push_back(range.bucket);
        return buckets;
    }

    /// In a bucket with the number of its id.
    InstanceHandle add_alone(double z, InstanceFlags flags = {}) {
        const std::uint32_t id = next_id++;
        return or_throw(scene.add({.mesh = cube,
                                   .transform = at({.centre = {0, 0, z}}),
                                   .id = id,
                                   .bucket = id,
                                   .flags = flags}));
    }

    /// Returns their ids from near to far. Each has its own mesh, or all have the cube's.
    Ids add_shuffled(std::uint32_t count, InstanceFlags flags, std::uint32_t bucket = 0) {
        Ids ids(count);
        std::iota(ids.begin(), ids.end(), next_id);
        next_id += count;
        std::ranges::shuffle(ids, random_);
        std::vector<InstanceDesc> descs;
        for (const std::uint32_t id : ids) {
            descs.push_back(
                {.mesh = cube,
                 .transform =
                     at({.centre = {0, 0, -10 - 0.01 * static_cast<double>(descs.size())}}),
                 .id = id,
                 .bucket = bucket,
                 .flags = flags,
                 .margin_pixels = 1});
        }
        std::ranges::sort(descs, {}, &InstanceDesc::id);
        for (InstanceDesc& desc : descs) {
            if (!flags.see_through)
                desc.mesh = or_throw(scene.add_mesh({.bounds = unit_box, .range = {0, 36}}));
            or_throw(scene.add(desc));
        }
        return ids;
    }

    void expect_sorted(const GpuFeatures& features, std::uint32_t see_through_count) {
        or_throw(scene.set_bucket(1, {.order = BucketOrder::by_id}));
        const Ids near_to_far = add_shuffled(600, {});
        Ids far_to_near = add_shuffled(see_through_count, {.see_through = true});
        std::ranges::reverse(far_to_near);
        Ids by_id = add_shuffled(9, {.see_through = true}, 1);
        std::ranges::sort(by_id);
        far_to_near.insert(far_to_near.end(), by_id.begin(), by_id.end());

        HostDesc desc{.features = features};
        desc.options.tight_tests = false;
        desc.options.early_near_to_far = desc.options.see_through_back_to_front = true;
        Host host = make_host(desc);
        for (int frame = 0; frame < 4; ++frame) {
            SCOPED_TRACE(frame);
            view.min_pixels = frame == 2 ? 0.01F : 0;  // It then has no list to reuse.
            view.occlusion = frame != 3;
            const Lists lists = host.frame(view);
            EXPECT_EQ(ids_of(lists.see_through), far_to_near);
            EXPECT_EQ(ids_of(lists.combined), ids_below(600));
            if (frame == 1 || frame == 2) {
                EXPECT_EQ(ids_of(lists.early), near_to_far);
            }
        }
    }

private:
    std::mt19937 random_{5};
};

TEST_P(Ranges, TheEarlyListIsSortedByDistanceAndTheSeeThroughOneByDepth) {
    for (const bool see_through : {false, true}) {
        for (const DVec3& centre : {DVec3{8, 0, -19}, DVec3{0, 0, -20}}) {
            cube = or_throw(scene.add_mesh({.bounds = unit_box, .range = {0, 36}}));
            add_cube(at({.centre = {centre[0], centre[1], centre[2]}}),
                     {.see_through = see_through});
        }
    }
    HostDesc desc;
    desc.options.tight_tests = false;
    desc.options.early_near_to_far = desc.options.see_through_back_to_front = true;
    Host host = make_host(desc);
    host.frame(view);
    const Lists lists = host.frame(view);
    EXPECT_THAT(ids_of(lists.early), ElementsAre(1, 0));
    EXPECT_THAT(ids_of(lists.see_through), ElementsAre(3, 2));
}

TEST_P(Ranges, ThoseThatTheFrustumCannotReachAreLeftOut) {
    add_alone(20, {.transform_on_gpu = true});
    add_alone(20, {.always_drawn = true});
    add_alone(std::numeric_limits<double>::infinity());
    add_alone(-20);
    add_alone(-60);
    const InstanceHandle newcomer = add_alone(20);
    while (next_id < 300) add_alone(20);
    Host host = make_host();
    host.set_wall(view, 40);
    const TransformLayout layout{.count = 1};
    Matrix4 ahead = identity_matrix;
    ahead[14] = -10;
    std::ranges::copy(ahead, host.culler().transforms().begin());
    for (int frame = 0; frame < 3; ++frame) {
        EXPECT_THAT(host.frame(view, &layout).drawn(), ElementsAre(0, 1, 2, 3));
        EXPECT_THAT(buckets_of(host, DrawList::combined), ElementsAre(0, 1, 2, 3, 4));
    }

    or_throw(scene.move(newcomer, at({.centre = {0, 0, -9}})));
    commit();
    for (int frame = 0; frame < 3; ++frame) {
        EXPECT_THAT(host.frame(view, &layout).drawn(), ElementsAre(0, 1, 2, 3, 5));
    }
    EXPECT_THAT(buckets_of(host, DrawList::early), ElementsAre(0, 1, 2, 3, 4, 5));
}

TEST_P(Ranges, WithoutFirstInstanceTheCommandsFollowTheViewAndNotTheScene) {
    add_cubes(100, 20);
    add_cubes(20000, -20);
    HostDesc desc{.features = {}};
    desc.options.tight_tests = false;
    Host host = make_host(desc);
    for (int frame = 0; frame < 3; ++frame) {
        EXPECT_EQ(host.frame(view).drawn(), ids_below(100));
        for (const DrawList list : {DrawList::early, DrawList::late, DrawList::combined}) {
            EXPECT_LE(host.culler().ranges(list, 0)[0].max_commands, 256U);
        }
    }
}

TEST_P(Ranges, EachInstanceHasAWordInEachListThatGivesItsLevel) {
    const Level coarse{.range = {36, 6}, .error = 0.2F};
    or_throw(scene.set_mesh(
        cube, {.bounds = unit_box, .range = {0, 36}, .coarser_levels = {&coarse, 1}}));
    for (const double z : {-5, -30, -60, 20})
        add_cube(at({.centre = {0, 0, z}, .size = {1, 1, 1}}));
    add_cube(at({.centre = {0, 0, -5}}), {.never_occludes = true});
    HostDesc desc;
    desc.options.instance_words = true;
    Host host = make_host(desc);
    host.set_wall(view, 40);
    host.frame(view);
    host.frame(view);
    EXPECT_THAT(host.instance_words(DrawList::early, 5), ElementsAre(1, 2, 0, 0, 0));
    EXPECT_THAT(host.instance_words(DrawList::late, 5), ElementsAre(0, 0, 0, 0, 1));
    host.set_wall(view, 20);
    host.frame(view);
    EXPECT_THAT(host.instance_words(DrawList::combined, 5), ElementsAre(1, 0, 0, 0, 1));
    view.occlusion = false;
    host.frame(view);
    EXPECT_THAT(host.instance_words(DrawList::early, 5), ElementsAre(1, 2, 2, 0, 1));
}

TEST_P(Ranges, TheEarlyListRunsFromNearToFarAndTheSeeThroughOneBack) {
    expect_sorted({true, true, true}, 17000);  // Past two rounds of merging.
}

using VulkanRanges = Ranges;

TEST_P(VulkanRanges, SortedCommandsFindTheirIdsWithoutAnyFeature) {
    expect_sorted({}, 700);
}

RUN_ON_EVERY_BACK_END(Ranges);
RUN_ON_VULKAN_AND_SDL(VulkanRanges);

}  // namespace
}  // namespace sightline::tests
