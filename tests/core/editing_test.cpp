#include <gmock/gmock.h>

#include <cmath>
#include <tuple>
#include <utility>

#include "core/allocations.hpp"
#include "core/support.hpp"
#include "scene/scene_data.hpp"

namespace sightline::test {
namespace {

using testing::StartsWith;

/// A copy of the scene that is kept up from the change log alone, as a GPU culler's is.
class Mirror {
public:
    /// Catches up, and returns whether it then matches the scene.
    bool catch_up(const Scene& scene) {
        const SceneData& data = *share_data(scene);
        const std::optional<SceneChanges> changes = data.changes_since(version_);
        const std::uint64_t last_version = std::exchange(version_, data.version());
        Copy fresh;
        for (std::uint32_t slot = 0; slot < data.instances.size(); ++slot) {
            const InstanceRecord& instance = data.instances[slot];
            const bool has_box = instance.mesh != no_index && data.world_box(instance).trusted;
            fresh.first.emplace_back(instance.item, instance.flags.hidden, instance.mirrored,
                                     instance.layers,
                                     has_box ? data.world_box(instance).centre : DVec3{});
        }
        for (std::uint32_t leaf = 0; leaf < data.leaf_count(); ++leaf) {
            const LeafSummary summary = data.leaf(leaf);
            fresh.second.emplace_back(summary.min, summary.max, host_layers(summary.layers),
                                      summary.margin_pixels, summary.count);
        }
        if (!changes) {
            copy_ = fresh;
            return true;
        }
        ++replays;
        copy_.first.resize(fresh.first.size());
        copy_.second.resize(fresh.second.size());
        for (const std::uint32_t slot : changes->instances) copy_.first[slot] = fresh.first[slot];
        for (const std::uint32_t leaf : changes->leaves) copy_.second[leaf] = fresh.second[leaf];
        data.for_each_moved_leaf(last_version, [&](std::uint32_t leaf, auto transforms) {
            copy_.second[leaf] = fresh.second[leaf];
            for (std::size_t lane = 0; lane < transforms.size(); ++lane) {
                const std::uint32_t slot = data.leaf_slots(leaf)[lane];
                EXPECT_EQ(&transforms[lane], &data.instances[slot].transform());
                std::get<DVec3>(copy_.first[slot]) = std::get<DVec3>(fresh.first[slot]);
            }
        });
        return copy_ == fresh;
    }

    int replays = 0;

private:
    using Copy =
        std::pair<std::vector<std::tuple<std::uint32_t, bool, bool, std::uint32_t, DVec3>>,
                  std::vector<std::tuple<DVec3, DVec3, std::uint32_t, float, std::uint32_t>>>;
    Copy copy_;
    std::uint64_t version_ = 0;
};

constexpr std::array<DVec3, 2> sites{{{0, 0, 0}, {5e6, -35e3, 0}}};

InstanceDesc random_instance(Random& random) {
    InstanceDesc desc{.transform = random.transform(sites[random.one_in(5) ? 1 : 0], 50),
                      .layers = random.one_in(3) ? 1 + random.below(3) : ~0U,
                      .margin_pixels = random.one_in(40) ? 100.0F : 0.0F};
    if (random.one_in(20)) desc.transform.position[1] = std::nan("");
    desc.flags.transform_on_gpu = random.one_in(10);
    if (random.one_in(10)) {
        desc.distances = {.from = random.between(0, 40),
                          .to = random.between(40, 90),
                          .anchor = random.vector(2)};
    }
    return desc;
}

/// `removals` out of 10 edits remove, and 5 less that add.
void edit_at_random(TrackedScene& world, Random& random, std::uint32_t removals) {
    const std::uint32_t kind = random.below(10);
    if (world.entries.empty() || (kind >= removals && kind < 5)) {
        world.add(random_instance(random));
        return;
    }
    const auto found = world.entries.lower_bound(random.below(world.entries.rbegin()->first + 1));
    auto& [handle, desc] = found->second;
    if (kind < removals) {
        require(world.scene.remove(handle));
        world.entries.erase(found);
    } else if (kind <= 6) {
        desc.transform.position = random.near(desc.transform.position, kind == 5 ? 1 : 30);
        require(world.scene.move(handle, desc.transform));
    } else if (kind == 7) {
        desc.flags.hidden = !desc.flags.hidden;
        require(world.scene.set_hidden(handle, desc.flags.hidden));
    } else if (kind == 8) {
        desc.bounds =
            random.one_in(2) ? Bounds{} : OrientedBox{random.vector(5), {random.vector(3)}};
        require(world.scene.set_bounds(handle, desc.bounds));
    } else {
        desc = random_instance(random);
        desc.mesh = world.cube;
        desc.id = found->first;
        require(world.scene.set(handle, desc));
    }
}

/// Moves, in one batch, the instances whose turn it is. Turns last long enough to make movers, and
/// the pauses between them to put those back.
void move_in_turns(TrackedScene& world, Random& random, std::uint32_t frame) {
    std::vector<InstanceHandle> handles;
    std::vector<Transform> transforms;
    for (auto& [id, entry] : world.entries) {
        if ((frame / 20 + id) % 6 != 0 || random.one_in(30)) continue;
        Transform& transform = entry.desc.transform;
        transform.position = random.near(transform.position, 2);
        if (random.one_in(20)) transform = random_instance(random).transform;
        handles.push_back(entry.handle);
        transforms.push_back(transform);
    }
    require(world.scene.move(handles, transforms));
}

class EverySplitRule : public testing::TestWithParam<SplitRule> {};

INSTANTIATE_TEST_SUITE_P(Editing, EverySplitRule,
                         testing::Values(SplitRule::middle, SplitRule::mean, SplitRule::median));

TEST_P(EverySplitRule, RandomEditsAgreeWithTheOracleOnEveryFrame) {
    Random random(static_cast<std::uint32_t>(GetParam()));
    TrackedScene world({.split_rule = GetParam()});
    for (int index = 0; index < 1200; ++index) world.add(random_instance(random));
    std::array<Mirror, 2> mirrors;
    for (int frame = 0; frame < 150; ++frame) {
        // The scene grows, dwindles to nothing, and grows again.
        const std::uint32_t removals = frame < 30 || frame > 110 ? 1 : 5;
        if (frame % 2 == 0) move_in_turns(world, random, frame);
        for (std::uint32_t edits = random.below(200); edits > 0; --edits) {
            edit_at_random(world, random, removals);
        }
        move_in_turns(world, random, frame);
        if (frame % 25 == 24) {
            world.cube_box = {random.vector(1), {random.vector(1), random.vector(1)}};
            require(world.scene.set_mesh(world.cube, {.bounds = world.cube_box}));
        }
        View view = view_of(random_camera(random, sites[frame % 2], 40));
        view.layers = 1 + random.below(3);
        ASSERT_EQ(world.disagreement(view), "") << "frame " << frame;
        ASSERT_EQ(hierarchy_fault(world.scene), "") << "frame " << frame;
        ASSERT_TRUE(mirrors[0].catch_up(world.scene)) << "frame " << frame;
        ASSERT_TRUE(frame % 4 != 0 || mirrors[1].catch_up(world.scene)) << "frame " << frame;
    }
    EXPECT_GT(mirrors[0].replays, 120);
    EXPECT_GT(mirrors[1].replays, 25);
}

double fill_of(const Scene& scene) {
    return scene.instance_count() / (double{leaf_size} * share_data(scene)->leaf_count());
}

/// The mean, over the instances, of the sum of the sides of their leaves.
double mean_leaf_girth(const Scene& scene) {
    const SceneData& data = *share_data(scene);
    double sum = 0;
    for (std::uint32_t index = 0; index < data.leaf_count(); ++index) {
        const LeafSummary leaf = data.leaf(index);
        for (int axis = 0; axis < 3; ++axis) sum += (leaf.max[axis] - leaf.min[axis]) * leaf.count;
    }
    return sum / scene.instance_count();
}

/// Cubes spread through a volume, with their handles and transforms ready for batches.
struct Crowd {
    explicit Crowd(std::size_t count, const SceneDesc& desc = {}) : world(desc) {
        for (std::size_t index = 0; index < count; ++index) {
            transforms.push_back({.position = random.near({}, 100)});
            handles.push_back(
                require(world.scene.add({.mesh = world.cube, .transform = transforms.back()})));
        }
        require(world.scene.commit());
    }

    /// Moves every twentieth cube, starting from `frame`, to where `place` says.
    template <typename Place>
    void step(std::size_t frame, const Place& place) {
        for (std::size_t index = frame % 20; index < handles.size(); index += 20) {
            transforms[index].position = place(transforms[index].position);
            require(world.scene.move(handles[index], transforms[index]));
        }
        require(world.scene.commit());
    }

    Random random{3};
    TrackedScene world;
    std::vector<InstanceHandle> handles;
    std::vector<Transform> transforms;
};

TEST_P(EverySplitRule, ABuiltSceneHasFullLeavesAndTakesLittleMemory) {
    const Crowd crowd(40'000, {.split_rule = GetParam()});
    EXPECT_GT(fill_of(crowd.world.scene), 0.85);
    EXPECT_LT(crowd.world.scene.bytes(), 148U * 40'000);
}

TEST_P(EverySplitRule, InstancesAtOnePointOrEverFartherApartStillBuild) {
    TrackedScene world({.split_rule = GetParam()});
    for (int index = 0; index < 2000; ++index) world.add_cube({0, 0, -5});
    for (int index = 0; index < 2000; ++index) world.add_cube({std::pow(1.03, index), 0, 5});
    EXPECT_EQ(world.drawn(view_of({})).size(), 2000U);
    for (int index = 0; index < 900; ++index) world.add_cube({0, 0, -5});
    EXPECT_EQ(world.disagreement(view_of({})), "");
    EXPECT_EQ(hierarchy_fault(world.scene), "");
}

TEST(Hierarchy, LargeInstancesDoNotBloatTheLeavesOfSmallOnes) {
    Crowd crowd(20'000);
    const double without = mean_leaf_girth(crowd.world.scene);
    TrackedScene mixed;
    for (const Transform& transform : crowd.transforms) mixed.add({.transform = transform});
    for (int index = 0; index < 150; ++index) mixed.add_cube(crowd.random.near({}, 100), 150);
    require(mixed.scene.commit());
    EXPECT_LT(mean_leaf_girth(mixed.scene), 1.2 * without);
}

TEST(Hierarchy, StaysTightAsInstancesTeleportAndDrift) {
    Crowd crowd(10'000);
    const double fresh = mean_leaf_girth(crowd.world.scene);
    for (std::size_t frame = 0; frame < 200; ++frame) {
        crowd.step(frame, [&](const DVec3&) { return crowd.random.near({}, 100); });
    }
    EXPECT_LT(mean_leaf_girth(crowd.world.scene), 1.25 * fresh) << "teleporting";
    for (std::size_t frame = 0; frame < 400; ++frame) {
        crowd.step(frame, [](const DVec3& from) { return DVec3{from[0] + 15, from[1], from[2]}; });
    }
    EXPECT_LT(mean_leaf_girth(crowd.world.scene), 1.25 * fresh) << "drifting";
    EXPECT_GT(fill_of(crowd.world.scene), 0.55);
    EXPECT_EQ(hierarchy_fault(crowd.world.scene), "");
}

TEST(Hierarchy, TakesTilesInFullLeavesAndDoesNotGrowAsTheyComeAndGo) {
    Random random(6);
    TrackedScene world;
    std::size_t settled_bytes = 0;
    for (std::uint32_t tile = 0; tile < 80; ++tile) {
        for (int index = 0; index < 400; ++index) {
            world.add({.transform = {.position = random.near(
                                         {40 * std::floor(tile / 4.0), 0, -40.0 * (tile % 4)}, 20)},
                       .flags = {.always_drawn = index == 7}});
            if (tile < 16) continue;
            require(world.scene.remove(world.entries.begin()->second.handle));
            world.entries.erase(world.entries.begin());
        }
        require(world.scene.commit());
        if (tile == 30) settled_bytes = world.scene.bytes();
    }
    EXPECT_EQ(world.disagreement(view_of({.eye = {700, 0, 0}})), "");
    EXPECT_EQ(hierarchy_fault(world.scene), "");
    EXPECT_GT(fill_of(world.scene), 0.75);
    EXPECT_LE(world.scene.bytes(), settled_bytes);
}

TEST(Hierarchy, ASteadyFrameOfMovesAllocatesNothing) {
    Crowd crowd(10'000);
    const auto wander = [&](const DVec3& from) { return crowd.random.near(from, 0.5F); };
    for (std::size_t frame = 0; frame < 3; ++frame) crowd.step(frame, wander);
    const std::size_t before = allocations_so_far();
    for (std::size_t frame = 3; frame < 100; ++frame) crowd.step(frame, wander);
    EXPECT_EQ(allocations_so_far(), before);
}

TEST(ChangeLog, SaysEverythingChangedWhenItCannotSayWhat) {
    Crowd crowd(200);
    const SceneData& data = *share_data(crowd.world.scene);
    const std::uint64_t built = data.version();
    EXPECT_FALSE(data.changes_since(0));
    require(crowd.world.scene.commit());
    EXPECT_EQ(data.version(), built) << "nothing was edited";

    for (std::size_t frame = 0; frame < 1100; ++frame) crowd.step(frame, std::identity());
    EXPECT_FALSE(data.changes_since(built));
    EXPECT_TRUE(data.changes_since(data.version() - 10));
    require(crowd.world.scene.set_bucket(1, {.indexed = false}));
    require(crowd.world.scene.commit());
    EXPECT_THAT(data.changes_since(data.version() - 1).value_or(SceneChanges{}).buckets,
                testing::ElementsAre(1));
}

TEST(OutOfMemory, AtAnyPointOfACommitLeavesASceneThatCanBeCommittedLater) {
    for (std::size_t allowed = 0;; ++allowed) {
        Random random(4);
        TrackedScene world;
        for (int index = 0; index < 1700; ++index) world.add(random_instance(random));
        for (const std::uint32_t frame : {0, 1, 2, 20}) {
            require(world.scene.commit());
            move_in_turns(world, random, frame);
        }
        require(world.scene.commit());
        move_in_turns(world, random, 21);
        for (int edit = 0; edit < 600; ++edit) edit_at_random(world, random, 1);
        const Result<void> result = [&] {
            const MemoryShortage shortage(allowed);
            return world.scene.commit();
        }();
        move_in_turns(world, random, 22);
        ASSERT_EQ(world.disagreement(view_of({})), "") << allowed << " allocations";
        if (result) {
            EXPECT_GT(allowed, 2U);
            break;
        }
        ASSERT_THAT(describe(result), StartsWith("out_of_memory"));
    }
}

TEST(OutOfMemory, LeavesNoTraceOfAnAddition) {
    TrackedScene world;
    for (std::size_t allowed = 0; allowed < 4; ++allowed) {
        const MemoryShortage shortage(allowed == 0 ? 0 : 1);
        if (world.scene.add({.mesh = world.cube, .bounds = unit_cube})) break;
        ASSERT_EQ(world.scene.instance_count(), 0U);
    }
    EXPECT_EQ(world.drawn(view_of({})).size(), 1U);
}

}  // namespace
}  // namespace sightline::test
