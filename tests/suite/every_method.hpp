#pragma once

#include <gmock/gmock.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "placing.hpp"
#include "renderer/renderer.hpp"
#include "variants.hpp"

namespace sightline::tests {

using Id = std::uint32_t;
using Ids = std::vector<Id>;

/// A case may give `custom` a geometry of its own.
enum class Shape : std::uint8_t { cube, square, sphere, line, custom };
enum class Look : std::uint8_t { one_sided, two_sided, glass, cut_out };

/// What a still view must draw. It is also checked to give the unculled picture on every frame.
struct Expected {
    Ids shown{};     ///< Drawn, and seen in the picture: the proof that the case is set up right.
    Ids kept{};      ///< Drawn, whether or not they are seen.
    Ids outside{};   ///< Never drawn.
    Ids occluded{};  ///< In the frustum, and not drawn once occlusion has settled.
    std::uint32_t frames = 3;
};

struct Rig;

/// Runs a case on each variant, under the validation layers or OpenGL's debug output.
/// Compiling pipelines takes far longer
/// than a case, so the cases of a variant share a renderer, and each starts with an empty scene.
class EveryMethod : public testing::TestWithParam<Variant> {
protected:
    void SetUp() override;
    void TearDown() override;

    /// Continues with an empty scene and a renderer that has drawn nothing yet.
    void start_afresh(const std::function<void(tools::RendererOptions&)>& change_options = {});

    Id add(Shape shape, const Transform& transform, Look look = Look::one_sided);
    Id add_cube(const DVec3& centre, double side = 1);
    /// It faces +Z. By default it fills the default camera's view.
    Id add_wall(const Place& place = {{0, 0, -10}, {40, 40, 1}}, Look look = Look::one_sided);
    /// Cubes a third of `spacing` wide, in rows about `centre`, across X and Y.
    Ids add_grid(const DVec3& centre, int columns, int rows, double spacing);
    void clear();

    /// From now on in this case, the culler is told of each camera as `statement` leaves it, while
    /// the renderer draws it as it is. See also `RendererOptions::states_facts`.
    void tell_culler(tools::Statement statement) { renderer().set_statement(std::move(statement)); }

    /// Draws one frame, and expects the unculled picture.
    tools::Frame draw(const View& view);

    /// Draws the frames with as many in flight as the variant allows.
    std::vector<tools::Frame> play(std::uint32_t frames,
                                   const std::function<View(std::uint32_t)>& prepare_frame);

    /// Returns the last frame.
    tools::Frame expect(const View& view, const Expected& expected);

    /// Opens a slit a quarter of a pixel wide in a wall, at each place in the pixel in turn.
    void expect_one_sample_of_four_to_show();

    /// False for the frustum method, and where back-off or a cost model may suspend occlusion.
    [[nodiscard]] static bool always_occludes();

    static tools::Device& device();
    tools::Stage& stage();
    tools::Renderer& renderer();

private:
    std::shared_ptr<Rig> rig_;
    Ids added_;
};

/// For what only the cullers with compute shaders offer.
class EveryGpuMethod : public EveryMethod {};

/// For calls to the CPU culler itself, on each SIMD target.
class EveryCpuMethod : public EveryMethod {};

bool contains(const Ids& ids, Id id);

}  // namespace sightline::tests
