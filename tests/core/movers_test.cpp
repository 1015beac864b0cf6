#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/allocations.hpp"
#include "core/support.hpp"
#include "scene/scene_data.hpp"
#include "sightline/cpu.hpp"

namespace sightline::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// 3,000 instances, of which every third moves.
class AFlock : public testing::Test, protected TrackedScene {
protected:
    static constexpr std::uint32_t size = 1000;

    AFlock() {
        for (std::uint32_t id = 0; id < 3 * size; ++id) {
            add({.transform = random.transform({}, 60)});
            if (id % 3 != 0) continue;
            handles.push_back(entries[id].handle);
            transforms.push_back(entries[id].desc.transform);
        }
        require(scene.commit());
    }
    ~AFlock() override { hwy::SetSupportedTargetsForTest(0); }

    void wander() {
        for (std::uint32_t index = 0; index < size; ++index) {
            transforms[index].position = random.near(transforms[index].position, 1);
            entries[3 * index].desc.transform = transforms[index];
        }
    }

    void fly(int frames) {
        for (int frame = 0; frame < frames; ++frame) {
            wander();
            require(scene.move(handles, transforms));
            require(scene.commit());
        }
    }

    [[nodiscard]] const SceneData& data() const { return *share_data(scene); }

    Random random{7};
    std::vector<InstanceHandle> handles;
    std::vector<Transform> transforms;
    const View view = view_of({});
};

TEST_F(AFlock, LeavesTheTreeOnItsSecondMoveAndReturnsALittleAtATimeOnceItRests) {
    fly(1);
    EXPECT_EQ(data().movers.count, 0U);
    fly(1);
    EXPECT_EQ(data().movers.count, size);
    fly(100);
    EXPECT_EQ(data().movers.count, size);
    for (int frame = 0; frame < 80; ++frame) {
        const std::uint32_t before = data().movers.count;
        ASSERT_EQ(disagreement(view), "") << "frame " << frame;
        ASSERT_EQ(hierarchy_fault(scene), "") << "frame " << frame;
        ASSERT_LE(before - data().movers.count, frame < 30 ? 0U : 140U) << "frame " << frame;
    }
    EXPECT_EQ(data().movers.count, 0U);
}

TEST_F(AFlock, LeavesTheTreeIfItMovesInEveryOtherCommitButNotIfItSeldomDoes) {
    for (const int pause : {4, 1}) {
        for (int move = 0; move < 6; ++move) {
            fly(1);
            for (int commit = 0; commit < pause; ++commit) require(scene.commit());
        }
        EXPECT_EQ(data().movers.count, pause == 1 ? size : 0);
    }
}

TEST_F(AFlock, KeepsItsStableOrderUntilTheNextEdit) {
    fly(3);
    CpuCuller culler = require(CpuCuller::create(scene, {.order = ResultOrder::stable}));
    const auto listed = [&] {
        const std::span<const std::uint32_t> ids = require(culler.cull(view));
        return Ids(ids.begin(), ids.end());
    };
    const Ids first = listed();
    for (int frame = 0; frame < 100; ++frame) {
        require(scene.commit());
        ASSERT_EQ(listed(), first) << "frame " << frame;
    }
    require(scene.set_hidden(handles[0], true));
    require(scene.commit());
    EXPECT_LT(data().movers.count, size);
}

TEST_F(AFlock, AllocatesAndLogsNothingWhileItOnlyMoves) {
    fly(3);
    const std::uint64_t version = data().version();
    const std::size_t before = allocations_so_far();
    fly(100);
    EXPECT_EQ(allocations_so_far(), before);
    const std::optional<SceneChanges> changes = data().changes_since(version);
    EXPECT_TRUE(changes && changes->instances.empty() && changes->leaves.empty());
    EXPECT_LE(data().described_at, version);
}

TEST_F(AFlock, IsBoundedRightOnEverySimdTargetWhateverItsTransformsBecome) {
    entries[3].desc.bounds = OrientedBox{{40, 2, -3}, {{{5, 5, 0}, {-1, 1, 0}, {0, 0, 2}}}};
    require(scene.set_bounds(entries[3].handle, entries[3].desc.bounds));
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        for (Transform& transform : transforms) transform = random.transform({}, 60);
        fly(3);
        ASSERT_EQ(data().movers.count, size);
        for (Transform& transform : transforms) transform = random.transform({}, 60);
        transforms[0].position[0] = std::nan("");
        transforms[70].position[1] = 1e300;
        transforms[71].basis[4] = HUGE_VALF;
        transforms[72].basis = {};
        transforms[73].position[2] = -5e6;
        fly(1);
        ASSERT_EQ(hierarchy_fault(scene), "") << hwy::TargetName(target);
        ASSERT_EQ(disagreement(view), "") << hwy::TargetName(target);
        for (std::uint32_t index = 74; index < size; ++index) {
            const std::array<float, 9>& m = transforms[index].basis;
            const float volume = m[0] * m[4] * m[8] + m[1] * m[5] * m[6] + m[2] * m[3] * m[7] -
                                 m[2] * m[4] * m[6] - m[1] * m[3] * m[8] - m[0] * m[5] * m[7];
            ASSERT_EQ(data().instances[handles[index].slot].mirrored, volume < 0);
        }
    }
}

TEST_F(AFlock, RefusesABatchWithAStaleHandleAndMovesNone) {
    fly(3);
    const DVec3 position = transforms[0].position;
    wander();
    require(scene.remove(handles[500]));
    for (int round = 0; round < 3; ++round) {
        EXPECT_THAT(describe(scene.move(handles, transforms)),
                    AllOf(StartsWith("stale_handle"), HasSubstr("index 500")));
        EXPECT_EQ(require(scene.get(handles[0])).transform.position, position);
        if (round == 0) add_cube({});  // It takes the same slot.
        if (round == 1) require(scene.commit());
    }
}

TEST_F(AFlock, MovesInAnyOrderAndByAnyCall) {
    for (int frame = 0; frame < 4; ++frame) {
        wander();
        for (std::uint32_t id = 0; id < 3 * size; id += 3)
            require(scene.set(entries[id].handle, entries[id].desc));
        require(scene.commit());
    }
    EXPECT_EQ(data().movers.count, size);
    wander();
    std::ranges::reverse(handles);
    std::ranges::reverse(transforms);
    handles.push_back(handles[5]);  // The last move of an instance counts.
    transforms.push_back(transforms[5]);
    transforms[5].position = {};
    require(scene.move(handles, transforms));
    EXPECT_EQ(disagreement(view), "");
    EXPECT_EQ(require(scene.get(handles[5])).transform.position, transforms.back().position);
}

template <typename Scalar>
std::vector<std::byte> pack(std::span<const Transform> transforms, MatrixFormat format,
                            std::size_t stride) {
    const bool by_rows = format == MatrixFormat::rows_4x4 || format == MatrixFormat::rows_3x4;
    const int rows = format <= MatrixFormat::rows_4x4 ? 4 : 3;
    std::vector<std::byte> bytes(transforms.size() * stride);
    for (std::size_t index = 0; index < transforms.size(); ++index) {
        for (int element = 0; element < 4 * rows; ++element) {
            const int row = by_rows ? element / 4 : element % rows;
            const int column = by_rows ? element % 4 : element / rows;
            const auto number =
                static_cast<Scalar>(row == 3      ? (column == 3 ? 1.0 : 0.0)
                                    : column == 3 ? transforms[index].position[row]
                                                  : transforms[index].basis[3 * column + row]);
            std::memcpy(&bytes[index * stride + element * sizeof number], &number, sizeof number);
        }
    }
    return bytes;
}

TEST_F(AFlock, MovesFromTheHostsOwnMatrices) {
    using enum MatrixFormat;
    for (const MatrixFormat format : {columns_4x4, rows_4x4, columns_3x4, rows_3x4}) {
        for (const bool doubles : {false, true}) {
            for (Transform& transform : transforms) transform = random.transform({}, 60);
            const std::uint32_t packed = (format <= rows_4x4 ? 16 : 12) * (doubles ? 8 : 4);
            const std::uint32_t stride = random.one_in(2) ? packed : packed + 7;
            const std::vector<std::byte> bytes =
                (doubles ? pack<double> : pack<float>)(transforms, format, stride);
            require(scene.move(
                handles, {bytes, format, doubles, stride == packed ? 0 : stride, {5e6, 0, 0}}));
            require(scene.commit());
            for (std::uint32_t index = 0; index < size; ++index) {
                const Transform moved = require(scene.get(handles[index])).transform;
                ASSERT_EQ(moved.basis, transforms[index].basis);
                ASSERT_NEAR(moved.position[0], transforms[index].position[0] + 5e6, 1e-5);
                ASSERT_NEAR(moved.position[1], transforms[index].position[1], 1e-5);
                ASSERT_NEAR(moved.position[2], transforms[index].position[2], 1e-5);
            }
            ASSERT_EQ(hierarchy_fault(scene), "");
        }
    }
}

TEST_F(AFlock, RefusesMatricesThatAreTransposedOrOfAnotherSize) {
    const std::vector<std::byte> bytes = pack<float>(transforms, MatrixFormat::rows_4x4, 64);
    EXPECT_THAT(describe(scene.move(handles, MatrixArray{bytes})),
                HasSubstr("MatrixFormat::rows_4x4"));
    EXPECT_THAT(describe(scene.move(handles, {bytes, MatrixFormat::rows_3x4})),
                HasSubstr("1333 matrices"));
    EXPECT_THAT(describe(scene.move(handles, {.bytes = bytes, .stride_bytes = 16})),
                HasSubstr("no room"));
    EXPECT_THAT(describe(scene.move(handles, {bytes, MatrixFormat{4}})),
                HasSubstr("not a MatrixFormat"));
    EXPECT_TRUE(data().check_committed());
}

TEST_F(AFlock, HidesInOneBatchOrNotAtAll) {
    fly(3);
    handles.push_back({});
    EXPECT_THAT(describe(scene.set_hidden(handles, true)), HasSubstr("index 1000"));
    EXPECT_EQ(disagreement(view), "");
    handles.pop_back();
    require(scene.set_hidden(handles, true));
    for (std::uint32_t id = 0; id < 3 * size; id += 3) entries[id].desc.flags.hidden = true;
    EXPECT_EQ(disagreement(view), "");
}

TEST(ABatchOfAdditions, AppliesWhollyOrNotAtAll) {
    TrackedScene world;
    std::vector<InstanceDesc> descs(100, {.mesh = world.cube, .bounds = unit_cube, .level = 1});
    std::vector<InstanceHandle> handles(100);
    descs[99] = {.mesh = world.cube, .id = 7, .distances = {.from = 2, .to = 1}};
    EXPECT_THAT(describe(world.scene.add(descs, handles)),
                AllOf(HasSubstr("index 99"), HasSubstr("`from`")));
    descs[99].distances.to = 3;
    EXPECT_THAT(describe(world.scene.add(descs, std::span(handles).first(3))),
                HasSubstr("3 handles"));
    for (std::size_t allowed = 0;; ++allowed) {
        ASSERT_EQ(world.scene.instance_count(), 0U);
        const MemoryShortage shortage(allowed);
        if (world.scene.add(descs, handles)) break;
    }
    EXPECT_EQ(world.scene.instance_count(), 100U);
    EXPECT_EQ(require(world.scene.get(handles[0])).level, 1U);
    EXPECT_EQ(require(world.scene.get(handles[99])).distances, descs[99].distances);
}

TEST(AChangedMesh, ListsJustItsOwnInstances) {
    Random random(5);
    TrackedScene world;
    std::vector<MeshHandle> meshes(300);
    for (MeshHandle& mesh : meshes) {
        mesh = require(world.scene.add_mesh({.bounds = unit_cube}));
        world.add({.mesh = mesh});
    }
    const SceneData& data = *share_data(world.scene);
    for (int round = 0; round < 200; ++round) {
        require(world.scene.commit());
        const std::uint64_t version = data.version();
        const MeshHandle changed = meshes[random.below(20)];
        require(world.scene.set_mesh(changed, {.bounds = unit_cube}));
        require(world.scene.commit());
        Ids users;
        for (const auto& [id, entry] : world.entries) {
            if (entry.desc.mesh == changed) users.push_back(entry.handle.slot);
        }
        ASSERT_THAT(data.changes_since(version).value_or(SceneChanges{}).instances,
                    testing::UnorderedElementsAreArray(users));
        if (round < 10) continue;  // Until here, each mesh has one instance.
        auto& [handle, desc] = world.entries[random.below(300)];
        desc.mesh = meshes[random.below(20)];
        if (random.one_in(2)) {
            require(world.scene.set(handle, desc));
        } else {
            require(world.scene.remove(handle));
            handle = require(world.scene.add(desc));
        }
    }
}

}  // namespace
}  // namespace sightline::test
