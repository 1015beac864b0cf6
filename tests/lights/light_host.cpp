#include "light_host.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <optional>

#include <look_up.spv.h>
#include <look_up_text.hpp>

#include "renderer/opengl_device.hpp"
#include "renderer/vulkan_memory.hpp"
#include "support/compute_pass.hpp"

namespace sightline::tests {
namespace {

using tools::or_throw;

template <typename Culler, typename Device, typename Buffer>
class HostOf : public LightHost {
public:
    [[nodiscard]] LightReport report() const final { return culler_.light_report(); }

protected:
    HostOf(const Device& device, const Scene& scene, const LightHostDesc& desc)
        : device_(device), culler_([&] {
              auto host = device.host(frames_in_flight);
              host.max_workgroups = desc.max_workgroups;
              return or_throw(Culler::create(
                  host, scene,
                  {.tight_tests = false, .back_off = false, .counters = desc.counters}));
          }()) {}

    Result<void> remember(std::uint32_t view, const Result<Buffer>& grid) {
        if (!grid) return grid.error();
        grids_[view] = *grid;
        return {};
    }

    const Device& device_;
    Culler culler_;
    std::map<std::uint32_t, Buffer> grids_;
};

class VulkanLights final
    : public HostOf<VulkanCuller, tools::VulkanDevice, VkDescriptorBufferInfo> {
public:
    VulkanLights(const tools::VulkanDevice& device, const Scene& scene, const LightHostDesc& desc)
        : HostOf(device, scene, desc),
          depth_(device, {.format = VK_FORMAT_D32_SFLOAT,
                          .extent = {depth_width, depth_height},
                          .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                                   VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}),
          pixels_(device, sizeof(float) * depth_width * depth_height, 0, tools::Memory::host),
          look_up_(device, look_up_spv, 2),
          recording_(std::in_place, device),
          commands_(recording_->begin()) {}

    void early(std::span<const View> views) override {
        flush();
        or_throw(culler_.record_early(commands_, views));
    }

    void late(std::span<const float> depths) override {
        std::ranges::copy(depths, pixels_.mapped<float>().begin());
        constexpr VkImageLayout layout = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        depth_.transition(commands_, VK_IMAGE_LAYOUT_UNDEFINED, layout);
        const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                                       .imageExtent = {depth_width, depth_height, 1}};
        vkCmdCopyBufferToImage(commands_, pixels_.handle(), depth_.handle(), layout, 1, &region);
        or_throw(culler_.record_late(commands_, depth_.as_depth(layout)));
    }

    Result<void> build(const LightGridDesc& grid, std::uint32_t view) override {
        return remember(view, culler_.record_lights(commands_, view, grid));
    }

    void discard() override {
        commands_ = recording_.emplace(device_).begin();
        culler_.discard_frame();
    }

private:
    void flush() {
        recording_->submit();
        commands_ = recording_->begin();
    }

    void run(std::uint32_t view, std::span<std::uint32_t> words, std::uint32_t groups) override {
        const tools::Buffer buffer(device_, words.size_bytes(), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT,
                                   tools::Memory::host);
        std::ranges::copy(words, buffer.mapped<std::uint32_t>().begin());
        look_up_.bind(0, grids_.at(view).buffer);
        look_up_.bind(1, buffer.handle());
        look_up_.record(commands_, groups);
        tools::buffer_barrier(commands_, buffer,
                              {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT},
                              tools::host_read);
        flush();
        std::ranges::copy(buffer.mapped<std::uint32_t>().first(words.size()), words.begin());
    }

    tools::Image depth_;
    tools::Buffer pixels_;
    ComputePass look_up_;
    std::optional<tools::CommandBuffer> recording_;
    VkCommandBuffer commands_;
};

class OpenGlLights final : public HostOf<OpenGlCuller, tools::OpenGlDevice, std::uint32_t> {
public:
    OpenGlLights(const tools::OpenGlDevice& device, const Scene& scene, const LightHostDesc& desc)
        : HostOf(device, scene, desc),
          look_up_(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &look_up_text)) {
        glBindTexture(GL_TEXTURE_2D, depth_.get());
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT32F, depth_width, depth_height);
    }
    ~OpenGlLights() override { glDeleteProgram(look_up_); }

    void early(std::span<const View> views) override {
        const bool from_zero = views[0].clip.depth_range == DepthRange::zero_to_one;
        glClipControl(GL_LOWER_LEFT, from_zero ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
        or_throw(culler_.record_early(views));
    }

    void late(std::span<const float> depths) override {
        glTextureSubImage2D(depth_.get(), 0, 0, 0, depth_width, depth_height, GL_DEPTH_COMPONENT,
                            GL_FLOAT, depths.data());
        or_throw(culler_.record_late(OpenGlDepth{.texture = depth_.get()}));
    }

    Result<void> build(const LightGridDesc& grid, std::uint32_t view) override {
        return remember(view, culler_.record_lights(view, grid));
    }

    void discard() override { culler_.discard_frame(); }

private:
    void run(std::uint32_t view, std::span<std::uint32_t> words, std::uint32_t groups) override {
        const auto bytes = static_cast<GLsizeiptr>(words.size_bytes());
        tools::OpenGlBuffer buffer;
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, grids_.at(view));
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 1, buffer.get());
        glBufferStorage(GL_SHADER_STORAGE_BUFFER, bytes, words.data(),
                        GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT);
        glUseProgram(look_up_);
        glDispatchCompute(groups, 1, 1);
        glUseProgram(0);
        glMemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, bytes, words.data());
        tools::check_opengl("look lights up");
    }

    GLuint look_up_;
    tools::OpenGlTexture depth_;
};

}  // namespace

std::unique_ptr<LightHost> LightHost::create(const tools::Device& device, const Scene& scene,
                                             const LightHostDesc& desc) {
#ifdef SIGHTLINE_TEST_SDL
    if (auto host = make_sdl_light_host(device, scene, desc)) return host;
#endif
    if (const auto* vulkan = dynamic_cast<const tools::VulkanDevice*>(&device)) {
        return std::make_unique<VulkanLights>(*vulkan, scene, desc);
    }
    return std::make_unique<OpenGlLights>(dynamic_cast<const tools::OpenGlDevice&>(device), scene,
                                          desc);
}

std::vector<Found> LightHost::look_up(std::span<const Vec3> points, std::uint32_t most,
                                      std::uint32_t view) {
    const std::uint32_t stride = most + 3;
    const auto count = static_cast<std::uint32_t>(points.size());
    std::vector<std::uint32_t> words{count, stride};
    words.resize(2 + points.size() * stride);
    for (std::size_t i = 0; i < count; ++i) {
        std::memcpy(&words[2 + i * stride], points[i].data(), sizeof(Vec3));
    }
    run(view, words, count / 64 + 1);

    std::vector<Found> found;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint32_t* answer = &words[2 + i * stride];
        if (answer[1] > most) throw std::length_error("a point has too many lights");
        found.push_back({answer[0], Ids(answer + 2, answer + 2 + answer[1])});
    }
    return found;
}

}  // namespace sightline::tests
