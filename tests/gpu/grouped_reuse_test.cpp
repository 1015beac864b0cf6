// A reused list, when the buckets behind a grouped range change and the range does not.

#include "fixture.hpp"

namespace sightline::tests {
namespace {

using GroupedReuse = GpuTest;

TEST_P(GroupedReuse, ABucketThatTakesAnothersRoomDrawsOnlyItsOwnInstances) {
    const auto add = [&](MeshHandle mesh, const Transform& transform) {
        const std::uint32_t id = next_id++;
        return or_throw(scene.add({.mesh = mesh, .transform = transform, .id = id, .bucket = id}));
    };
    // With so many buckets, the culler leaves out those that it finds to be out of view.
    for (int i = 0; i < 40; ++i) add(cube, at({.centre = {i * 0.2 - 4, 0, -20}}));
    const std::array<Level, 1> levels{{{{36, 12}, 0.2F}}};
    const InstanceHandle with_levels = add(
        or_throw(scene.add_mesh({.bounds = unit_box, .range = {0, 36}, .coarser_levels = levels})),
        at({.centre = {0, 0, -5}}));
    const InstanceHandle leaving = add(cube, at({.centre = {0, 1, -20}}));
    // Just behind the eye, and so large that the device's rounding keeps it.
    const InstanceHandle coming =
        add(cube, at({.centre = {0, 0, 5000.05}, .size = {1e4, 1e4, 1e4}}));

    const std::vector<std::uint32_t> groups(next_id, 0);
    view.bucket_groups = groups;
    Host host = make_host();
    for (int frame = 0; frame < 3; ++frame) ASSERT_EQ(host.frame(view).drawn(), ids_below(42));

    or_throw(scene.move(with_levels, at({.centre = {0.1, 0, -5}})));
    or_throw(scene.move(leaving, at({.centre = {0, 0, 20}})));
    or_throw(scene.move(coming, at({.centre = {0, 1, -20}})));
    commit();
    Ids expected = ids_below(41);
    expected.push_back(42);
    EXPECT_EQ(host.frame(view).drawn(), expected);
}

RUN_ON_BOTH_APIS(GroupedReuse);

}  // namespace
}  // namespace sightline::tests
