#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <functional>

#include "benchmarks.hpp"
#include "renderer/opengl_device.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

using tools::or_throw;

constexpr VkExtent2D size{1920, 1080};
constexpr Box unit_box{{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}};

double microseconds(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start)
        .count();
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

/// Runs a frame to its end, and returns the microseconds that recording it took.
using RunFrame = std::function<double()>;

struct Api {
    const char* name;
    std::function<RunFrame(const Scene&)> make_culler;
};

Api vulkan_api(const tools::VulkanDevice& device) {
    return {"Vulkan", [&device](const Scene& scene) -> RunFrame {
                struct State {
                    VulkanCuller culler;
                    tools::Image depth;
                    tools::CommandBuffer buffer;
                };
                const auto state = std::make_shared<State>(
                    State{or_throw(VulkanCuller::create(device.host(1), scene)),
                          workload_depth(device, size), tools::CommandBuffer(device)});
                return [state] {
                    VkCommandBuffer commands = state->buffer.begin();
                    const double time = microseconds([&] {
                        or_throw(state->culler.record_early(commands, workload_view(size, 0)));
                        or_throw(state->culler.record_late(commands,
                                                           state->depth.as_depth(depth_layout)));
                    });
                    state->buffer.submit();
                    state->buffer.wait();
                    return time;
                };
            }};
}

Api opengl_api(const tools::OpenGlDevice& device, GLuint depth) {
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glBindTexture(GL_TEXTURE_2D, depth);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT32F, size.width, size.height);
    const float wall = 0.001F;
    glClearTexImage(depth, 0, GL_DEPTH_COMPONENT, GL_FLOAT, &wall);
    return {"OpenGL", [&device, depth](const Scene& scene) -> RunFrame {
                const auto culler = std::make_shared<OpenGlCuller>(
                    or_throw(OpenGlCuller::create(device.host(2), scene)));
                return [culler, depth] {
                    const double time = microseconds([&] {
                        or_throw(culler->record_early(workload_view(size, 0)));
                        or_throw(culler->record_late({.texture = depth}));
                    });
                    glFinish();
                    return time;
                };
            }};
}

void report_moves(std::span<const Api> apis, std::uint32_t instances) {
    Workload workload(instances);
    const std::vector<Matrix4> matrices(instances, identity_matrix);
    std::vector<Matrix4> copies = matrices;
    for (const Api& api : apis) {
        const RunFrame run = api.make_culler(workload.scene());
        std::vector<double> recording;
        std::vector<double> copying;
        for (int frame = 0; frame < 11; ++frame) {
            workload.move_all();
            const double recorded = run();
            const double copied = microseconds(
                [&] { std::memcpy(copies.data(), matrices.data(), instances * sizeof(Matrix4)); });
            if (frame < 6) continue;
            recording.push_back(recorded);
            copying.push_back(copied);
        }
        std::printf("%s, %u moving: %.0f us to record, %.0f us to copy their matrices\n", api.name,
                    instances, median(recording), median(copying));
    }
}

/// Each instance has a mesh of its own. Every other one is in a bucket that is ordered by id.
class UniqueMeshes {
public:
    static constexpr std::array edit_names{"add a mesh", "remove a mesh", "change a mesh",
                                           "change a bucket", "add by id"};

    explicit UniqueMeshes(std::uint32_t count) {
        or_throw(scene.set_bucket(1, {.order = BucketOrder::by_id}));
        for (std::uint32_t i = 0; i < count; ++i) add(add_mesh(), i % 2);
        or_throw(scene.commit());
    }

    void edit(std::size_t kind) {
        const std::size_t index = random_() % instances_.size();
        InstanceDesc desc = or_throw(scene.get(instances_[index]));
        switch (kind) {
            case 0:
                add(add_mesh(), 0);
                break;
            case 1:
                or_throw(scene.remove(instances_[index]));
                or_throw(scene.remove_mesh(desc.mesh));
                instances_[index] = instances_.back();
                instances_.pop_back();
                break;
            case 2:
                or_throw(scene.set_mesh(desc.mesh, {.bounds = unit_box, .range = {36, 12}}));
                break;
            case 3:
                desc.bucket = 2;
                or_throw(scene.set(instances_[index], desc));
                break;
            default:
                add(desc.mesh, 1);
        }
        or_throw(scene.commit());
    }

    Scene scene = or_throw(Scene::create());

private:
    MeshHandle add_mesh() {
        return or_throw(scene.add_mesh({.bounds = unit_box, .range = {0, 36}}));
    }

    void add(MeshHandle mesh, std::uint32_t bucket) {
        InstanceDesc desc{
            .mesh = mesh, .id = static_cast<std::uint32_t>(random_()), .bucket = bucket};
        for (double& coordinate : desc.transform.position) {
            coordinate = std::uniform_real_distribution(-300.0, 300.0)(random_);
        }
        instances_.push_back(or_throw(scene.add(desc)));
    }

    std::mt19937 random_{1};
    std::vector<InstanceHandle> instances_;
};

void report_edits(const Api& api, std::uint32_t meshes) {
    UniqueMeshes world(meshes);
    const RunFrame run = api.make_culler(world.scene);
    run();
    std::printf("%s, %6u meshes, us to edit, commit and record:", api.name, meshes);
    for (std::size_t kind = 0; kind < UniqueMeshes::edit_names.size(); ++kind) {
        std::vector<double> times;
        for (int frame = 0; frame < 15; ++frame) {
            const double editing = microseconds([&] { world.edit(kind); });
            times.push_back(editing + run());
        }
        std::printf(" %s %.0f;", UniqueMeshes::edit_names[kind], median(times));
    }
    std::printf("\n");
}

}  // namespace

void report_host_time(const tools::VulkanDevice& device, std::uint32_t instances) {
    const tools::OpenGlDevice opengl;
    tools::OpenGlTexture depth;
    const std::array apis{vulkan_api(device), opengl_api(opengl, depth.get())};
    report_moves(apis, instances);
    for (const Api& api : apis) {
        for (const std::uint32_t meshes : {instances / 250, instances / 5 * 2})
            report_edits(api, meshes);
    }
}

}  // namespace sightline::bench
