#include "own_culler.hpp"

#include <vector>

#include "placing.hpp"
#include "renderer/opengl_device.hpp"
#include "renderer/vulkan_memory.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

float wall_depth() {
    const Matrix4 projection = camera().projection;
    return (projection[14] - 10 * projection[10]) / 10;
}

class OwnVulkanCuller final : public OwnCuller {
public:
    OwnVulkanCuller(const VulkanDevice& device, const Scene& scene, const RendererOptions& options)
        : wall_(device, {.format = VK_FORMAT_D32_SFLOAT,
                         .extent = {small_lens.width, small_lens.height},
                         .usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT |
                                  VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT}),
          culler_(or_throw(
              VulkanCuller::create(device.host(1, options.max_workgroups), scene, options.gpu))),
          command_buffer_(device) {
        const VkClearDepthStencilValue value{wall_depth()};
        const VkImageSubresourceRange whole{wall_.aspect(), 0, 1, 0, 1};
        run_and_wait(device, [&](VkCommandBuffer commands) {
            constexpr VkImageLayout clearing = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
            wall_.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, clearing);
            vkCmdClearDepthStencilImage(commands, wall_.handle(), clearing, &value, 1, &whole);
            wall_.transition(commands, clearing, VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL);
        });
    }

    void early(std::span<const View> views) override {
        commands_ = command_buffer_.begin();
        view_count_ = views.size();
        or_throw(culler_.record_early(commands_, views));
    }

    std::string late(GivenDepth given) override {
        VulkanDepth depth = given == GivenDepth::missing ? VulkanDepth{} : wall_.as_depth();
        if (given == GivenDepth::unusable)
            depth.usage = VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
        const Result<void> result = culler_.record_late(commands_, std::vector(view_count_, depth));
        if (!result) return result.error().message();
        full_barrier(commands_);
        command_buffer_.submit();
        command_buffer_.wait();
        return "";
    }

    [[nodiscard]] GpuReport report() const override { return culler_.report(); }

private:
    Image wall_;
    VulkanCuller culler_;
    CommandBuffer command_buffer_;
    VkCommandBuffer commands_ = VK_NULL_HANDLE;
    std::size_t view_count_ = 0;
};

class OwnOpenGlCuller final : public OwnCuller {
public:
    /// The context must be current.
    OwnOpenGlCuller(const OpenGlDevice& device, const Scene& scene, const RendererOptions& options)
        : culler_(or_throw(
              OpenGlCuller::create(device.host(1, options.max_workgroups), scene, options.gpu))) {
        const std::vector depths(std::size_t{small_lens.width} * small_lens.height, wall_depth());
        const auto fill = [&](OpenGlTexture& texture, GLint format, GLenum components) {
            glBindTexture(GL_TEXTURE_2D, texture.get());
            glTexImage2D(GL_TEXTURE_2D, 0, format, small_lens.width, small_lens.height, 0,
                         components, GL_FLOAT, depths.data());
        };
        fill(wall_, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT);
        fill(colour_, GL_RGBA8, GL_RED);
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    }

    ~OwnOpenGlCuller() override { glClipControl(GL_LOWER_LEFT, GL_NEGATIVE_ONE_TO_ONE); }

    void early(std::span<const View> views) override {
        view_count_ = views.size();
        or_throw(culler_.record_early(views));
    }

    std::string late(GivenDepth given) override {
        OpenGlDepth depth;
        if (given != GivenDepth::missing) {
            depth.texture = (given == GivenDepth::wall ? wall_ : colour_).get();
        }
        const Result<void> result = culler_.record_late(std::vector(view_count_, depth));
        glFinish();
        return result ? "" : result.error().message();
    }

    [[nodiscard]] GpuReport report() const override { return culler_.report(); }

private:
    OpenGlCuller culler_;
    OpenGlTexture wall_;
    OpenGlTexture colour_;
    std::size_t view_count_ = 0;
};

}  // namespace

std::unique_ptr<OwnCuller> OwnCuller::create(const Device& device, Stage& stage,
                                             const RendererOptions& options) {
    stage.commit();
    if (const auto* vulkan = dynamic_cast<const VulkanDevice*>(&device)) {
        return std::make_unique<OwnVulkanCuller>(*vulkan, stage.scene(), options);
    }
    const auto& opengl = dynamic_cast<const OpenGlDevice&>(device);
    opengl.make_current();
    return std::make_unique<OwnOpenGlCuller>(opengl, stage.scene(), options);
}

}  // namespace sightline::tests
