// What a view kept in earlier frames decides how its work is laid out, and must never decide a
// list.

#include <algorithm>

#include "fixture.hpp"

namespace sightline::tests {
namespace {

class ChangingLoad : public GpuTest {
protected:
    /// A crowd ahead and a few behind. Ids ascend in the order of drawing.
    void fill(std::uint32_t mesh_count) {
        constexpr std::uint32_t count = 70'000;
        MeshHandle mesh;
        for (std::uint32_t id = 0; id < count; ++id) {
            if (id % (count / mesh_count) == 0) {
                mesh = or_throw(scene.add_mesh({.bounds = unit_box, .range = {0, 36}}));
            }
            const double distance = id % 701 == 0 ? -30 : id % 997 == 0 ? 20 : 80;
            const double x = (id * 37 % 100 / 100.0 - 0.5) * distance;
            const double y = (id % 83 / 104.0 - 0.4) * distance;
            or_throw(scene.add({.mesh = mesh,
                                .transform = at({.centre = {x, y, -distance}}),
                                .id = id,
                                .flags = {.never_occludes = id % 5 == 0 || id < count / 10},
                                .margin_pixels = 1}));
            (distance < 0 ? behind_ : ahead_).push_back(id);
            if (distance == 20) near_.push_back(id);
        }
    }

    void expect_exact_lists(const GpuTuning& tuning) {
        HostDesc desc;
        desc.options.tuning = tuning;
        Host host = make_host(desc);
        View turned = view;
        turned.view[0] = turned.view[10] = -1;
        const auto expect = [&](const View& own, double wall, const Ids& shown) {
            host.set_wall(own, wall);
            for (int frame = 0; frame < 3; ++frame) {
                SCOPED_TRACE(testing::Message() << "wall " << wall << ", frame " << frame);
                const Lists lists = host.frame(own);
                EXPECT_TRUE(ids_of(lists.combined) == shown);
                EXPECT_EQ(std::ranges::adjacent_find(lists.combined, {}, &Draw::mesh),
                          lists.combined.end());
                const Ids drawn = lists.drawn();
                EXPECT_TRUE(frame == 0 ? std::ranges::includes(drawn, shown) : drawn == shown);
            }
        };
        expect(view, 100, ahead_);
        expect(view, 50, near_);
        expect(turned, 101, behind_);
        expect(view, 102, ahead_);
    }

private:
    Ids ahead_;
    Ids near_;
    Ids behind_;
};

TEST_P(ChangingLoad, OneMeshOverManyBlocksKeepsItsLists) {
    fill(1);
    expect_exact_lists(large_gpu);
    expect_exact_lists({});
}

TEST_P(ChangingLoad, ManyMeshesInEachBlockKeepTheirLists) {
    fill(5000);
    expect_exact_lists(large_gpu);
    expect_exact_lists({.processors = 2});
}

RUN_ON(ChangingLoad, tools::Api::vulkan);

}  // namespace
}  // namespace sightline::tests
