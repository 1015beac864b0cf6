#include "host.hpp"

#include <numeric>

#include <cube.frag.h>
#include <cube.vert.h>

namespace {

constexpr VkImageLayout colour_layout = VK_IMAGE_LAYOUT_GENERAL;
constexpr VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL;
constexpr VkRect2D whole_picture{{0, 0}, {side, side}};

std::vector<Matrix> place_cubes() {
    std::vector<Matrix> matrices{{5, 0, 0, 0, 0, 5, 0, 0, 0, 0, 5, 0, 0, 0, -15, 1}};
    for (int y = -19; y < 20; y += 2) {
        for (int x = -19; x < 20; x += 2) {
            matrices.push_back({0.5F, 0, 0, 0, 0, 0.5F, 0, 0, 0, 0, 0.5F, 0, static_cast<float>(x),
                                static_cast<float>(y), -40, 1});
        }
    }
    return matrices;
}

}  // namespace

Host::Host(Gpu& gpu)
    : model_matrices(place_cubes()),
      depth(gpu.make_image(VK_FORMAT_D32_SFLOAT,
                           VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT,
                           VK_IMAGE_ASPECT_DEPTH_BIT)),
      gpu_(gpu),
      colour_(gpu.make_image(VK_FORMAT_R32_UINT,
                             VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT,
                             VK_IMAGE_ASPECT_COLOR_BIT)) {
    const auto upload = [&](const auto& values, VkBufferUsageFlags usage) {
        return gpu.make_buffer(std::as_bytes(std::span(values)), usage);
    };
    // The bits of an index are the corner's x, y and z.
    constexpr std::array<std::uint16_t, 36> indices{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6,
                                                    0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7,
                                                    0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
    std::vector<std::uint32_t> ids(model_matrices.size());
    std::iota(ids.begin(), ids.end(), 0);
    indices_ = upload(indices, VK_BUFFER_USAGE_INDEX_BUFFER_BIT);
    all_ids_ = upload(ids, VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
    pixels_ = upload(std::vector<std::uint32_t>(std::size_t{side} * side),
                     VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    create_pipelines(upload(model_matrices, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT));

    const VkCommandBufferAllocateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = gpu.make(vkCreateCommandPool, vkDestroyCommandPool,
                                {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                 VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, gpu.family}),
        .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(gpu.device, &info, &commands));
}

void Host::create_pipelines(const Buffer& models) {
    constexpr VkDescriptorType storage = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
    const VkDescriptorSetLayoutBinding binding{0, storage, 1, VK_SHADER_STAGE_VERTEX_BIT};
    VkDescriptorSetLayout set_layout =
        gpu_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                  {VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, 1, &binding});
    const VkDescriptorPoolSize size{storage, 1};
    VkDescriptorPool pool =
        gpu_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                  {VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, 1, 1, &size});
    const VkDescriptorSetAllocateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               nullptr, pool, 1, &set_layout};
    check(vkAllocateDescriptorSets(gpu_.device, &set_info, &set_));
    const VkDescriptorBufferInfo range{models.buffer, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_,
                                     .descriptorCount = 1,
                                     .descriptorType = storage,
                                     .pBufferInfo = &range};
    vkUpdateDescriptorSets(gpu_.device, 1, &write, 0, nullptr);
    const VkPushConstantRange pushed{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Camera)};
    layout_ = gpu_.make(
        vkCreatePipelineLayout, vkDestroyPipelineLayout,
        {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &pushed});

    const auto stage = [&](VkShaderStageFlagBits kind, std::span<const std::uint32_t> code) {
        VkShaderModule shader = gpu_.make(vkCreateShaderModule, vkDestroyShaderModule,
                                          {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                           code.size_bytes(), code.data()});
        return VkPipelineShaderStageCreateInfo{
            VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind, shader, "main"};
    };
    const std::array stages{stage(VK_SHADER_STAGE_VERTEX_BIT, cube_vert),
                            stage(VK_SHADER_STAGE_FRAGMENT_BIT, cube_frag)};
    const VkVertexInputBindingDescription ids{id_binding, sizeof(std::uint32_t),
                                              VK_VERTEX_INPUT_RATE_INSTANCE};
    const VkVertexInputAttributeDescription id{0, id_binding, VK_FORMAT_R32_UINT, 0};
    const VkPipelineVertexInputStateCreateInfo input{
        VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &ids, 1, &id};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
    const VkViewport viewport{0, 0, side, side, 0, 1};
    const VkPipelineViewportStateCreateInfo viewports{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        nullptr,
        0,
        1,
        &viewport,
        1,
        &whole_picture};
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .cullMode = VK_CULL_MODE_BACK_BIT,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineDepthStencilStateCreateInfo depth_test{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = VK_TRUE,
        .depthCompareOp = VK_COMPARE_OP_LESS};
    const VkPipelineColorBlendAttachmentState opaque{.colorWriteMask = VK_COLOR_COMPONENT_R_BIT};
    VkPipelineColorBlendStateCreateInfo blend{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = 1,
        .pAttachments = &opaque};
    VkPipelineRenderingCreateInfo targets{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                          nullptr,
                                          0,
                                          1,
                                          &colour_.format,
                                          depth.format};
    VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                      .pNext = &targets,
                                      .stageCount = stages.size(),
                                      .pStages = stages.data(),
                                      .pVertexInputState = &input,
                                      .pInputAssemblyState = &assembly,
                                      .pViewportState = &viewports,
                                      .pRasterizationState = &raster,
                                      .pMultisampleState = &samples,
                                      .pDepthStencilState = &depth_test,
                                      .pColorBlendState = &blend,
                                      .layout = layout_};
    const auto create = [&](VkPipeline& pipeline) {
        check(vkCreateGraphicsPipelines(gpu_.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline));
        gpu_.own(pipeline, vkDestroyPipeline);
    };
    create(colour_pipeline_);
    info.stageCount = 1;
    targets.colorAttachmentCount = blend.attachmentCount = 0;
    create(depth_pipeline_);
}

void Host::barrier(const Image& image, VkImageLayout from, VkImageLayout to) {
    const VkImageAspectFlags aspect =
        &image == &depth ? VK_IMAGE_ASPECT_DEPTH_BIT : VK_IMAGE_ASPECT_COLOR_BIT;
    const VkImageMemoryBarrier change{VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                      nullptr,
                                      VK_ACCESS_MEMORY_WRITE_BIT,
                                      VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
                                      from,
                                      to,
                                      VK_QUEUE_FAMILY_IGNORED,
                                      VK_QUEUE_FAMILY_IGNORED,
                                      image.image,
                                      {aspect, 0, 1, 0, 1}};
    constexpr VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    vkCmdPipelineBarrier(commands, all, all, 0, 0, nullptr, 0, nullptr, 1, &change);
}

void Host::begin_frame() {
    const VkCommandBufferBeginInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands, &info));
    barrier(colour_, VK_IMAGE_LAYOUT_UNDEFINED, colour_layout);
    barrier(depth, VK_IMAGE_LAYOUT_UNDEFINED, depth_layout);
}

void Host::begin_pass(Pass pass) {
    const auto attach = [&](const Image& image, VkImageLayout layout, VkClearValue clear) {
        return VkRenderingAttachmentInfo{.sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO,
                                         .imageView = image.view,
                                         .imageLayout = layout,
                                         .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                         .clearValue = clear};
    };
    const VkRenderingAttachmentInfo colours = attach(colour_, colour_layout, {});
    const VkRenderingAttachmentInfo depths = attach(depth, depth_layout, {.depthStencil = {1}});
    const VkRenderingInfo info{.sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
                               .renderArea = whole_picture,
                               .layerCount = 1,
                               .colorAttachmentCount = pass == Pass::colour ? 1U : 0U,
                               .pColorAttachments = &colours,
                               .pDepthAttachment = &depths};
    vkCmdBeginRendering(commands, &info);
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                      pass == Pass::colour ? colour_pipeline_ : depth_pipeline_);
    vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout_, 0, 1, &set_, 0,
                            nullptr);
    vkCmdPushConstants(commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(camera), &camera);
    vkCmdBindIndexBuffer(commands, indices_.buffer, 0, VK_INDEX_TYPE_UINT16);
}

void Host::end_pass() {
    vkCmdEndRendering(commands);
    barrier(colour_, colour_layout, colour_layout);
    barrier(depth, depth_layout, depth_layout);
}

void Host::record_unculled() {
    begin_pass(Pass::colour);
    const VkDeviceSize offset = 0;
    vkCmdBindVertexBuffers(commands, id_binding, 1, &all_ids_.buffer, &offset);
    vkCmdDrawIndexed(commands, 36, static_cast<std::uint32_t>(model_matrices.size()), 0, 0, 0);
    end_pass();
}

std::vector<std::uint32_t> Host::end_frame() {
    const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
                                   .imageExtent = {side, side, 1}};
    vkCmdCopyImageToBuffer(commands, colour_.image, colour_layout, pixels_.buffer, 1, &region);
    const VkMemoryBarrier copied{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                 VK_ACCESS_TRANSFER_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &copied, 0, nullptr, 0, nullptr);
    check(vkEndCommandBuffer(commands));
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands};
    check(vkQueueSubmit(gpu_.queue, 1, &submit, VK_NULL_HANDLE));
    check(vkQueueWaitIdle(gpu_.queue));
    const auto* first = static_cast<const std::uint32_t*>(pixels_.mapped);
    return {first, first + std::size_t{side} * side};
}
