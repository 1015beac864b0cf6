#include "sites.hpp"

#include <fmt/format.h>

#include <fstream>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <random>

#include "loader/camera_path.hpp"
#include "loader/primitives.hpp"
#include "loader/shapes.hpp"
#include "renderer/camera.hpp"

namespace sightline::sweep {
namespace {

using namespace tools;

/// `place` is given a source of numbers from -1 to 1.
template <typename Place>
Model scatter(Geometry geometry, std::uint32_t count, const Place& place) {
    Model model{.geometries = {std::move(geometry)}, .materials = {{}}};
    std::minstd_rand engine;
    const auto any = [&] { return std::uniform_real_distribution<float>(-1, 1)(engine); };
    model.instances.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) model.instances.push_back({place(any)});
    return model;
}

Transform placed(const DVec3& position, const glm::quat& turn, const glm::vec3& size) {
    const glm::mat3 axes = glm::mat3_cast(glm::normalize(turn));
    Transform transform{.position = position};
    for (int i = 0; i < 9; ++i) transform.basis[i] = axes[i / 3][i % 3] * size[i / 3];
    return transform;
}

Site forest(std::uint32_t count) {
    constexpr std::array<shapes::Ring, 4> tree{
        {{0.06F, -0.5F}, {0.06F, -0.3F}, {0.5F, -0.3F}, {0, 0.5F}}};
    const double reach = 2 * std::sqrt(count);
    const auto plant = [&](const auto& any) {
        const float height = 9 + 4 * any();
        const DVec3 position{any() * reach, height / 2, any() * reach};
        return placed(position, glm::angleAxis(3 * any(), glm::vec3(0, 1, 0)), {4, height, 4});
    };
    return {scatter(shapes::lathe(tree, 7), count, plant), {{0, 1.7, 0}, {1, 1.9, -3}}, 2 * reach};
}

Site pipes(std::uint32_t count) {
    constexpr std::array<shapes::Ring, 2> tube{{{0.5F, -0.5F}, {0.5F, 0.5F}}};
    const double reach = 2 * std::cbrt(count);
    const auto lay = [&](const auto& any) {
        const DVec3 position{any() * reach, any() * reach, any() * reach};
        return placed(position, glm::quat{any(), any(), any(), any()}, {0.1F, 40, 0.1F});
    };
    return {scatter(shapes::lathe(tube, 6), count, lay), {{}, {1, 0.2, -3}}, 2 * reach + 40};
}

Site one_point(std::uint32_t count) {
    const auto pile = [](const auto&) { return Transform{.position = {0, 0, -200}}; };
    return {scatter(shapes::cube(), count, pile), {{}, {0.1, 0, -3}}, 300};
}

Site one_mesh(std::uint32_t triangles) {
    const auto cells = static_cast<std::uint32_t>(std::sqrt(triangles / 2.0));
    std::vector<Vec3> positions;
    std::vector<std::uint32_t> indices;
    for (std::uint32_t row = 0; row <= cells; ++row) {
        for (std::uint32_t column = 0; column <= cells; ++column) {
            const float x = static_cast<float>(column) - static_cast<float>(cells) / 2;
            const float z = static_cast<float>(row) - static_cast<float>(cells) / 2;
            positions.push_back({x, 8 * std::sin(x / 17) * std::sin(z / 23), z});
            const std::uint32_t a = row * (cells + 1) + column;
            const std::uint32_t b = a + cells + 1;
            if (row < cells && column < cells)
                indices.insert(indices.end(), {a, b, b + 1, a, b + 1, a + 1});
        }
    }
    const auto as_it_is = [](const auto&) { return Transform{}; };
    return {scatter(make_geometry(PrimitiveMode::triangles, positions, std::move(indices)), 1,
                    as_it_is),
            {{0, 2, 0}, {1, 1.5, -3}},
            static_cast<double>(cells)};
}

Site all_moving(std::uint32_t count) {
    const double reach = 2 * std::cbrt(count);
    const auto toss = [&](const auto& any) {
        const DVec3 position{any() * reach, any() * reach, any() * reach};
        return placed(position, glm::quat{any(), any(), any(), any()}, glm::vec3(1));
    };
    return {scatter(shapes::cube(), count, toss), {{}, {1, 0.2, -3}}, 2 * reach, true};
}

}  // namespace

Pose Site::pose_at(std::uint32_t frame) const {
    Pose moved = pose;
    moved.eye[0] += 0.02 * frame;
    moved.target[0] += 0.03 * frame;
    return moved;
}

View Site::view_at(std::uint32_t frame) const {
    return make_view(pose_at(frame), {.far_distance = extent});
}

Transform Site::transform_at(std::uint32_t id, std::uint32_t frame) const {
    Transform transform = model.instances[id].transform;
    // Each flies along its own first axis.
    for (int axis = 0; axis < 3; ++axis)
        transform.position[axis] += 0.1 * frame * transform.basis[axis];
    return transform;
}

std::span<const Kind> kinds() {
    static constexpr std::array<Kind, 5> all{{{"forest", forest},
                                              {"pipes", pipes},
                                              {"point", one_point},
                                              {"mesh", one_mesh},
                                              {"moving", all_moving}}};
    return all;
}

void save(const Site& site, const std::filesystem::path& scene, const std::filesystem::path& path) {
    std::vector<glm::vec3> translations;
    std::vector<glm::vec4> rotations;
    std::vector<glm::vec3> scales;
    for (const ModelInstance& instance : site.model.instances) {
        const glm::mat3 basis = glm::make_mat3(instance.transform.basis.data());
        const glm::vec3 scale{length(basis[0]), length(basis[1]), length(basis[2])};
        const glm::quat turn(glm::mat3(basis[0] / scale.x, basis[1] / scale.y, basis[2] / scale.z));
        translations.emplace_back(glm::make_vec3(instance.transform.position.data()));
        rotations.emplace_back(turn.x, turn.y, turn.z, turn.w);
        scales.push_back(scale);
    }

    std::string binary;
    std::vector<std::string> views;
    std::vector<std::string> accessors;
    const auto add = [&](const auto& elements, const char* type, int component_type) {
        const std::size_t bytes = std::span(elements).size_bytes();
        accessors.push_back(
            fmt::format(R"({{"bufferView":{},"count":{},"type":"{}","componentType":{}}})",
                        views.size(), elements.size(), type, component_type));
        views.push_back(
            fmt::format(R"({{"buffer":0,"byteOffset":{},"byteLength":{}}})", binary.size(), bytes));
        binary.append(reinterpret_cast<const char*>(elements.data()), bytes);
    };
    constexpr int floats = 5126;
    constexpr int words = 5125;
    add(site.model.geometries[0].positions, "VEC3", floats);
    add(site.model.geometries[0].indices, "SCALAR", words);
    add(translations, "VEC3", floats);
    add(rotations, "VEC4", floats);
    add(scales, "VEC3", floats);
    std::string json = fmt::format(
        R"({{"asset":{{"version":"2.0"}},"scenes":[{{"nodes":[0]}}],)"
        R"("nodes":[{{"mesh":0,"extensions":{{"EXT_mesh_gpu_instancing":)"
        R"({{"attributes":{{"TRANSLATION":2,"ROTATION":3,"SCALE":4}}}}}}}}],)"
        R"("meshes":[{{"primitives":[{{"attributes":{{"POSITION":0}},"indices":1}}]}}],)"
        R"("buffers":[{{"byteLength":{}}}],"bufferViews":[{}],"accessors":[{}]}})",
        binary.size(), fmt::join(views, ","), fmt::join(accessors, ","));
    json.append(3 - (json.size() + 3) % 4, ' ');

    const auto word = [](std::size_t value) {
        const auto narrow = static_cast<std::uint32_t>(value);
        return std::string(reinterpret_cast<const char*>(&narrow), sizeof(narrow));
    };
    std::ofstream(scene, std::ios::binary)
        << "glTF" << word(2) << word(28 + json.size() + binary.size()) << word(json.size())
        << "JSON" << json << word(binary.size()) << "BIN" << '\0' << binary;

    std::vector<Pose> poses;
    for (std::uint32_t frame = 0; frame < 4; ++frame) poses.push_back(site.pose_at(frame));
    write_camera_path(path, poses);
}

}  // namespace sightline::sweep
