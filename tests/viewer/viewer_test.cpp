#include <fmt/core.h>
#include <gmock/gmock.h>
#include <stb_image.h>

#include <algorithm>
#include <cmath>

#include "cli/little_house.hpp"
#include "loader/camera_path.hpp"
#include "viewer/desktop.hpp"

namespace sightline::tests {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pointwise;

constexpr int width = 400;
constexpr int height = 300;
const std::string on_the_wall = "mousemove 310 60 ";
const std::string without_vulkan = "VK_ICD_FILENAMES=absent.json VK_DRIVER_FILES=absent.json";

int difference(const Rgb& one, const Rgb& other) {
    return std::max(
        {std::abs(one[0] - other[0]), std::abs(one[1] - other[1]), std::abs(one[2] - other[2])});
}

/// Their indices.
std::vector<int> find_pixels(const Pixels& pixels, const std::function<bool(const Rgb&)>& matches) {
    std::vector<int> found;
    for (int index = 0; index < std::ssize(pixels.colours); ++index) {
        if (matches(pixels.colours[index])) found.push_back(index);
    }
    return found;
}

std::size_t count_colour(const Pixels& pixels, const Rgb& wanted) {
    return find_pixels(pixels, [&](const Rgb& colour) { return difference(colour, wanted) <= 15; })
        .size();
}

bool is_red(const Rgb& colour) {
    return colour[0] > std::max(colour[1], colour[2]) + 40;
}

/// Of a window 800 pixels wide. The view from outside lies to its right.
constexpr int column = 368;

/// In the view from outside, above its legends.
int red_outside(const Pixels& pixels) {
    int count = 0;
    for (int y = 0; y < 350; ++y) {
        for (int x = column; x < pixels.width; ++x) count += is_red(pixels.at(x, y));
    }
    return count;
}

/// As xdotool takes it.
std::string middle_of(const std::vector<int>& indices) {
    std::size_t x = 0;
    std::size_t y = 0;
    for (const int index : indices) {
        x += index % width;
        y += index / width;
    }
    return fmt::format("{} {}", x / indices.size(), y / indices.size());
}

Pixels read_png(const std::filesystem::path& file) {
    Pixels pixels;
    int rows = 0;
    stbi_uc* bytes = stbi_load(file.c_str(), &pixels.width, &rows, nullptr, 3);
    for (const stbi_uc* at = bytes;
         std::ssize(pixels.colours) < std::ptrdiff_t{pixels.width} * rows; at += 3) {
        pixels.colours.push_back({at[0], at[1], at[2]});
    }
    stbi_image_free(bytes);
    return pixels;
}

/// Runs the program on a display of its own. In its window the wall spans x = 70 to 330 and y = 20
/// to 280, the pane 52 pixels each way from the middle, and the hidden crate 17.
class Viewer : public LittleHouse {
protected:
    Viewer() {
        write("start.csv", "eye_x,eye_y,eye_z,target_x,target_y,target_z\n0,0,0,0,0,-10\n");
    }

    void launch(const std::string& arguments, const std::string& environment = "") {
        program.emplace(fmt::format("cd '{}' && exec env DISPLAY={} {} '{}' {} 2>err",
                                    folder.string(), desktop.name(), environment,
                                    SIGHTLINE_EXECUTABLE, arguments));
    }

    int exit_status() {
        if (!eventually([&] { return program->status().has_value(); })) fail("the program to end");
        return program->status().value_or(-1);
    }

    /// Returns once the camera's view of the house is shown, with the panels hidden.
    void start(const std::string& arguments, const std::string& environment = "") {
        launch(fmt::format("view house.gltf --path start.csv --camera-only --size {}x{} {}", width,
                           height, arguments),
               environment);
        await_title("3 of 4 drawn");
        const Rgb panel = pixels().at(12, 12);
        press("F1");
        await("the panels to go", [&] { return pixels().at(12, 12) != panel; });
    }

    /// GLFW takes a key that comes again within 20 ms for one that was held down.
    void press(const std::string& keys) { desktop.send("mousemove 5 5 key --delay 60 " + keys); }

    [[nodiscard]] Pixels pixels() const { return desktop.pixels(width, height); }

    [[noreturn]] void fail(const std::string& awaited) const {
        throw std::runtime_error(fmt::format("Waited for {}. The title is \"{}\". It printed:\n{}",
                                             awaited, desktop.title(), read("err")));
    }

    void await(const std::string& what, const std::function<bool()>& condition) {
        if (!eventually([&] { return program->status() || condition(); }) || program->status()) {
            fail(what);
        }
    }

    /// Also until the picture has stopped changing, which the title marks with a star.
    void await_title(const std::string& part) {
        await("the title " + part, [&] {
            const std::string title = desktop.title();
            return title.find(part) != std::string::npos && !title.ends_with('*');
        });
    }

    void await_note(const std::string& part) {
        await("the note " + part, [&] { return read("err").find(part) != std::string::npos; });
    }

    /// Of the house, in a window of 800 by 450.
    Pixels screenshot(const std::string& arguments) {
        launch("view house.gltf --path start.csv --size 800x450 --screenshot shown.png " +
               arguments);
        EXPECT_EQ(exit_status(), 0) << read("err");
        return read_png(folder / "shown.png");
    }

    /// The poses that these events record.
    std::vector<tools::Pose> record(const std::string& events, const std::string& file) {
        press("r");
        desktop.send(events);
        press("r");
        await_note(file);
        return tools::read_camera_path(folder / file);
    }

    Desktop desktop{folder};
    std::optional<Process> program;
};

TEST_F(Viewer, WithoutADisplayItSuggestsRender) {
    launch("view house.gltf", "env -u DISPLAY -u WAYLAND_DISPLAY");
    EXPECT_EQ(exit_status(), 3);
    EXPECT_THAT(read("err"), AllOf(HasSubstr("no display"), HasSubstr("sightline render")));
}

TEST_F(Viewer, AnUnattendedRunRefusesABadScene) {
    write("bad.glb", "not a scene");
    launch("view bad.glb --size 64x64 --frames 1 --screenshot shot.png");
    EXPECT_EQ(exit_status(), 2);
    EXPECT_THAT(read("err"), HasSubstr("bad.glb"));
    EXPECT_FALSE(exists(folder / "shot.png"));
}

TEST_F(Viewer, AnUnattendedRunShowsThePathsFrameAsRenderDoes) {
    write("away.csv",
          "eye_x,eye_y,eye_z,target_x,target_y,target_z\n"
          "0,0,0,0,0,10\n-6,2,0,-6,2,-10\n0,0,0,0,0,10\n");
    const std::string scene = " house.gltf --path away.csv --size 640x200 --method cpu ";
    launch("render" + scene + "--frame 1 -o rendered.png");
    ASSERT_EQ(exit_status(), 0) << read("err");
    launch("view" + scene + "--camera-only --frames 2 --screenshot shown.png");
    ASSERT_EQ(exit_status(), 0) << read("err");

    const Pixels rendered = read_png(folder / "rendered.png");
    const Pixels shown = read_png(folder / "shown.png");
    ASSERT_EQ(shown.colours.size(), 640 * 200);
    int worst_beside_panel = 0;
    for (int y = 0; y < 200; ++y) {
        for (int x = 320; x < 640; ++x) {
            worst_beside_panel =
                std::max(worst_beside_panel, difference(shown.at(x, y), rendered.at(x, y)));
        }
    }
    EXPECT_LE(worst_beside_panel, 2);
    EXPECT_GT(difference(shown.at(12, 100), rendered.at(12, 100)), 100) << "the panel";
    EXPECT_FALSE(exists(folder / "imgui.ini"));
}

TEST_F(Viewer, OpensWithTheCulledSceneBesideTheCamerasViewAndTheCounts) {
    const std::string scene = " house.gltf --path start.csv --size 800x450 ";
    launch("render" + scene + "-o rendered.png");
    ASSERT_EQ(exit_status(), 0) << read("err");
    const Pixels rendered = read_png(folder / "rendered.png");
    const Pixels shown = screenshot("");
    for (const auto& [x, y] : {std::pair{400, 225}, {280, 350}, {60, 300}}) {
        EXPECT_LE(difference(shown.at(x * 46 / 100, y * 46 / 100), rendered.at(x, y)), 6) << x;
    }
    // The bar spans the column, and one of the four instances is hidden.
    int longest_bar = 0;
    for (int y = 207; y < 450; ++y) {
        int red = 0;
        for (int x = 0; x < column; ++x) red += is_red(shown.at(x, y));
        longest_bar = std::max(longest_bar, red);
    }
    EXPECT_NEAR(longest_bar, 336 / 4.0, 6);
    EXPECT_GT(red_outside(shown), 300) << "the crate's box";
}

TEST_F(Viewer, OptionsSetTheOverlaysAndTheViewFromOutside) {
    // From this low, the camera's mark is clear of the crate.
    const std::string behind = "--outside=0,-2.5,-22,0,-2.5,-15 --method cpu ";
    const int whole = red_outside(screenshot(behind + "--cutaway off"));
    EXPECT_NEAR(whole, 111 * 111, 600) << "2 units at 7, in 450 pixels of 60 degrees";
    EXPECT_NEAR(red_outside(screenshot(behind + "--cutaway on")), whole / 2.0, 600);
    EXPECT_EQ(red_outside(screenshot(behind + "--overlay none")), 0);

    const Pixels overlaid = screenshot(behind + "--overlay bounds,depth");
    EXPECT_EQ(red_outside(overlaid), 0);
    const auto is_green = [](const Rgb& colour) {
        return colour[1] > colour[0] + 60 && colour[1] > colour[2] + 30;
    };
    EXPECT_GT(find_pixels(overlaid, is_green).size(), 300) << "the bounds";
    EXPECT_GT(difference(overlaid.at(130, 160), screenshot(behind).at(130, 160)), 30) << "depth";
}

TEST_F(Viewer, TheCameraIsFrozenAtTheFrameThatIsNamed) {
    write("turn.csv",
          "eye_x,eye_y,eye_z,target_x,target_y,target_z\n0,0,0,0,0,10\n0,0,0,0,0,-10\n0,0,0,0,0,"
          "10\n");
    launch("view house.gltf --path turn.csv --freeze 3");
    EXPECT_EQ(exit_status(), 2);
    EXPECT_THAT(read("err"), HasSubstr("--freeze 3: the path has frames 0 to 2"));
    launch("view house.gltf --path turn.csv --freeze 1 --size 400x300");
    await_title("3 of 4 drawn | frozen");
    press("space");
    await_title("0 of 4 drawn | frozen");
}

TEST_F(Viewer, EachOfTheTwoPicturesIsSteeredAndClickedOnItsOwn) {
    launch(
        "view house.gltf --path start.csv --size 400x300 --method cpu --cutaway off --outside "
        "0,0,-22,0,0,-15");
    await_title("3 of 4 drawn - ");
    desktop.send("mousemove 320 150 click 1");
    await_title("#1 occluded");
    press("Escape");
    await_title("3 of 4 drawn - ");
    desktop.send("mousemove 170 90 click 1");
    await_title("#0 visible");
    press("Escape");
    await_title("3 of 4 drawn - ");

    EXPECT_EQ(record("mousemove 390 60 mousedown 3 mousemove 250 60 mouseup 3", "path.csv").size(),
              1);
    desktop.send("mousemove 10 60 mousedown 3 mousemove 390 60 mouseup 3");
    await_title("0 of 4 drawn");
}

TEST_F(Viewer, InstancesMoveTheSameWayOnEveryRun) {
    const auto across_the_house = [&](const std::string& options) {
        launch(
            "view house.gltf --path start.csv --size 800x200 --method cpu --frames 10 "
            "--screenshot shown.png " +
            options);
        EXPECT_EQ(exit_status(), 0) << read("err");
        const Pixels shown = read_png(folder / "shown.png");
        std::vector<Rgb> row;
        for (int x = 140; x < 230; ++x) row.push_back(shown.at(x, 46));
        return row;
    };
    const std::vector<Rgb> moved = across_the_house("--moving 1");
    EXPECT_EQ(across_the_house("--moving 1"), moved);
    EXPECT_NE(across_the_house(""), moved);
}

TEST_F(Viewer, ALongLoadShowsItsProgressAndCanBeLeft) {
    launch("view house.gltf --tile 50x100x50 --size 400x300");
    await("progress",
          [&] { return desktop.title().find("1,000,000 instances: ") != std::string::npos; });
    EXPECT_GT(count_colour(pixels(), {61, 133, 224}), 1000) << "the bar";
    press("ctrl+q");
    EXPECT_EQ(exit_status(), 0) << read("err");
}

TEST_F(Viewer, KeysAndButtonsSwitchTheMethod) {
    start("--validate");
    for (const auto& [key, title] : {std::pair{"6", "none | 4 of 4"},
                                     {"2", "opengl | 3 of 4"},
                                     {"5", "frustum | 4 of 4"},
                                     {"3", "queries | 3 of 4"},
                                     {"4", "cpu | 3 of 4"}}) {
        press(key);
        await_title(title);
    }
    press("F1");
    desktop.send("mousemove 25 25 click 1");
    await_title("vulkan | 3 of 4 drawn - ");
    press("ctrl+q");
    EXPECT_EQ(exit_status(), 0) << read("err");
}

TEST_F(Viewer, AMethodThatCannotRunSaysWhy) {
    start("", without_vulkan);
    EXPECT_THAT(desktop.title(), HasSubstr("| opengl |"));
    press("1");
    await_note("vulkan cannot run here");
    EXPECT_THAT(desktop.title(), HasSubstr("| opengl |"));
}

TEST_F(Viewer, AClickedInstanceIsExplainedHiddenIsolatedOrSeenThrough) {
    start("--method cpu");
    desktop.send("mousemove 240 150 click 1");
    await_title("#2 visible");
    desktop.send(on_the_wall + "click 1");
    await_title("#0 visible");
    press("t");
    await_title("4 of 4 drawn | #0 visible");
    press("i");
    await_title("1 of 4 drawn | #0 visible");
    press("u h");
    await_title("3 of 4 drawn | #0 hidden");
    desktop.send(on_the_wall + "click 1");
    await_title("3 of 4 drawn - ");
}

TEST_F(Viewer, AFrozenCameraKeepsItsListAndBoxesWhatItCulled) {
    start("--method cpu");
    const auto on_the_box = [&] { return find_pixels(pixels(), is_red); };
    EXPECT_TRUE(on_the_box().empty());

    // This orbit leads behind the wall, where a camera that culled would keep the crate.
    press("f");
    await_title("frozen");
    press("j");  // A model that is seen from outside starts cut away.
    desktop.send("mousemove 390 150 mousedown 1 mousemove 10 150 mouseup 1");
    desktop.send("mousemove 390 110 mousedown 1 mousemove 310 10 mouseup 1");
    press("Home F2");
    await_note("screenshot.png");
    await_title("3 of 4 drawn | frozen");
    ASSERT_GT(on_the_box().size(), 300);
    desktop.send(fmt::format("mousemove {} click 1", middle_of(on_the_box())));
    await_title("3 of 4 drawn | frozen | #1 occluded");

    // The middle of the scene is level with that of the crate.
    press("Escape");
    await_title("frozen - ");
    const std::size_t whole = on_the_box().size();
    press("j");
    await("half a box", [&] { return on_the_box().size() < whole * 2 / 3; });
    EXPECT_GT(on_the_box().size(), whole / 3);

    press("f");
    await_title("3 of 4 drawn - ");
    EXPECT_TRUE(on_the_box().empty());
}

TEST_F(Viewer, AnInstanceIsFoundByItsNameAndTypingSteersNothing) {
    start("--method cpu");
    press("F1");
    // The field is the last but one in the panel, which is taller than the window.
    desktop.send("mousemove 100 170 click --repeat 15 --delay 1 5");
    desktop.send("mousemove 100 252 click 1 type --delay 60 CRate");
    press("Return");
    await_title("cpu | 3 of 4 drawn | #1 occluded - ");
}

TEST_F(Viewer, DraggingASectionCutsInstancesAway) {
    // It keeps y <= 3, and its handle is above the middle of the wall.
    start("--method cpu --section=0,-1,0,3");
    const Rgb wall = pixels().at(300, 250);
    desktop.send("mousemove 200 72 mousedown 1 mousemove 200 140 mousemove 200 230 mouseup 1");
    await_title("1 of 4 drawn - ");
    EXPECT_LT(difference(pixels().at(300, 250), wall), 10) << "below the plane";
    press("x");
    await_title("3 of 4 drawn");
}

TEST_F(Viewer, CamerasAreSteeredRecordedAndPlayed) {
    write("path.csv", "mine");
    start("--method cpu");
    const auto near_to = [](const DVec3& point) { return Pointwise(DoubleNear(0.05), point); };

    const tools::Pose zoomed = record("mousemove 200 60 click 4", "path-2.csv").back();
    EXPECT_THAT(zoomed.eye, near_to({0, 0.52, -1.5})) << "toward the pointer";
    EXPECT_EQ(read("path.csv"), "mine");

    const std::vector<tools::Pose> flight = record("key w", "path-3.csv");
    EXPECT_EQ(flight.front().eye, zoomed.eye);
    EXPECT_THAT(flight.back().eye,
                ElementsAre(zoomed.eye[0], zoomed.eye[1], testing::Lt(zoomed.eye[2])));

    const std::vector<tools::Pose> look =
        record("mousemove 50 150 mousedown 3 mousemove 350 150 mouseup 3", "path-4.csv");
    EXPECT_EQ(look.back().eye, flight.back().eye);
    EXPECT_GT(look.back().target[0], 1) << "turned right";

    // That turn ends with only the wall in view.
    await_title("1 of 4 drawn");
    desktop.drop(folder / "start.csv");
    await_title("3 of 4 drawn");
    desktop.drop(folder / "path-4.csv");
    await_title("1 of 4 drawn");
    desktop.drop(folder / "start.csv");
    await_title("3 of 4 drawn");

    const tools::Pose orbited =
        record("mousemove 200 150 mousedown 1 mousemove 100 150 mouseup 1", "path-5.csv").back();
    EXPECT_THAT(orbited.eye, near_to({9 * std::sin(0.5), 0, 9 * std::cos(0.5) - 9})) << "the sign";

    const tools::Pose framed = record("key Home", "path-6.csv").back();
    EXPECT_THAT(framed.target, near_to({0, 0, -10}));
}

TEST_F(Viewer, EachOverlayComesAndGoes) {
    std::string house = read("house.gltf");
    house.replace(house.find(R"("mesh": 1,)"), 0,
                  R"("extensions": {"KHR_lights_punctual": {"light": 0}},)");
    house.replace(house.find(R"("asset")"), 0,
                  R"("extensions": {"KHR_lights_punctual":
                         {"lights": [{"type": "point", "range": 6, "intensity": 20}]}},)");
    write("house.gltf", house);
    start("--method cpu --lights --shadows");
    const Pixels plain = pixels();
    const auto changed = [&] {
        const Pixels now = pixels();
        int count = 0;
        for (std::size_t index = 0; index < now.colours.size(); ++index) {
            count += difference(now.colours[index], plain.colours[index]) > 15;
        }
        return count;
    };
    // Lines change hundreds of pixels, and false colours the whole wall.
    for (const auto& [key, least] : {std::pair{"b", 500},
                                     {"n", 500},
                                     {"l", 500},
                                     {"z", 60'000},
                                     {"k", 60'000},
                                     {"m", 50'000}}) {
        press(key);
        await(fmt::format("overlay {}", key), [&, pixels = least] { return changed() >= pixels; });
        press(key);
        await(fmt::format("overlay {} to go", key), [&] { return changed() == 0; });
    }
}

TEST_F(Viewer, ADroppedFileReplacesTheSceneUnlessItIsBad) {
    start("--method cpu");
    const Rgb wall = pixels().at(310, 60);
    write("bad%s##.glb", "not a scene");
    desktop.drop(folder / "bad%25s%23%23.glb");
    await_note("bad%s##.glb");
    await("the error's panel", [&] { return count_colour(pixels(), {110, 32, 32}) > 2000; });
    await_title("house.gltf | cpu | 3 of 4 drawn");
    EXPECT_EQ(pixels().at(310, 60), wall);

    write("corner.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    desktop.drop(folder / "corner.obj");
    await_title("corner.obj | cpu | 1 of 1 drawn");
}

}  // namespace
}  // namespace sightline::tests
