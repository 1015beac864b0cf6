#include "workload.hpp"

#include <algorithm>
#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "renderer/vulkan_commands.hpp"
#include "sightline/shadows.hpp"

namespace sightline::bench {
namespace {

using tools::or_throw;

constexpr float near = 0.1F;
constexpr float far = 300;

float between(std::mt19937& random, float low, float high) {
    return std::uniform_real_distribution<float>(low, high)(random);
}

std::vector<MeshHandle> add_meshes(Scene& scene) {
    // The corners of this cube lie on the unit sphere.
    const float half = 1 / std::sqrt(3.0F);
    std::vector<MeshHandle> meshes;
    for (std::uint32_t mesh = 0; mesh < 256; ++mesh) {
        std::array<Level, 5> levels;
        for (std::uint32_t i = 0; i < levels.size(); ++i) {
            levels[i] = {.range = {mesh * 8192 + 4096 + i * 768, 768U >> i},
                         .error = 0.01F * static_cast<float>(1 << i)};
        }
        meshes.push_back(
            or_throw(scene.add_mesh({.bounds = Box{{-half, -half, -half}, {half, half, half}},
                                     .range = {mesh * 8192, 1536},
                                     .coarser_levels = levels})));
    }
    return meshes;
}

}  // namespace

Workload::Workload(std::uint32_t instances) : scene_(or_throw(Scene::create())) {
    const std::vector<MeshHandle> meshes = add_meshes(scene_);
    or_throw(scene_.reserve(instances));
    std::normal_distribution<float> normal;
    for (std::uint32_t id = 0; id < instances; ++id) {
        const glm::quat turn{normal(random_), normal(random_), normal(random_), normal(random_)};
        const glm::mat3 basis = glm::mat3_cast(glm::normalize(turn)) * between(random_, 1, 2);
        InstanceDesc desc{.mesh = meshes[random_() % meshes.size()], .id = id};
        std::copy_n(glm::value_ptr(basis), 9, desc.transform.basis.begin());
        for (double& coordinate : desc.transform.position) coordinate = between(random_, -far, far);
        handles_.push_back(or_throw(scene_.add(desc)));
    }
    or_throw(scene_.commit());
}

void Workload::apply(Change change) {
    if (change == Change::none) return;
    if (change == Change::one_hidden) {
        first_is_hidden_ = !first_is_hidden_;
        or_throw(scene_.set_hidden(handles_[0], first_is_hidden_));
        return or_throw(scene_.commit());
    }
    moving_.clear();
    for (std::size_t i = 0; i < handles_.size(); i += 100) {
        moving_.push_back(
            handles_[change == Change::same_hundredth_moves ? i : random_() % handles_.size()]);
    }
    move_chosen();
}

void Workload::move_all() {
    moving_ = handles_;
    move_chosen();
}

void Workload::move_chosen() {
    moves_.clear();
    for (const InstanceHandle instance : moving_) {
        moves_.push_back(or_throw(scene_.get(instance)).transform);
        for (double& coordinate : moves_.back().position) coordinate += between(random_, -1, 1);
    }
    or_throw(scene_.move(moving_, moves_));
    or_throw(scene_.commit());
}

View workload_view(VkExtent2D size, std::uint32_t steps) {
    const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
    const glm::mat4 projection = glm::perspectiveRH_ZO(glm::radians(70.0F), aspect, far, near);
    const glm::mat4 turn =
        glm::rotate(glm::mat4(1), glm::radians(0.5F * static_cast<float>(steps)), {0, 1, 0});
    View view{.viewport = {0, 0, size.width, size.height},
              .clip = {.reversed_depth = true},
              .origin = {0.25 * steps, 0, 0}};
    std::copy_n(glm::value_ptr(turn), 16, view.view.begin());
    std::copy_n(glm::value_ptr(projection), 16, view.projection.begin());
    return view;
}

void workload_views(const View& camera, Shadows shadows, std::vector<View>& views) {
    views.assign(1, camera);
    if (shadows == Shadows::none) return;
    static constexpr std::array<std::uint32_t, 1> readers{0};
    ShadowMapDesc map{.texels = 2048,
                      .clip = camera.clip,
                      .shadow = {.filter_texels = 2, .receiver_offset_texels = 1}};
    if (shadows != Shadows::cached) map.shadow.readers = readers;
    map.shadow.by_readers_depth = shadows == Shadows::by_its_depth;
    std::array<Cascade, 4> cascades;
    or_throw(
        fit_cascades(camera, {.direction = {0.3F, -0.8F, -0.4F}, .blend = 0.1F}, map, cascades));
    for (const Cascade& cascade : cascades) views.push_back(cascade.view);
    map.texels = 512;
    for (const DVec3& position :
         {DVec3{-10, 5, -20}, DVec3{30, -10, -50}, DVec3{-50, 20, -80}, DVec3{20, 0, -120}}) {
        const std::array<View, 6> faces = or_throw(fit_cube_views(SphereVolume{position, 50}, map));
        views.insert(views.end(), faces.begin(), faces.end());
    }
    for (View& view : views) view.levels_from = 0;
}

tools::Image workload_depth(const tools::VulkanDevice& device, VkExtent2D size) {
    constexpr std::size_t across = 19;
    constexpr std::size_t down = 11;
    constexpr std::size_t empty = 5;
    std::mt19937 random(2);
    std::vector<float> patches(across * down);
    for (std::size_t i = empty; i < patches.size(); ++i) {
        patches[i] = (far / between(random, 50, 110) - 1) * near / (far - near);
    }
    std::ranges::shuffle(patches, random);

    const tools::Buffer pixels(device, VkDeviceSize{size.width} * size.height * sizeof(float), 0,
                               tools::Memory::host);
    for (std::size_t y = 0; y < size.height; ++y) {
        for (std::size_t x = 0; x < size.width; ++x) {
            pixels.mapped<float>()[y * size.width + x] =
                patches[y * down / size.height * across + x * across / size.width];
        }
    }
    tools::Image image(device,
                       {.format = VK_FORMAT_D32_SFLOAT,
                        .extent = size,
                        .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                 VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT});
    tools::run_and_wait(device, [&](VkCommandBuffer commands) {
        image.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL);
        const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                                       .imageExtent = {size.width, size.height, 1}};
        vkCmdCopyBufferToImage(commands, pixels.handle(), image.handle(),
                               VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, 1, &region);
        image.transition(commands, VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL, depth_layout);
    });
    return image;
}

}  // namespace sightline::bench
