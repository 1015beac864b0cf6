#include "renderer/sample_paths.hpp"

#include <fstream>

#include "loader/camera_path.hpp"
#include "loader/load_model.hpp"
#include "renderer/json_numbers.hpp"
#include "support/shared_files.hpp"

namespace sightline::tests {
namespace {

Vec3 to_world(const Transform& transform, const Vec3& point) {
    Vec3 world{};
    for (std::size_t row = 0; row < 3; ++row) {
        double sum = transform.position[row];
        for (std::size_t column = 0; column < 3; ++column) {
            sum += double{transform.basis[column * 3 + row]} * point[column];
        }
        world[row] = static_cast<float>(sum);
    }
    return world;
}

}  // namespace

SamplePath::SamplePath(const std::string& name) {
    const std::filesystem::path folder = shared_folder() / "scenes";
    std::ifstream table(folder / "paths.tsv");
    std::string word;
    while (table >> word && word != name) {
    }
    std::string scene;
    table >> scene >> lens.near_distance >> lens.far_distance;
    model = tools::load_model(folder / (scene + ".glb"));
    poses = tools::read_camera_path(folder / "paths" / (name + ".csv"));

    std::ifstream lines(folder / "truth" / (name + ".jsonl"));
    for (std::string line; std::getline(lines, line);) {
        Truth& frame = truth[json_numbers<std::size_t>(line, "frame").at(0)];
        frame = {json_numbers<std::uint32_t>(line, "visible"),
                 json_number(line, "in_frustum_triangles")};
        std::ranges::sort(frame.visible);
    }
}

void SamplePath::shift(const DVec3& offset) {
    const auto add_offset = [&](DVec3& point) {
        for (std::size_t axis = 0; axis < 3; ++axis) point[axis] += offset[axis];
    };
    for (tools::ModelInstance& instance : model.instances) add_offset(instance.transform.position);
    for (tools::Pose& pose : poses) {
        add_offset(pose.eye);
        add_offset(pose.target);
    }
}

void SamplePath::merge_into_one_mesh() {
    tools::Geometry merged;
    for (const tools::ModelInstance& instance : model.instances) {
        const tools::Geometry& part = model.geometries[instance.geometry];
        const auto first_vertex = static_cast<std::uint32_t>(merged.positions.size());
        for (const Vec3& point : part.positions) {
            merged.positions.push_back(to_world(instance.transform, point));
        }
        for (const std::uint32_t index : part.indices)
            merged.indices.push_back(first_vertex + index);
    }
    merged.bounds = {merged.positions.front(), merged.positions.front()};
    for (const Vec3& point : merged.positions) {
        for (std::size_t axis = 0; axis < 3; ++axis) {
            merged.bounds.min[axis] = std::min(merged.bounds.min[axis], point[axis]);
            merged.bounds.max[axis] = std::max(merged.bounds.max[axis], point[axis]);
        }
    }
    model = {
        .geometries = {std::move(merged)}, .materials = {{.two_sided = true}}, .instances = {{}}};
}

}  // namespace sightline::tests
