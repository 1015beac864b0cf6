#include "workload.hpp"

#include <cmath>
#include <fstream>
#include <numbers>
#include <sstream>
#include <stdexcept>

#include "loader/camera_path.hpp"
#include "renderer/camera.hpp"

namespace sightline::bench {
namespace {

std::ifstream open(const std::filesystem::path& file) {
    std::ifstream stream(file);
    if (!stream) throw std::runtime_error("cannot read " + file.string());
    return stream;
}

/// The rest of a line of flat JSON, from the value of `key` on.
std::istringstream value_of(const std::string& line, const std::string& key) {
    const std::size_t place = line.find('"' + key + "\":");
    if (place == std::string::npos) throw std::runtime_error("a truth line lacks " + key);
    return std::istringstream(line.substr(place + key.size() + 3));
}

std::map<std::size_t, Truth> read_truths(const std::filesystem::path& file) {
    std::map<std::size_t, Truth> truths;
    std::ifstream stream = open(file);
    for (std::string line; std::getline(stream, line);) {
        std::size_t frame = 0;
        value_of(line, "frame") >> frame;
        Truth& truth = truths[frame];
        value_of(line, "box_shows") >> truth.floor.instances;
        value_of(line, "box_shows_triangles") >> truth.floor.triangles;
        std::istringstream ids = value_of(line, "visible");
        char separator = 0;
        for (std::uint32_t id = 0; ids >> separator && separator != ']' && ids >> id;) {
            truth.visible.push_back(id);
        }
    }
    return truths;
}

std::vector<tools::Pose> read_poses(const std::filesystem::path& folder, const PathEntry& path) {
    return tools::read_camera_path(folder / "paths" / (path.name + ".csv"));
}

View view_of(const tools::Pose& pose, const PathEntry& path) {
    return tools::with_facts_stated(tools::make_view(
        pose, {.near_distance = path.near_distance, .far_distance = path.far_distance}));
}

}  // namespace

Amount amount_of(const tools::Model& model, std::span<const std::uint32_t> ids) {
    std::size_t indices = 0;
    for (const std::uint32_t id : ids) {
        indices += model.geometries[model.instances[id].geometry].indices.size();
    }
    return {static_cast<double>(ids.size()), static_cast<double>(indices) / 3};
}

std::vector<PathEntry> read_paths(const std::filesystem::path& folder) {
    std::ifstream stream = open(folder / "paths.tsv");
    std::string header;
    std::getline(stream, header);
    std::vector<PathEntry> paths;
    for (PathEntry path;
         stream >> path.name >> path.scene >> path.near_distance >> path.far_distance;) {
        paths.push_back(path);
    }
    return paths;
}

Walk read_walk(const std::filesystem::path& folder, const PathEntry& path, std::size_t speed) {
    const std::vector<tools::Pose> poses = read_poses(folder, path);
    const auto truths = read_truths(folder / "truth" / (path.name + ".jsonl"));
    const std::size_t steps = (poses.size() - 1) / speed + 1;
    Walk walk;
    for (std::size_t pass = 0; pass < speed; ++pass) {
        // A pass leaves out the frame at which the last one turned, so the camera never rests.
        for (std::size_t step = pass == 0 ? 0 : 1; step < steps; ++step) {
            const std::size_t frame = (pass % 2 == 0 ? step : steps - 1 - step) * speed;
            if (truths.contains(frame)) walk.truths[walk.views.size()] = truths.at(frame);
            walk.views.push_back(view_of(poses[frame], path));
        }
    }
    return walk;
}

Walk read_pausing_walk(const std::filesystem::path& folder, const PathEntry& path) {
    const Walk moving = read_walk(folder, path, 1);
    Walk walk;
    for (std::size_t frame = 0; frame < moving.views.size(); ++frame) {
        const bool stops = moving.truths.contains(frame);
        walk.views.insert(walk.views.end(), stops ? 4 : 1, moving.views[frame]);
        if (stops) walk.truths[walk.views.size() - 1] = moving.truths.at(frame);
    }
    return walk;
}

Walk read_turned_walk(const std::filesystem::path& folder, const PathEntry& path, double turns,
                      double inward) {
    const std::vector<tools::Pose> poses = read_poses(folder, path);
    const double cosine = std::cos(2 * std::numbers::pi * turns);
    const double sine = std::sin(2 * std::numbers::pi * turns);
    const bool is_orbit = path.name.ends_with("orbit");
    Walk walk;
    for (std::size_t frame = poses.size() - 1; frame > 0; --frame) {
        tools::Pose pose;
        DVec3 ahead;
        for (int axis = 0; axis < 3; ++axis) {
            pose.eye[axis] = (poses[frame].eye[axis] + poses[frame - 1].eye[axis]) / 2;
            ahead[axis] = poses[frame].target[axis] - poses[frame].eye[axis];
        }
        if (!is_orbit) {
            ahead = {cosine * ahead[0] - sine * ahead[2], ahead[1],
                     sine * ahead[0] + cosine * ahead[2]};
        }
        for (int axis = 0; axis < 3; ++axis) {
            pose.target[axis] = pose.eye[axis] + ahead[axis];
            if (is_orbit) pose.eye[axis] += ahead[axis] * inward;
        }
        walk.views.push_back(view_of(pose, path));
    }
    return walk;
}

}  // namespace sightline::bench
