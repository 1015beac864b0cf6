#include "vulkan_host.hpp"

#include <draw.frag.h>
#include <draw.vert.h>

namespace sightline::bench {
namespace {

constexpr std::uint32_t camera_stride = 256;
constexpr VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
constexpr VkImageLayout colour_layout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;

}  // namespace

VulkanTwin::VulkanTwin(const tools::VulkanDevice& device, const Meshes& meshes, VkExtent2D extent)
    : device_(device),
      depth_(device, {VK_FORMAT_D32_SFLOAT, extent,
                      VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT}),
      colour_(device, {VK_FORMAT_R32_UINT, extent,
                       VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT}),
      positions_(device, std::as_bytes(meshes.positions), VK_BUFFER_USAGE_VERTEX_BUFFER_BIT),
      indices_(device, std::as_bytes(meshes.indices), VK_BUFFER_USAGE_INDEX_BUFFER_BIT),
      placements_(device, std::as_bytes(meshes.placements), VK_BUFFER_USAGE_STORAGE_BUFFER_BIT),
      cameras_(device, VkDeviceSize{camera_stride} * Host::frames_in_flight,
               VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT, tools::Memory::device) {
    create_sets();
    for (std::uint32_t colours = 0; colours < targets_.size(); ++colours) {
        create_pass(targets_[colours], colours);
        create_pipelines(targets_[colours], colours);
    }
    while (frames_.size() < Host::frames_in_flight) frames_.emplace_back(device);
}

void VulkanTwin::create_sets() {
    const std::array<VkDescriptorPoolSize, 2> kinds{
        {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1}, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1}}};
    const std::array<VkDescriptorBufferInfo, 2> ranges{
        {{placements_.handle(), 0, VK_WHOLE_SIZE}, {cameras_.handle(), 0, sizeof(Camera)}}};
    pool_ = device_.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                           VkDescriptorPoolCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                                      nullptr, 0, 2, 2, kinds.data()});
    std::array<VkDescriptorSetLayout, 2> layouts{};
    for (std::size_t set = 0; set < sets_.size(); ++set) {
        const VkDescriptorSetLayoutBinding binding{0, kinds[set].type, 1,
                                                   VK_SHADER_STAGE_VERTEX_BIT};
        set_layouts_[set] = device_.create(
            vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
            VkDescriptorSetLayoutCreateInfo{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            nullptr, 0, 1, &binding});
        layouts[set] = set_layouts_[set].get();
        const VkDescriptorSetAllocateInfo wanted{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 nullptr, pool_.get(), 1, &layouts[set]};
        tools::check(vkAllocateDescriptorSets(device_.handle(), &wanted, &sets_[set]),
                     "allocate descriptors");
        const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                         .dstSet = sets_[set],
                                         .descriptorCount = 1,
                                         .descriptorType = kinds[set].type,
                                         .pBufferInfo = &ranges[set]};
        vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
    }
    layout_ =
        device_.create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                       VkPipelineLayoutCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                                  nullptr, 0, 2, layouts.data()});
}

void VulkanTwin::create_pass(Target& target, std::uint32_t colours) {
    const auto cleared = [](const tools::Image& image, VkImageLayout layout) {
        return VkAttachmentDescription{.format = image.desc().format,
                                       .samples = VK_SAMPLE_COUNT_1_BIT,
                                       .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                       .stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE,
                                       .stencilStoreOp = VK_ATTACHMENT_STORE_OP_DONT_CARE,
                                       .finalLayout = layout};
    };
    const std::array attachments{cleared(depth_, depth_layout), cleared(colour_, colour_layout)};
    const VkAttachmentReference depth{0, depth_layout}, colour{1, colour_layout};
    const VkSubpassDescription subpass{.colorAttachmentCount = colours,
                                       .pColorAttachments = &colour,
                                       .pDepthStencilAttachment = &depth};
    constexpr VkPipelineStageFlags stages = VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |
                                            VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT |
                                            VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    constexpr VkAccessFlags writes =
        VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT | VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
    const VkSubpassDependency after_last_pass{VK_SUBPASS_EXTERNAL,
                                              0,
                                              stages,
                                              stages,
                                              writes,
                                              writes | VK_ACCESS_DEPTH_STENCIL_ATTACHMENT_READ_BIT};
    target.pass = device_.create(
        vkCreateRenderPass, vkDestroyRenderPass,
        VkRenderPassCreateInfo{VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1 + colours,
                               attachments.data(), 1, &subpass, 1, &after_last_pass});
    const std::array views{depth_.view(), colour_.view()};
    const auto [width, height] = depth_.desc().extent;
    target.framebuffer = device_.create(
        vkCreateFramebuffer, vkDestroyFramebuffer,
        VkFramebufferCreateInfo{VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0,
                                target.pass.get(), 1 + colours, views.data(), width, height, 1});
}

void VulkanTwin::create_pipelines(Target& target, std::uint32_t colours) {
    std::vector<tools::Owned<VkShaderModule>> shaders;
    const auto stage = [&](VkShaderStageFlagBits kind, std::span<const std::uint32_t> code) {
        shaders.push_back(
            device_.create(vkCreateShaderModule, vkDestroyShaderModule,
                           VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                                    nullptr, 0, code.size_bytes(), code.data()}));
        return VkPipelineShaderStageCreateInfo{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                               nullptr,
                                               0,
                                               kind,
                                               shaders.back().get(),
                                               "main"};
    };
    const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, draw_vert),
                            stage(VK_SHADER_STAGE_FRAGMENT_BIT, draw_frag)};
    const VkVertexInputBindingDescription buffers[] = {
        {0, 12, VK_VERTEX_INPUT_RATE_VERTEX}, {Host::id_slot, 4, VK_VERTEX_INPUT_RATE_INSTANCE}};
    const VkVertexInputAttributeDescription attributes[] = {
        {0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0}, {1, Host::id_slot, VK_FORMAT_R32_UINT, 0}};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
        nullptr,
        0,
        2,
        buffers,
        2,
        attributes};
    VkPipelineInputAssemblyStateCreateInfo assembly{
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO};
    // Upside down, as SDL's is.
    const VkRect2D whole{{}, depth_.desc().extent};
    const auto height = static_cast<float>(whole.extent.height);
    const VkViewport viewport{0, height, static_cast<float>(whole.extent.width), -height, 0, 1};
    const VkPipelineViewportStateCreateInfo viewports{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .pViewports = &viewport,
        .scissorCount = 1,
        .pScissors = &whole};
    VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr, 0,
        VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth_test{
        VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        nullptr,
        0,
        VK_TRUE,
        VK_TRUE,
        VK_COMPARE_OP_GREATER};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = colours,
        .pAttachments = &opaque};
    const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            nullptr,
                                            0,
                                            1 + colours,
                                            stages.data(),
                                            &input,
                                            &assembly,
                                            nullptr,
                                            &viewports,
                                            &raster,
                                            &samples,
                                            &depth_test,
                                            &blend,
                                            nullptr,
                                            layout_.get(),
                                            target.pass.get()};

    constexpr std::array primitives{
        VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        VK_PRIMITIVE_TOPOLOGY_LINE_LIST, VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    for (std::size_t material = 0; material < primitives.size(); ++material) {
        for (const bool mirrored : {false, true}) {
            assembly.topology = primitives[material];
            raster.cullMode = material == 0 ? VK_CULL_MODE_BACK_BIT : VK_CULL_MODE_NONE;
            raster.frontFace = mirrored ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE;
            VkPipeline pipeline = VK_NULL_HANDLE;
            tools::check(vkCreateGraphicsPipelines(device_.handle(), VK_NULL_HANDLE, 1, &info,
                                                   nullptr, &pipeline),
                         "create a pipeline");
            target.pipelines[material][mirrored ? 1 : 0] = device_.own(pipeline, vkDestroyPipeline);
        }
    }
}

void VulkanTwin::begin_frame() {
    commands = frames_[slot_].begin();
}

void VulkanTwin::begin_pass(const Camera& camera, Pass kind) {
    kind_ = kind;
    const std::uint32_t camera_offset = slot_ * camera_stride;
    if (kind == Pass::depth) {
        vkCmdUpdateBuffer(commands, cameras_.handle(), camera_offset, sizeof(camera), &camera);
        tools::buffer_barrier(commands, cameras_, tools::transfer_write,
                              {VK_PIPELINE_STAGE_VERTEX_SHADER_BIT, VK_ACCESS_UNIFORM_READ_BIT});
    }
    const Target& target = targets_[static_cast<std::size_t>(kind)];
    const std::array<VkClearValue, 2> zeros{};
    const VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     nullptr,
                                     target.pass.get(),
                                     target.framebuffer.get(),
                                     {{}, depth_.desc().extent},
                                     2,
                                     zeros.data()};
    vkCmdBeginRenderPass(commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_.get(), 0, 2,
                            sets_.data(), 1, &camera_offset);
    positions_.bind_as_vertices(commands, 0);
    vkCmdBindIndexBuffer(commands, indices_.handle(), 0, VK_INDEX_TYPE_UINT32);
}

void VulkanTwin::bind(Material material, bool mirrored) {
    const Target& target = targets_[static_cast<std::size_t>(kind_)];
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      target.pipelines[static_cast<int>(material)][mirrored ? 1 : 0].get());
}

void VulkanTwin::end_frame() {
    frames_[slot_].submit();
    slot_ = (slot_ + 1) % Host::frames_in_flight;
}

std::vector<std::uint32_t> VulkanTwin::pixels() {
    const std::uint32_t width = colour_.desc().extent.width;
    const std::uint32_t height = colour_.desc().extent.height;
    const tools::Buffer copy(device_, VkDeviceSize{width} * height * 4, 0, tools::Memory::host);
    tools::run_and_wait(device_, [&](VkCommandBuffer own) {
        colour_.transition(own, colour_layout, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL);
        const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                       .imageExtent = {width, height, 1}};
        vkCmdCopyImageToBuffer(own, colour_.handle(), VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
                               copy.handle(), 1, &region);
    });
    const auto ids = copy.mapped<std::uint32_t>().first(std::size_t{width} * height);
    return {ids.begin(), ids.end()};
}

}  // namespace sightline::bench
