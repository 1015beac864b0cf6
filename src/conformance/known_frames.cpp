#include "conformance/known_frames.hpp"

#include <cmath>

#include "support/errors.hpp"

namespace sightline::conformance {
namespace {

constexpr std::uint32_t width = 160;
constexpr std::uint32_t height = 128;

// The walls' edges lie between the cubes' columns and rows, and no flip maps a wall to itself.
constexpr Wall left_wall{-2, 0.25, -0.5, 2};
constexpr Wall right_wall{-0.5, 2, -2, 0.25};

constexpr double cube_size = 0.01;  // Half of its side, in clip space.
constexpr float shadow_reach = 6;
constexpr std::array<std::uint32_t, 1> readers{0};

Transform transform_of(const Cube& cube) {
    const auto scale = static_cast<float>(cube_size * cube.distance);
    return {{scale, 0, 0, 0, scale, 0, 0, 0, scale}, cube.centre()};
}

class Script {
public:
    Script(Scene& scene, bool flipped_y, const std::function<void(const KnownFrame&)>& run)
        : scene_(scene), run_(run) {
        // From zero along -z, with 90 degrees of view. A distance d has the depth 1 - 1/d.
        camera_ = {.projection = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0},
                   .viewport = {0, 0, width, height},
                   .clip = {.depth_range = DepthRange::zero_to_one, .flipped_y = flipped_y},
                   .samples = 1};
    }

    // Each stage brings in few passes, so that a wrong list has few suspects.
    void play() {
        value_or_throw(scene_.set_bucket(unindexed_bucket, {.indexed = false}));
        add_meshes(5);
        for (const double distance : {5, 20, 30, 40}) add_layer(distance, {});
        frame_.views = {camera_};
        frame_.views[0].occlusion = false;
        frame_.walls = {{}};
        show("frustum culling", 1);

        frame_.views = {camera_};
        frame_.walls = {left_wall};
        show("occlusion");

        for (std::size_t id = 0; id < frame_.cubes.size(); id += 7) {
            Cube& cube = frame_.cubes[id];
            cube.x = -cube.x;
            value_or_throw(scene_.move(cube.handle, transform_of(cube)));
        }
        show("moves");

        edit();
        show("edits");

        add_layer(60, {.see_through = true});
        add_layer(70, {.see_through = true});
        show("sorted see-through draws");

        frame_.views = {camera_, camera_};
        frame_.walls = {left_wall, right_wall};
        show("two views");

        frame_.views[1] = shadow_view();
        frame_.walls[1] = {};
        show("a shadow view");

        frame_.views.pop_back();
        frame_.walls.pop_back();
        add_movers_on_gpu();
        show("transforms on the GPU");

        add_lights();
        frame_.grid = {.tile_pixels = 32, .slices = 8, .drop_hidden = false};
        show("lights", 1);
        frame_.grid->drop_hidden = true;
        show("hidden lights", 1);
    }

private:
    void show(const char* subject, int frames = 3) {
        frame_.subject = subject;
        for (int i = 1; i <= frames; ++i) {
            frame_.settled = i == frames;
            value_or_throw(scene_.commit());
            run_(frame_);
        }
    }

    void add_meshes(std::size_t count) {
        while (meshes_.size() < count) {
            meshes_.push_back(value_or_throw(
                scene_.add_mesh({.bounds = Box{{-1, -1, -1}, {1, 1, 1}},
                                 .range = range_of(static_cast<std::uint32_t>(meshes_.size()))})));
        }
    }

    // Eight by eight cubes in view, and a ring of them outside it.
    void add_layer(double distance, InstanceFlags flags) {
        for (int place = 0; place < 100; ++place) {
            const auto id = static_cast<std::uint32_t>(frame_.cubes.size());
            const int row = place / 10;
            Cube cube{.x = (place % 10 - 4.5) / 4,
                      .y = (row - 4.5) / 4,
                      .distance = distance,
                      .mesh = static_cast<std::uint32_t>(id % meshes_.size()),
                      .bucket = id % 3 == 0 ? unindexed_bucket : 0,
                      .see_through = flags.see_through};
            cube.handle = value_or_throw(scene_.add({.mesh = meshes_[cube.mesh],
                                                     .transform = transform_of(cube),
                                                     .id = id,
                                                     .bucket = cube.bucket,
                                                     .flags = flags}));
            frame_.cubes.push_back(cube);
        }
    }

    // Enough that the tables on the device have to grow.
    void edit() {
        for (std::size_t id = 3; id < frame_.cubes.size(); id += 11) {
            Cube& cube = frame_.cubes[id];
            cube.is_drawn = false;
            value_or_throw(id % 2 == 0 ? scene_.remove(cube.handle)
                                       : scene_.set_hidden(cube.handle, true));
        }
        add_meshes(40);
        add_layer(50, {});
    }

    // The light shines along -z, from behind the eye.
    [[nodiscard]] View shadow_view() const {
        View view = camera_;
        const float scale = 1 / shadow_reach;
        view.projection = {scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, -0.01F, 0, 0, 0, 0, 1};
        view.occlusion = false;
        view.shadow = {.readers = readers, .by_readers_depth = true};
        return view;
    }

    // The scene has them in the mirror image of where the buffer puts them.
    void add_movers_on_gpu() {
        const std::size_t first = frame_.cubes.size();
        add_layer(80, {.transform_on_gpu = true});
        frame_.matrices.resize(frame_.cubes.size() * 16);
        for (std::size_t id = first; id < frame_.cubes.size(); ++id) {
            Cube& cube = frame_.cubes[id];
            cube.y = -cube.y;
            const Transform placed = transform_of(cube);
            float* matrix = &frame_.matrices[id * 16];
            for (std::size_t axis = 0; axis < 3; ++axis) {
                matrix[axis * 5] = placed.basis[0];
                matrix[12 + axis] = static_cast<float>(placed.position[axis]);
            }
            matrix[15] = 1;
        }
    }

    // Light i is as large as cube i, and in its place.
    void add_lights() {
        for (const Cube& cube : std::span(frame_.cubes).first(200)) {
            frame_.lights.push_back({cube.centre(), static_cast<float>(cube_size * cube.distance)});
        }
        value_or_throw(scene_.set_lights(frame_.lights));
    }

    Scene& scene_;
    const std::function<void(const KnownFrame&)>& run_;
    View camera_;
    std::vector<MeshHandle> meshes_;
    KnownFrame frame_;
};

}  // namespace

DrawRange range_of(std::uint32_t mesh) {
    return {
        .first = mesh * 1000, .count = 36 + mesh * 3, .vertex_offset = static_cast<int>(mesh) + 7};
}

Sight KnownFrame::sight_of(const Cube& cube, std::size_t view) const {
    if (!cube.is_drawn) return Sight::outside;
    if (views[view].shadow) {
        const DVec3 centre = cube.centre();
        const double off_axis = std::max(std::abs(centre[0]), std::abs(centre[1]));
        if (off_axis > shadow_reach + 2) return Sight::outside;
        const bool shades_wall =
            cube.distance < wall_distance &&
            walls[0].covers(centre[0] / wall_distance, centre[1] / wall_distance);
        return shades_wall && off_axis < shadow_reach ? Sight::visible : Sight::either;
    }
    if (std::abs(cube.x) > 1 || std::abs(cube.y) > 1) return Sight::outside;
    return cube.distance > wall_distance && walls[view].covers(cube.x, cube.y) ? Sight::hidden
                                                                               : Sight::visible;
}

std::vector<float> KnownFrame::depths_of(std::size_t view) const {
    std::vector<float> texels;
    for (std::uint32_t row = 0; row < height; ++row) {
        const double y = ((row + 0.5) / height * 2 - 1) * (views[view].clip.flipped_y ? -1 : 1);
        for (std::uint32_t column = 0; column < width; ++column) {
            const bool covered = walls[view].covers((column + 0.5) / width * 2 - 1, y);
            texels.push_back(covered ? static_cast<float>(1 - 1 / wall_distance) : 1);
        }
    }
    return texels;
}

void for_each_known_frame(Scene& scene, bool flipped_y,
                          const std::function<void(const KnownFrame&)>& run) {
    Script(scene, flipped_y, run).play();
}

}  // namespace sightline::conformance
