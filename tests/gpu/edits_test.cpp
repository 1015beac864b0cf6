// That edits of every kind keep the order of drawing, and cost only what they change.

#include <algorithm>
#include <map>
#include <random>

#include "fixture.hpp"
#include "support/full_run.hpp"

namespace sightline::tests {
namespace {

/// All that is not hidden is in view.
class Edits : public GpuTest {
protected:
    static constexpr std::uint32_t by_id_bucket = 1;

    Edits() { or_throw(scene.set_bucket(by_id_bucket, {.order = BucketOrder::by_id})); }

    MeshHandle add_mesh() {
        const MeshHandle mesh = or_throw(scene.add_mesh({.bounds = unit_box, .range = {0, 36}}));
        firsts_[mesh.slot] = 0;
        return mesh;
    }

    void add(MeshHandle mesh, std::uint32_t bucket) {
        const std::uint32_t id = next_id++ * 2654435761U;
        live.push_back(or_throw(scene.add({.mesh = mesh,
                                           .transform = anywhere(),
                                           .id = id,
                                           .bucket = bucket,
                                           .margin_pixels = 1})));
    }

    void edit(std::uint32_t kind) {
        const std::size_t index = random() % live.size();
        InstanceDesc desc = or_throw(scene.get(live[index]));
        switch (kind) {
            case 0:
                return add(add_mesh(), 0);
            case 1:
                return add(desc.mesh, by_id_bucket);
            case 2:
                firsts_[desc.mesh.slot] += 3;
                return or_throw(scene.set_mesh(
                    desc.mesh, {.bounds = unit_box, .range = {firsts_[desc.mesh.slot], 36}}));
            case 3:
                desc.bucket = static_cast<std::uint32_t>(random() % 5);
                return or_throw(scene.set(live[index], desc));
            case 4:
                or_throw(scene.remove(live[index]));
                live[index] = live.back();
                live.pop_back();
                static_cast<void>(scene.remove_mesh(desc.mesh));  // Unless others have it.
                return;
            case 5:
                return add(cube, 0);
            case 6:
                return or_throw(scene.set_hidden(live[index], !desc.flags.hidden));
            default:
                return or_throw(scene.move(live[index % 8], anywhere()));
        }
    }

    /// The order within one draw is the culler's to choose.
    void expect_the_model(const Lists& lists) {
        std::map<std::array<std::uint32_t, 3>, Draw> model;
        Ids ids;
        for (const InstanceHandle instance : live) {
            const InstanceDesc desc = or_throw(scene.get(instance));
            if (desc.flags.hidden) continue;
            const Draw draw{.bucket = desc.bucket,
                            .mesh = desc.mesh.slot,
                            .first = firsts_[desc.mesh.slot],
                            .count = 36};
            model
                .try_emplace(
                    {desc.bucket, desc.bucket == by_id_bucket ? desc.id : 0, desc.mesh.slot}, draw)
                .first->second.ids.push_back(desc.id);
            ids.push_back(desc.id);
        }
        Draws expected;
        for (auto& [key, draw] : model) expected.push_back(std::move(draw));
        Draws found = lists.combined;
        for (Draws* draws : {&expected, &found}) {
            for (Draw& draw : *draws) std::ranges::sort(draw.ids);
        }
        std::ranges::sort(ids);
        ASSERT_TRUE(found == expected);
        ASSERT_TRUE(lists.drawn() == ids);
    }

    void expect_random_edits_to_match(const GpuTuning& tuning, std::uint32_t meshes) {
        for (std::uint32_t i = 0; i < meshes; ++i) add(add_mesh(), i % 2);
        HostDesc desc;
        desc.options.tuning = tuning;
        Host host = make_host(desc);
        for (int frame = 0; frame < (full_run() ? 400 : 40); ++frame) {
            SCOPED_TRACE(frame);
            // Runs of one kind make segments split and join, and frames of moves reuse their list.
            const auto kind = static_cast<std::uint32_t>(random() % 12);
            for (auto count = random() % (frame % 3 == 0 ? 400 : 4);
                 count-- > 0 && live.size() > 8;) {
                edit(kind < 10 ? kind : static_cast<std::uint32_t>(random() % 8));
            }
            commit();
            view.occlusion = frame % 11 != 10;
            ASSERT_NO_FATAL_FAILURE(expect_the_model(host.frame(view)));
        }
    }

    std::mt19937 random{7};
    std::vector<InstanceHandle> live;

private:
    Transform anywhere() {
        return at({.centre = {static_cast<double>(random() % 100) / 5 - 10, 0, -40}});
    }

    std::map<std::uint32_t, std::uint32_t> firsts_;  // Of each mesh's range, by slot.
};

TEST_P(Edits, RandomOnesOfEveryKindKeepTheDocumentedOrder) {
    expect_random_edits_to_match({}, 1000);
}

using VulkanEdits = Edits;

TEST_P(VulkanEdits, TheyAlsoDoWithSoManyBlocksThatTheirCountsAreSummedInRuns) {
    for (int i = 0; i < 18000; ++i) add(add_mesh(), 0);
    HostDesc desc;
    desc.options.tuning = least_gpu;
    Host host = make_host(desc);
    for (std::uint32_t kind = 0; kind < 8; ++kind) {
        edit(kind);
        commit();
        ASSERT_NO_FATAL_FAILURE(expect_the_model(host.frame(view))) << kind;
    }
}

TEST_P(VulkanEdits, EachUploadsNoMoreThanOneSegmentAmongThousandsOfMeshes) {
    for (std::uint32_t i = 0; i < 20000; ++i) add(add_mesh(), i % 2);
    view.origin = {0, 0, -500};
    Host host = make_host({.spied = true});
    host.frame(view);
    for (std::uint32_t kind = 0; kind < 5; ++kind) {
        std::vector<std::uint64_t> costs;
        for (int frame = 0; frame < 5; ++frame) {
            edit(kind);
            commit();
            host.begin();
            spy = {};
            or_throw(host.early(view));
            costs.push_back(spy.copied_bytes + spy.first_workgroups * 128 * 16);
            or_throw(host.late());
            host.end();
            host.read();
        }
        // All their rows take 3 MB. Now and then a table grows.
        std::ranges::sort(costs);
        EXPECT_LT(costs[2], 64000U) << kind;
    }
}

RUN_ON_EVERY_BACK_END(Edits);
RUN_ON_VULKAN_AND_SDL(VulkanEdits);

}  // namespace
}  // namespace sightline::tests
