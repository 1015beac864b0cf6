#include "workload.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <memory>

#include "frustum/traversal.hpp"
#include "support/errors.hpp"

namespace sightline::bench {
namespace {

View view_from(float distance, float yaw, float fov_degrees, float far_distance) {
    const glm::vec3 forward(std::sin(yaw), 0.1F, -std::cos(yaw));
    const glm::vec3 eye = -forward * distance;
    const glm::mat4 to_eye = glm::lookAt(eye, eye + forward, glm::vec3(0, 1, 0));
    const glm::mat4 projection =
        glm::perspectiveRH_ZO(glm::radians(fov_degrees), 16.0F / 9, 0.1F, far_distance);
    View view{.viewport = {.width = 1920, .height = 1080},
              .clip = conventions::vulkan,
              .samples = 1,
              .occlusion = false};
    std::copy_n(glm::value_ptr(to_eye), 16, view.view.begin());
    std::copy_n(glm::value_ptr(projection), 16, view.projection.begin());
    return view;
}

double thread_microseconds() {
#ifdef CLOCK_THREAD_CPUTIME_ID
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return static_cast<double>(now.tv_sec) * 1e6 + static_cast<double>(now.tv_nsec) / 1e3;
#else
    return static_cast<double>(std::clock()) * 1e6 / CLOCKS_PER_SEC;
#endif
}

}  // namespace

std::vector<Transform> scatter(std::size_t count, bool turned) {
    std::mt19937 engine(1);
    std::uniform_real_distribution<float> any(-1, 1);
    std::vector<Transform> transforms(count);
    for (Transform& transform : transforms) {
        const auto vector = [&] { return glm::vec3{any(engine), any(engine), any(engine)}; };
        const glm::vec3 position = vector() * world_reach;
        const glm::mat4 turn = turned ? glm::rotate(glm::mat4(1), 3.0F, vector()) : glm::mat4(1);
        const glm::mat3 basis(glm::scale(turn, 0.9F + 0.3F * vector()));
        std::copy_n(glm::value_ptr(basis), 9, transform.basis.begin());
        transform.position = {position.x, position.y, position.z};
    }
    return transforms;
}

MeshDesc cube_mesh() {
    static constexpr std::array<float, 24> corners{-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1,
                                                   -1, -1, 1,  1, -1, 1,  -1, 1, 1,  1, 1, 1};
    static constexpr std::array<std::uint32_t, 36> indices{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6,
                                                           0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7,
                                                           0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    return {.triangles = {corners, indices}, .range = {.count = 36}};
}

Matrix4 matrix_of(const Transform& transform) {
    Matrix4 matrix = identity_matrix;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column)
            matrix[4 * column + row] = transform.basis[3 * column + row];
        matrix[12 + row] = static_cast<float>(transform.position[row]);
    }
    return matrix;
}

Box box_around(const Transform& transform) {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        const float half = std::abs(transform.basis[axis]) + std::abs(transform.basis[3 + axis]) +
                           std::abs(transform.basis[6 + axis]);
        box.min[axis] = static_cast<float>(transform.position[axis]) - half;
        box.max[axis] = static_cast<float>(transform.position[axis]) + half;
    }
    return box;
}

std::vector<Box> boxes_around(std::span<const Transform> transforms) {
    std::vector<Box> boxes(transforms.size());
    std::ranges::transform(transforms, boxes.begin(), box_around);
    return boxes;
}

double percent_filled(const Scene& scene) {
    return 100.0 * scene.instance_count() / leaf_size / share_data(scene)->leaf_count();
}

BuiltScene build_scene(std::span<const Transform> transforms, const SceneDesc& desc) {
    BuiltScene built{value_or_throw(Scene::create(desc))};
    InstanceDesc instance{.mesh = value_or_throw(built.scene.add_mesh(
                              {.bounds = Box{{-1, -1, -1}, {1, 1, 1}}, .range = {.count = 36}}))};
    built.handles.reserve(transforms.size());
    value_or_throw(built.scene.reserve(static_cast<std::uint32_t>(transforms.size())));
    for (const Transform& transform : transforms) {
        instance.transform = transform;
        const Result<InstanceHandle> added = built.scene.add(instance);
        if (!added) throw Error(added.error());
        built.handles.push_back(*added);
        ++instance.id;
    }
    value_or_throw(built.scene.commit());
    return built;
}

View narrow_view(float yaw) {
    return view_from(0, yaw, 45, 300);
}

View wide_view(float yaw) {
    return view_from(320, yaw, 52, 1000);
}

View central_view(float yaw, float far_distance) {
    return view_from(0, yaw, 70, far_distance);
}

std::uint32_t cull(const Scene& scene, const View& view, std::vector<std::uint32_t>& ids) {
    ids.resize(std::max<std::size_t>(ids.size(), scene.instance_count() + leaf_size));
    IdList list{ids.data()};
    cull_frustum(*share_data(scene), {view, *set_up_view(view)}, list);
    return list.count;
}

MakeCuller cpu_culler(const CpuOptions& options) {
    return [options](const Scene& scene) -> TimedCull {
        auto culler =
            std::make_shared<CpuCuller>(value_or_throw(CpuCuller::create(scene, options)));
        return [culler](const View& view) {
            return time_of([&] { value_or_throw(culler->cull(view)); });
        };
    };
}

double time_of(const std::function<void()>& work) {
    const double start = thread_microseconds();
    work();
    return thread_microseconds() - start;
}

std::vector<double> race(const std::vector<std::function<void()>>& rivals, int calls_per_round) {
    std::vector<std::vector<double>> times(rivals.size());
    for (int round = 0; round < 11; ++round) {
        for (std::size_t rival = 0; rival < rivals.size(); ++rival) {
            rivals[rival]();
            const double total = time_of([&] {
                for (int call = 0; call < calls_per_round; ++call) rivals[rival]();
            });
            times[rival].push_back(total / calls_per_round);
        }
    }
    std::vector<double> medians(rivals.size());
    std::ranges::transform(times, medians.begin(), median);
    return medians;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

}  // namespace sightline::bench
