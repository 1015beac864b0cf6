// Seeded scenes, cameras, projections and edits, against the unculled picture. SIGHTLINE_SEEDS sets
// how many are tried.

#include <cstdlib>
#include <glm/ext/matrix_clip_space.hpp>
#include <random>

#include "every_method.hpp"
#include "renderer/matrices.hpp"
#include "support/left_handed.hpp"

namespace sightline::tests {
namespace {

class Dice {
public:
    explicit Dice(std::uint32_t seed) : engine_(seed) {}

    std::uint32_t below(std::size_t count) { return static_cast<std::uint32_t>(engine_() % count); }
    bool one_in(std::size_t count) { return below(count) == 0; }
    double between(double low, double high) {
        return low + (high - low) * static_cast<double>(engine_()) / std::mt19937::max();
    }
    DVec3 near(const DVec3& point, double reach) {
        return {point[0] + between(-reach, reach), point[1] + between(-reach, reach),
                point[2] + between(-reach, reach)};
    }

    /// From needles and specks to walls; a third axis-aligned, the rest turned, sheared or
    /// mirrored.
    Transform transform(const DVec3& site) {
        const auto side = [&] { return std::exp(between(-3, 3)) * (one_in(8) ? -1 : 1); };
        Place place{near(site, 12), {side(), side(), side()}};
        if (one_in(3)) return at(place);
        place.degrees = between(0, 360);
        place.axis = near({}, 1);
        return one_in(4) ? stretched(at(place), near({1, 1, 1}, 0.7)) : at(place);
    }

    /// In OpenGL's convention.
    glm::dmat4 projection() {
        const double near = between(0.02, 2);
        const double far = between(20, 200);
        const double shift = one_in(3) ? between(-1, 1) : 0;
        if (one_in(4)) return glm::ortho(-12 + 5 * shift, 12 + 5 * shift, -8.0, 8.0, near - 1, far);
        const double half = near * between(0.2, 2);
        glm::dmat4 matrix =
            glm::frustum((shift - 1) * half, (shift + 1) * half, -half, half, near, far);
        if (one_in(3)) {  // No far plane.
            matrix[2][2] = -1;
            matrix[3][2] = -2 * near;
        } else if (one_in(3)) {  // An oblique near plane.
            matrix[0][2] = between(-0.3, 0.3);
        }
        return matrix;
    }

    /// All of a view but where it stands.
    View lens() {
        const ClipConvention clip{static_cast<DepthRange>(below(2)), one_in(2), one_in(2)};
        glm::dmat4 convention(1);
        const double scale = clip.depth_range == DepthRange::zero_to_one ? 0.5 : 1;
        convention[2][2] = clip.reversed_depth ? -scale : scale;
        convention[3][2] = 1 - scale;
        View view = camera(convention * projection(), clip);
        view.viewport = {below(3) * 7, below(3) * 5, 1 + below(170), 1 + below(90)};
        view.culled_faces = static_cast<CulledFaces>(below(3));
        view.layers = one_in(3) ? 1 : 3;
        return view;
    }

private:
    std::mt19937 engine_;
};

TEST_P(EveryMethod, RandomScenesCamerasProjectionsAndEditsLoseNoPixel) {
    const char* asked = std::getenv("SIGHTLINE_SEEDS");
    const auto seeds = asked != nullptr ? std::strtoul(asked, nullptr, 10) : 3;
    std::size_t shown = 0;
    std::size_t culled = 0;
    for (std::uint32_t seed = 0; seed < seeds && !HasFailure(); ++seed) {
        Dice dice(seed);
        const DVec3 site = seed % 3 == 2 ? DVec3{5e6, -40, 1234.5} : DVec3{};
        const auto add_any = [&] {
            return add(static_cast<Shape>(dice.below(4)), dice.transform(site),
                       static_cast<Look>(dice.one_in(5) ? dice.below(4) : dice.below(2)));
        };
        clear();
        Ids live(200);
        std::ranges::generate(live, add_any);

        View view = dice.lens();
        DVec3 eye = dice.near(site, 15);
        std::vector<Plane> planes;
        for (int frame = 0; frame < 5; ++frame) {
            SCOPED_TRACE(testing::Message() << "seed " << seed << ", frame " << frame);
            if (dice.one_in(5)) view = dice.lens();
            eye = dice.one_in(4) ? dice.near(site, 15) : dice.near(eye, 0.3);
            const View placed = camera({.eye = eye, .target = site});
            view.view = placed.view;
            view.origin = placed.origin;
            planes.resize(dice.one_in(3) ? dice.below(3) : 0);
            for (Plane& plane : planes) {
                const DVec3 n = dice.near({}, 1);
                plane = {n, 3 - n[0] * site[0] - n[1] * site[1] - n[2] * site[2]};
            }
            view.clip_planes = planes;

            stage().move(live[dice.below(live.size())], dice.transform(site));
            stage().set_hidden(live[dice.below(live.size())], true);
            stage().edit(live[dice.below(live.size())], [&](InstanceDesc& desc) {
                desc.layers = 1 + dice.below(3);
                desc.flags.see_through = desc.flags.see_through || dice.one_in(2);
            });
            Id& replaced = live[dice.below(live.size())];
            stage().remove(replaced);
            replaced = add_any();

            const tools::Frame drawn = draw(seed % 2 == 1 ? left_handed(view) : view);
            shown += drawn.picture.visible_ids().size();
            culled += live.size() - drawn.lists.ids().size();
        }
    }
    EXPECT_GT(shown, seeds * 20);
    EXPECT_GT(culled, seeds * 50);
}

}  // namespace
}  // namespace sightline::tests
