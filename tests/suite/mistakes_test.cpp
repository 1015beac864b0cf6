// What a host can get wrong without meaning to. Each is refused with its remedy, or does no harm.

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "every_method.hpp"
#include "renderer/errors.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::HasSubstr;
using testing::ThrowsMessage;

Matrix4 to_array(const glm::mat4& matrix) {
    Matrix4 values;
    std::copy_n(glm::value_ptr(matrix), values.size(), values.begin());
    return values;
}

void transpose(Matrix4& matrix) {
    matrix = to_array(glm::transpose(glm::make_mat4(matrix.data())));
}

/// Its view matrix moves as well as turns, as most hosts' do.
View moved_camera(const Lens& lens = small_lens) {
    View view = camera(lens);
    view.view = to_array(glm::lookAt(glm::vec3(1, 2, 3), {0, 0, -10}, {0, 1, 0}));
    return view;
}

TEST_P(EveryMethod, TransposedOrSwappedMatricesAndNoViewportAreRefused) {
    // A renderer that has thrown must be made anew, which is slow with Vulkan.
    const bool is_slow = GetParam().options.method == Method::vulkan;
    if (is_slow && GetParam().name != "vulkan") GTEST_SKIP() << "no fallback has a part in this";
    std::vector lenses(is_slow ? 1 : 2, small_lens);
    lenses.back().ortho_height = 10;
    const auto expect_refusal = [&](const Statement& mistake, const char* words) {
        for (const Lens& lens : lenses) {
            start_afresh();
            add_cube({0, 0, -10});
            tell_culler(mistake);
            EXPECT_THAT([&] { renderer().draw(moved_camera(lens)); },
                        ThrowsMessage<LibraryError>(HasSubstr(words)));
        }
    };
    expect_refusal([](View& told) { transpose(told.view); }, "View::view is transposed");
    expect_refusal([](View& told) { transpose(told.projection); }, "projection is transposed");
    expect_refusal([](View& told) { std::swap(told.view, told.projection); }, "may be swapped");
    expect_refusal([](View& told) { told.viewport = View{}.viewport; }, "set View::viewport");
    start_afresh();
}

TEST_P(EveryMethod, ACombinedMatrixServesAsTheProjection) {
    tell_culler([](View& told) {
        told.projection =
            to_array(glm::make_mat4(told.projection.data()) * glm::make_mat4(told.view.data()));
        told.view = identity_matrix;
    });
    const Id wall = add_wall();
    expect(moved_camera(), {.shown = {wall, add_cube({0, 0, -5})},
                            .outside = {add_cube({0, 0, 9})},
                            .occluded = {add_cube({0, 0, -15})}});
}

TEST_P(EveryMethod, AMeshsBoundsGrowToHoldItsTriangles) {
    Geometry cube = stage().model().geometries[static_cast<std::size_t>(Shape::cube)];
    cube.bounds.max[0] = -0.4F;
    stage().set_geometry(static_cast<std::uint32_t>(Shape::custom), cube);
    const Id past_edge = add(Shape::custom, at({{-10.8, 0, -10}, {4, 1, 1}}));
    const Id wall = add_wall({{2, 0, -10}, {4, 4, 1}});
    const Id past_wall = add(Shape::custom, at({{5, 0, -15}, {4, 1, 1}}));
    expect(camera(), {.shown = {past_edge, wall, past_wall}, .occluded = {add_cube({3, 0, -15})}});
}

TEST_P(EveryMethod, AHandleOfAnotherSceneIsRefused) {
    const Id cube = add_cube({0, 0, -5});
    const InstanceHandle foreign = stage().placements()[cube].handle;
    const InstanceDesc foreign_desc = or_throw(stage().scene().get(foreign));

    Scene other = or_throw(Scene::create());
    MeshHandle mesh;
    for (std::uint32_t slot = 0; slot <= foreign_desc.mesh.slot; ++slot) {
        mesh = or_throw(other.add_mesh({.bounds = Box{}}));
    }
    for (std::uint32_t slot = 0; slot <= foreign.slot; ++slot) or_throw(other.add({.mesh = mesh}));
    EXPECT_EQ(other.remove(foreign).error().code(), ErrorCode::stale_handle);
    EXPECT_EQ(other.add(foreign_desc).error().code(), ErrorCode::stale_handle);
    EXPECT_EQ(other.instance_count(), foreign.slot + 1);
}

}  // namespace
}  // namespace sightline::tests
