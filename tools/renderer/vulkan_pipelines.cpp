#include "renderer/vulkan_pipelines.hpp"

#include <array>

namespace sightline::tools {
namespace {

class Module {
public:
    Module(const VulkanDevice& device, std::span<const std::uint32_t> code)
        : module_(device.create(
              vkCreateShaderModule, vkDestroyShaderModule,
              VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                       .codeSize = code.size_bytes(),
                                       .pCode = code.data()})) {}

    [[nodiscard]] VkPipelineShaderStageCreateInfo as(
        VkShaderStageFlagBits stage, const VkSpecializationInfo* constants = nullptr) const {
        return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = stage,
                .module = module_.get(),
                .pName = "main",
                .pSpecializationInfo = constants};
    }

private:
    Owned<VkShaderModule> module_;
};

VkPipelineVertexInputStateCreateInfo vertex_input(Shader vertex) {
    if (vertex == Shader::screen)
        return {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    static constexpr std::array<VkVertexInputBindingDescription, 2> bindings{
        {{position_binding, sizeof(Vec3), VK_VERTEX_INPUT_RATE_VERTEX},
         {id_binding, sizeof(std::uint32_t), VK_VERTEX_INPUT_RATE_INSTANCE}}};
    static constexpr std::array<VkVertexInputAttributeDescription, 2> attributes{
        {{0, position_binding, VK_FORMAT_R32G32B32_SFLOAT, 0},
         {1, id_binding, VK_FORMAT_R32_UINT, 0}}};
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            .vertexBindingDescriptionCount = bindings.size(),
            .pVertexBindingDescriptions = bindings.data(),
            .vertexAttributeDescriptionCount = attributes.size(),
            .pVertexAttributeDescriptions = attributes.data()};
}

VkPipelineInputAssemblyStateCreateInfo input_assembly(Bucket bucket) {
    VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    if (bucket == Bucket::lines) topology = VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    if (bucket == Bucket::points) topology = VK_PRIMITIVE_TOPOLOGY_POINT_LIST;
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
            .topology = topology};
}

VkPipelineRasterizationStateCreateInfo rasterisation(const DrawState& state) {
    VkCullModeFlags cull_mode = VK_CULL_MODE_NONE;
    if (state.culled_faces == CulledFaces::back) cull_mode = VK_CULL_MODE_BACK_BIT;
    if (state.culled_faces == CulledFaces::front) cull_mode = VK_CULL_MODE_FRONT_BIT;
    return {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = state.clamps_depth,
        .cullMode = cull_mode,
        .frontFace = state.clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = state.slope_bias != 0,
        .depthBiasSlopeFactor = state.slope_bias,
        .lineWidth = 1};
}

VkPipelineDepthStencilStateCreateInfo depth_test(const DrawState& state) {
    constexpr std::array operations{VK_COMPARE_OP_ALWAYS,        VK_COMPARE_OP_EQUAL,
                                    VK_COMPARE_OP_LESS_OR_EQUAL, VK_COMPARE_OP_GREATER_OR_EQUAL,
                                    VK_COMPARE_OP_LESS,          VK_COMPARE_OP_GREATER};
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
            .depthTestEnable = VK_TRUE,
            .depthWriteEnable = state.writes_depth,
            .depthCompareOp = operations[static_cast<std::size_t>(state.depth_test)]};
}

VkPipelineColorBlendAttachmentState blending(Blend blend) {
    const VkBlendOp operation = blend == Blend::minimum ? VK_BLEND_OP_MIN : VK_BLEND_OP_ADD;
    return {.blendEnable = blend != Blend::replace,
            .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstColorBlendFactor =
                blend == Blend::over ? VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA : VK_BLEND_FACTOR_ONE,
            .colorBlendOp = operation,
            .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .alphaBlendOp = operation,
            .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                              VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

Owned<VkPipeline> make_pipeline(const VulkanDevice& device, const DrawState& state,
                                const PassFormat& format, VkPipelineLayout layout,
                                VkRenderPass render_pass) {
    const bool has_colour = format.colour != VK_FORMAT_UNDEFINED;
    const Module vertex(device, code_of(state.vertex).spirv);
    const Module fragment(device, code_of(state.fragment).spirv);
    const VkBool32 depth_can_break = device.is_software();  // See shaders/broken_depth.glsl.
    const VkSpecializationMapEntry constant{.size = sizeof depth_can_break};
    const VkSpecializationInfo constants{1, &constant, sizeof depth_can_break, &depth_can_break};
    const std::array stages{vertex.as(VK_SHADER_STAGE_VERTEX_BIT),
                            fragment.as(VK_SHADER_STAGE_FRAGMENT_BIT, &constants)};
    const auto input = vertex_input(state.vertex);
    const auto assembly = input_assembly(state.bucket);
    const auto raster = rasterisation(state);
    const auto depth = depth_test(state);
    const auto blend = blending(state.blend);
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(format.samples)};
    const VkPipelineColorBlendStateCreateInfo colour{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
        .attachmentCount = has_colour ? 1U : 0U,
        .pAttachments = &blend};
    constexpr std::array dynamic_states{VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR};
    const VkPipelineDynamicStateCreateInfo dynamic{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
        .dynamicStateCount = dynamic_states.size(),
        .pDynamicStates = dynamic_states.data()};
    const VkGraphicsPipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
        .stageCount = has_colour || depth_can_break ? 2U : 1U,
        .pStages = stages.data(),
        .pVertexInputState = &input,
        .pInputAssemblyState = &assembly,
        .pViewportState = &viewport,
        .pRasterizationState = &raster,
        .pMultisampleState = &multisample,
        .pDepthStencilState = &depth,
        .pColorBlendState = &colour,
        .pDynamicState = &dynamic,
        .layout = layout,
        .renderPass = render_pass};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateGraphicsPipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "make a graphics pipeline");
    return device.own(pipeline, vkDestroyPipeline);
}

}  // namespace

VkPipeline Pipelines::get(const DrawState& state, const PassFormat& format,
                          VulkanTargets& targets) {
    Owned<VkPipeline>& pipeline = pipelines_[{state, format}];
    if (!pipeline) {
        pipeline = make_pipeline(*device_, state, format, layout_.pipeline.get(),
                                 targets.render_pass(format, Clear::nothing));
    }
    return pipeline.get();
}

}  // namespace sightline::tools
