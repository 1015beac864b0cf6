#include "sightline/check.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "queries/software_device.hpp"

namespace sightline::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr std::uint32_t width = 160;
constexpr std::uint32_t height = 90;

View small_view(Camera camera) {
    View view = view_of(camera);
    view.viewport = {0, 0, width, height};
    return view;
}

/// The first sample of each pixel, from a rasteriser that shares no code with the library.
std::vector<float> draw(const World& world, const View& view, const TargetPrecision& precision) {
    SoftwareDevice device(world);
    device.precision = precision;
    require(device.begin(view));
    const std::uint8_t level = 0;
    for (const World::Entry& entry : world.entries) {
        if (entry.desc.flags.hidden || (entry.desc.layers & view.layers) == 0) continue;
        device.draw(DrawStage::occluders, {{&entry.desc.id, 1}, {&level, 1}});
    }
    const auto depth_of = [&](double nearness) {
        return static_cast<float>(view.clip.reversed_depth ? nearness : 1 - nearness);
    };
    std::vector<float> depths(std::size_t{width} * height, depth_of(0));
    const Viewport& area = view.viewport;
    for (std::size_t y = 0; y < area.height; ++y) {
        const std::size_t row = area.y + (view.clip.flipped_y ? area.height - 1 - y : y);
        for (std::size_t x = 0; x < area.width; ++x) {
            depths[row * width + area.x + x] =
                depth_of(device.nearness()[(y * area.width + x) * view.samples]);
        }
    }
    return depths;
}

/// As "bounds 3", or as the fact alone.
std::vector<std::string> names(const std::vector<Finding>& findings) {
    std::vector<std::string> result;
    result.reserve(findings.size());
    for (const Finding& finding : findings) {
        const bool of_one = finding.instance != InstanceHandle{};
        result.push_back(name_of(finding.fact) + (of_one ? " " + std::to_string(finding.id) : ""));
    }
    return result;
}

Transform turned(float degrees, const Vec3& size, const DVec3& centre) {
    const glm::mat3 basis(glm::scale(glm::rotate(glm::mat4(1), glm::radians(degrees), {0, 1, 0}),
                                     glm::make_vec3(size.data())));
    Transform transform{.position = centre};
    std::copy_n(glm::value_ptr(basis), 9, transform.basis.begin());
    return transform;
}

/// A yard of crates and a sign, as the host draws it and as it describes it.
class AHost : public testing::Test {
protected:
    void describe_by_bounds(std::uint32_t id, const Box& box = unit_cube) {
        require(world.scene.set_mesh(world.entries[id].desc.mesh, {.bounds = box}));
    }

    void describe_all_by_bounds() {
        for (const std::uint32_t id : {floor, crate, tower, mirrored}) describe_by_bounds(id);
        describe_by_bounds(sign, {{-0.5F, -0.5F, 0}, {0.5F, 0.5F, 0}});
    }

    void describe_wrongly(std::uint32_t id, const std::function<void(InstanceDesc&)>& change) {
        InstanceDesc desc = world.entries[id].desc;
        change(desc);
        require(world.scene.set(world.entries[id].handle, desc));
    }

    void leave_out_of_scene(std::uint32_t id) {
        require(world.scene.remove(world.entries[id].handle));
    }

    void look(const Camera& camera) { told = drawn = small_view(camera); }

    static Camera tilted(ClipConvention clip = conventions::vulkan, float parallel_height = 0) {
        return {.eye = {0.3, 2.5, 0},
                .forward = {0.05F, -0.3F, -1},
                .near_distance = 0.5F,
                .far_distance = 40,
                .parallel_height = parallel_height,
                .clip = clip};
    }

    HostReport check(std::uint32_t samples = 0) {
        require(world.scene.commit());
        const std::vector<float> depths = draw(world, drawn, precision);
        return require(check_host(world.scene, told, {depths, width, height, samples}));
    }

    std::vector<std::string> mistakes() { return names(check().mistakes); }

    World world;
    const std::uint32_t floor = world.add(cube(), scaled({12, 0.2F, 10}, {0, -0.1, -8}));
    const std::uint32_t crate = world.add(cube(), turned(30, {2, 2, 2}, {-2.5, 1, -6}));
    const std::uint32_t tower = world.add(cube(), turned(-20, {1, 4, 1}, {3, 2, -8}));
    const std::uint32_t mirrored = world.add(cube(), turned(55, {-2, 1, 1}, {1, 0.5, -5}));
    const std::uint32_t sign = world.add(grid(1), turned(200, {2, 2, 1}, {0, 2.5, -9}));
    View drawn = small_view(tilted());
    View told = drawn;
    TargetPrecision precision{24, 8};
};

TEST_F(AHost, ThatIsRightHearsOfNoMistakeUnderAnyConvention) {
    for (int variant = 0; variant < 16; ++variant) {
        const auto has = [&](int bit) { return (variant >> bit & 1) != 0; };
        look(tilted(
            {has(0) ? DepthRange::zero_to_one : DepthRange::minus_one_to_one, has(1), has(2)},
            has(3) ? 8 : 0));
        EXPECT_EQ(check().text, "No mistake was found.\n") << variant;

        told.clip.depth_range = DepthRange::unstated;
        told.culled_faces = CulledFaces::unstated;
        told.samples = 0;
        drawn.culled_faces = has(2) ? CulledFaces::none : CulledFaces::back;
        EXPECT_THAT(mistakes(), IsEmpty()) << variant << ", with nothing stated";
    }
}

TEST_F(AHost, ThatIsRightMayHaveCoarseDepthCoarseSnappingAndSamples) {
    for (const std::uint32_t bits : {16U, 24U, 32U}) {
        precision = {bits, 4};
        for (const std::uint32_t samples : {1U, 4U}) {
            told.samples = drawn.samples = samples;
            EXPECT_THAT(mistakes(), IsEmpty()) << bits << " bits, " << samples << " samples";
        }
    }
}

TEST_F(AHost, HearsOfTheWrongDepthRange) {
    for (const bool by_bounds : {false, true}) {
        if (by_bounds) describe_all_by_bounds();
        look(tilted(conventions::opengl));
        told.clip.depth_range = DepthRange::zero_to_one;
        EXPECT_THAT(mistakes(), ElementsAre("depth_range")) << by_bounds;
        EXPECT_THAT(check().text, HasSubstr("depth_range to minus_one_to_one"));
        look(tilted());
        told.clip = conventions::opengl;
        EXPECT_THAT(mistakes(), ElementsAre("depth_range")) << by_bounds;
    }
}

TEST_F(AHost, HearsOfReversedDepth) {
    const ClipConvention reversed{DepthRange::zero_to_one, true};
    for (const bool by_bounds : {false, true}) {
        if (by_bounds) describe_all_by_bounds();
        look(tilted(reversed, 8));
        told.clip.reversed_depth = false;
        EXPECT_THAT(mistakes(), ElementsAre("reversed_depth")) << "unstated, and parallel";
        look(tilted(reversed));
        told = small_view(tilted());
        EXPECT_THAT(mistakes(), ElementsAre("reversed_depth")) << "only the host's matrix has it";
        look(tilted());
        told.clip.reversed_depth = true;
        EXPECT_THAT(mistakes(), ElementsAre("reversed_depth")) << "only the flag has it";
    }
}

TEST_F(AHost, HearsThatYIsTheOtherWayUp) {
    drawn.clip.flipped_y = true;
    EXPECT_THAT(mistakes(), ElementsAre("flipped_y"));
    EXPECT_THAT(check().text, HasSubstr("set View::clip.flipped_y"));
    describe_all_by_bounds();
    EXPECT_THAT(mistakes(), ElementsAre("flipped_y"));
    leave_out_of_scene(floor);
    EXPECT_THAT(mistakes(), ElementsAre("flipped_y")) << "beside a floor that the scene lacks";
}

TEST_F(AHost, HearsOfTheWrongViewportAndOfTheRightOne) {
    told.viewport = {0, 0, width / 2, height / 2};
    EXPECT_THAT(mistakes(), ElementsAre("viewport"));
    EXPECT_THAT(check().text, HasSubstr("about {0, 0, 160, 90}"));
    told.viewport = {0, 0, 2 * width, 2 * height};
    EXPECT_THAT(mistakes(), ElementsAre("viewport"));

    drawn.viewport = {24, 10, 128, 72};
    told.viewport = {0, 0, width, height};
    EXPECT_THAT(mistakes(), ElementsAre("viewport"));
    EXPECT_THAT(check().text, HasSubstr("about {24, 10, 128, 72}"));
    told.viewport = drawn.viewport;
    EXPECT_THAT(mistakes(), IsEmpty());

    describe_all_by_bounds();
    drawn.viewport = {0, 0, width, height};
    EXPECT_THAT(mistakes(), ElementsAre("viewport"));
}

TEST_F(AHost, HearsOfItsSamplesEvenIfItDoesNotKnowThem) {
    drawn.samples = 4;
    EXPECT_THAT(mistakes(), ElementsAre("samples"));
    EXPECT_THAT(check(4).text, HasSubstr("set it to the target's 4"));
    told.samples = 0;
    EXPECT_THAT(check().text, AllOf(HasSubstr("No mistake"), HasSubstr("with the Vulkan culler")));
    drawn.samples = 1;
    told.samples = 4;
    EXPECT_THAT(names(check(1).mistakes), ElementsAre("samples"));
}

TEST_F(AHost, HearsOfItsWindingAndCulledFaces) {
    const auto heard = [&](CulledFaces stated, CulledFaces real) {
        told.culled_faces = stated;
        drawn.culled_faces = real;
        EXPECT_THAT(mistakes(), ElementsAre("winding"));
        return check().text;
    };
    EXPECT_THAT(heard(CulledFaces::back, CulledFaces::front), HasSubstr("culled_faces to front"));
    EXPECT_THAT(heard(CulledFaces::unstated, CulledFaces::front), HasSubstr("to front"));
    EXPECT_THAT(heard(CulledFaces::front, CulledFaces::back), HasSubstr("culled_faces to back"));
    EXPECT_THAT(heard(CulledFaces::back, CulledFaces::none), HasSubstr("culled_faces to none"));
    EXPECT_THAT(heard(CulledFaces::none, CulledFaces::back), HasSubstr("culled_faces to back"));
    drawn.flips_mirrored = false;
    EXPECT_THAT(heard(CulledFaces::back, CulledFaces::back),
                HasSubstr("clear View::flips_mirrored"));
}

TEST_F(AHost, HearsOfOneInstanceWhoseSidesItDrawsOtherwise) {
    world.add(grid(1), turned(170, {3, 3, 1}, {-4, 3, -10}));
    world.add_wall({-4, 3, -12}, 5, 5);
    world.entries[sign].desc.flags.two_sided = true;
    EXPECT_THAT(mistakes(), ElementsAre("winding " + std::to_string(sign)));

    describe_wrongly(sign, [](InstanceDesc&) {});
    world.entries[sign].desc.flags.two_sided = false;
    EXPECT_THAT(check().text, AllOf(HasSubstr("instance 4 "), HasSubstr("clear two_sided")));
}

TEST_F(AHost, HearsOfBoundsThatAreTooSmall) {
    const std::string named = "bounds " + std::to_string(crate);
    const Box half{{-0.25F, -0.25F, -0.25F}, {0.25F, 0.25F, 0.25F}};
    const Box low{{-0.5F, -0.5F, -0.5F}, {0.5F, 0, 0.5F}};
    describe_wrongly(crate, [&](InstanceDesc& desc) { desc.bounds = low; });
    EXPECT_THAT(mistakes(), ElementsAre(named)) << "its own";

    describe_wrongly(crate, [](InstanceDesc&) {});
    for (const bool by_bounds : {false, true}) {
        if (by_bounds) describe_all_by_bounds();
        for (const Box& box : {half, low}) {
            describe_by_bounds(crate, box);
            EXPECT_THAT(mistakes(), ElementsAre(named)) << by_bounds << " " << box.max[0];
        }
        describe_by_bounds(crate);
        EXPECT_THAT(mistakes(), IsEmpty());
    }
}

TEST_F(AHost, HearsOfAnOccluderThatItDoesNotDraw) {
    world.entries[tower].desc.flags.hidden = true;
    const HostReport report = check();
    ASSERT_THAT(names(report.mistakes), ElementsAre("occluder " + std::to_string(tower)));
    EXPECT_EQ(report.mistakes[0].instance, world.entries[tower].handle);

    describe_wrongly(tower, [](InstanceDesc& desc) { desc.flags = {.see_through = true}; });
    EXPECT_THAT(mistakes(), IsEmpty());

    const auto wall = world.add_wall({0, 0, -3});
    world.entries[wall].desc.flags.hidden = true;
    EXPECT_THAT(mistakes(), ElementsAre("occluder " + std::to_string(wall))) << "it fills the view";
}

TEST_F(AHost, HearsOfSeveralMistakesAtOnce) {
    look(tilted({DepthRange::minus_one_to_one, false, true}));
    told.clip = conventions::vulkan;
    drawn.samples = 4;
    world.entries[tower].desc.flags.hidden = true;
    EXPECT_THAT(mistakes(), ElementsAre("depth_range", "flipped_y", "samples", "occluder 2"));
}

TEST_F(AHost, HearsThatItsMatricesAreAnotherFrames) {
    told.origin = {1, 4, 1};
    EXPECT_THAT(mistakes(), ElementsAre("matrices"));
}

TEST_F(AHost, MayDrawWhatTheSceneLacks) {
    leave_out_of_scene(world.add_cube({-1.6, 1.4, -3.5}, 1.2F));
    leave_out_of_scene(floor);
    for (const bool by_bounds : {false, true}) {
        if (by_bounds) describe_all_by_bounds();
        const HostReport report = check();
        EXPECT_THAT(report.mistakes, IsEmpty()) << report.text;
        EXPECT_THAT(report.text, HasSubstr("surfaces that are no instance's"));
    }
}

TEST_F(AHost, HearsWhatThePictureCannotTell) {
    EXPECT_THAT(check().doubts, IsEmpty());
    describe_all_by_bounds();
    EXPECT_THAT(names(check().doubts), ElementsAre("samples", "winding"));

    look({.forward = {0, 0, 1}});
    EXPECT_THAT(names(check().doubts), Contains("matrices")) << "nothing is in view";
    world.add_cube({0, 0, 4});
    EXPECT_THAT(names(check().doubts), AllOf(Contains("flipped_y"), Not(Contains("matrices"))));
    EXPECT_THAT(mistakes(), IsEmpty());
}

TEST_F(AHost, MayPassIntegerDepthsOrEverySample) {
    require(world.scene.commit());
    drawn.clip.flipped_y = true;
    std::vector<std::uint16_t> narrow;
    std::vector<std::uint32_t> with_stencil;
    for (const double depth : draw(world, drawn, precision)) {
        narrow.push_back(static_cast<std::uint16_t>(std::lround(depth * 0xffff)));
        with_stencil.insert(with_stencil.end(), 2,
                            0xab000000 | static_cast<std::uint32_t>(std::lround(depth * 0xffffff)));
    }
    const auto found = [&](const DepthPicture& picture) {
        return names(require(check_host(world.scene, told, picture)).mistakes);
    };
    EXPECT_THAT(found({.width = width, .height = height, .depths16 = narrow}),
                ElementsAre("flipped_y"));
    EXPECT_THAT(found({.width = width, .height = height, .samples = 2, .depths24 = with_stencil}),
                ElementsAre("flipped_y", "samples"));
}

TEST_F(AHost, IsRefusedAPictureThatIsNotADepthBuffer) {
    const std::vector<float> depths{0.5F, 0.5F, 7, 0.5F};
    const auto refusal = [&](const DepthPicture& picture) {
        return describe(check_host(world.scene, told, picture));
    };
    EXPECT_THAT(refusal({depths, 2, 2}), HasSubstr("out_of_order"));
    require(world.scene.commit());
    EXPECT_THAT(refusal({depths, 2, 2}), HasSubstr("the depth of pixel 0, 1 is 7"));
    EXPECT_THAT(refusal({depths, 3, 2}), HasSubstr("4 depths for 3x2 pixels"));
    EXPECT_THAT(refusal({depths}), HasSubstr("give its width and height"));
    EXPECT_THAT(refusal({depths, 20000, 1}), HasSubstr("limit: a picture of 20000x1"));
    EXPECT_THAT(refusal({std::span(depths).first(1), 1, 1}), "success");
    told.viewport = {};
    EXPECT_THAT(refusal({depths, 2, 2}), HasSubstr("no pixels"));
}

TEST(CheckHost, FindsNoMistakeInRandomWorldsThatTheHostDrawsRightAndDescribesInPart) {
    for (std::uint32_t seed = 0; seed < 40; ++seed) {
        Random random(seed);
        const DVec3 site = random.near({}, seed % 2 == 0 ? 10 : 1e7F);
        World world = random_world(random, site, 80);
        View view = small_view(random_camera(random, site, 20));
        view.samples = random.one_in(3) ? 4 : 1;
        view.culled_faces = static_cast<CulledFaces>(random.below(3));
        view.flips_mirrored = random.one_in(2);
        for (const World::Entry& entry : world.entries) {
            if (seed % 4 >= 2 && random.one_in(4)) require(world.scene.remove(entry.handle));
            if (seed % 3 == 0 && random.one_in(2)) {
                require(world.scene.set_mesh(entry.desc.mesh, {.bounds = unit_cube}));
            }
        }
        require(world.scene.commit());
        const std::vector<float> depths =
            draw(world, view, {16 + 8 * random.below(3), 4 + 4 * random.below(2)});
        const HostReport report = require(check_host(world.scene, view, {depths, width, height}));
        EXPECT_THAT(report.mistakes, IsEmpty()) << seed << "\n" << report.text;
    }
}

}  // namespace
}  // namespace sightline::test
