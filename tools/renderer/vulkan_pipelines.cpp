#include "renderer/vulkan_pipelines.hpp"

#include <array>
#include <cmath>
#include <span>

#include "renderer/shader_inputs.hpp"

#include "depth.spv.h"
#include "glass.spv.h"
#include "hash.spv.h"
#include "id.spv.h"
#include "place.spv.h"
#include "place_clipped.spv.h"
#include "shade.spv.h"
#include "shade_multisampled.spv.h"
#include "spread_samples.spv.h"

namespace sightline::tools {
namespace {

using Code = std::span<const std::uint32_t>;

class Shader {
public:
    Shader(const VulkanDevice& device, Code code)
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

Code fragment_code(Pass pass) {
    if (pass == Pass::depth) return depth_spv;
    if (pass == Pass::hashes) return hash_spv;
    if (pass == Pass::glass) return glass_spv;
    return id_spv;
}

Code compute_code(Kernel kernel) {
    if (kernel == Kernel::shade) return shade_spv;
    if (kernel == Kernel::shade_multisampled) return shade_multisampled_spv;
    return spread_samples_spv;
}

VkPipelineVertexInputStateCreateInfo vertex_input() {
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

/// Lavapipe decides coverage from snapped vertices, but takes depth from the unsnapped plane. Just
/// outside an edge-on triangle that plane can lie metres nearer than any of its vertices, and poke
/// through a wall. Pushing depth back by its slope over one snapping step undoes that.
float extrapolation_guard(const VulkanDevice& device, const DrawState& state) {
    if (!device.is_software()) return 0;
    constexpr float rounding_allowance = 1.25F;
    const float step =
        std::ldexp(rounding_allowance, -static_cast<int>(device.limits().subPixelPrecisionBits));
    return state.reversed_depth ? -step : step;
}

VkPipelineRasterizationStateCreateInfo rasterisation(const DrawState& state, float slope_bias) {
    VkCullModeFlags cull_mode = VK_CULL_MODE_NONE;
    if (state.culled_faces == CulledFaces::back) cull_mode = VK_CULL_MODE_BACK_BIT;
    if (state.culled_faces == CulledFaces::front) cull_mode = VK_CULL_MODE_FRONT_BIT;
    return {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .depthClampEnable = state.clamps_depth,
        .cullMode = cull_mode,
        .frontFace = state.clockwise ? VK_FRONT_FACE_CLOCKWISE : VK_FRONT_FACE_COUNTER_CLOCKWISE,
        .depthBiasEnable = slope_bias != 0,
        .depthBiasSlopeFactor = slope_bias,
        .lineWidth = 1};
}

VkPipelineDepthStencilStateCreateInfo depth_test(const DrawState& state) {
    const VkCompareOp no_farther =
        state.reversed_depth ? VK_COMPARE_OP_GREATER_OR_EQUAL : VK_COMPARE_OP_LESS_OR_EQUAL;
    return {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
        .depthTestEnable = VK_TRUE,
        .depthWriteEnable = state.pass == Pass::depth || state.pass == Pass::ids,
        .depthCompareOp = state.pass == Pass::lowest_tied_ids ? VK_COMPARE_OP_EQUAL : no_farther};
}

VkPipelineColorBlendAttachmentState blending(Pass pass) {
    const VkBlendOp operation = pass == Pass::lowest_tied_ids ? VK_BLEND_OP_MIN : VK_BLEND_OP_ADD;
    return {.blendEnable = pass != Pass::ids && pass != Pass::ids_over,
            .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstColorBlendFactor = VK_BLEND_FACTOR_ONE,
            .colorBlendOp = operation,
            .srcAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
            .alphaBlendOp = operation,
            .colorWriteMask = VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT |
                              VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};
}

Owned<VkPipeline> make_graphics_pipeline(const VulkanDevice& device, const DrawState& state,
                                         VkPipelineLayout layout, VkRenderPass render_pass) {
    const bool has_colour = state.pass != Pass::depth;
    const Shader vertex(device, state.has_clip_planes ? Code(place_clipped_spv) : Code(place_spv));
    const Shader fragment(device, fragment_code(state.pass));
    const VkBool32 depth_can_break = device.is_software();  // See shaders/broken_depth.glsl.
    const VkSpecializationMapEntry constant{.size = sizeof depth_can_break};
    const VkSpecializationInfo constants{1, &constant, sizeof depth_can_break, &depth_can_break};
    const std::array stages{vertex.as(VK_SHADER_STAGE_VERTEX_BIT),
                            fragment.as(VK_SHADER_STAGE_FRAGMENT_BIT, &constants)};
    const auto input = vertex_input();
    const auto assembly = input_assembly(state.bucket);
    const auto raster = rasterisation(state, extrapolation_guard(device, state));
    const auto depth = depth_test(state);
    const auto blend = blending(state.pass);
    const VkPipelineViewportStateCreateInfo viewport{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
        .viewportCount = 1,
        .scissorCount = 1};
    const VkPipelineMultisampleStateCreateInfo multisample{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = static_cast<VkSampleCountFlagBits>(state.samples)};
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

Attachment attachment_of(Pass pass) {
    if (pass == Pass::depth) return Attachment::none;
    if (pass == Pass::hashes) return Attachment::hashes;
    return pass == Pass::glass ? Attachment::glass : Attachment::ids;
}

DrawState::DrawState(Pass drawn_pass, const View& view)
    : pass(drawn_pass),
      culled_faces(view.culled_faces),
      clockwise(front_is_clockwise(view)),
      reversed_depth(view.clip.reversed_depth),
      clamps_depth(!view.near_plane),
      has_clip_planes(!view.clip_planes.empty() || !view.near_plane),
      samples(view.samples) {}

DrawState DrawState::for_range(const BucketRange& range) const {
    DrawState state = *this;
    state.bucket = static_cast<Bucket>(range.bucket);
    state.clockwise = clockwise != range.mirrored;
    if (state.bucket != Bucket::one_sided) state.culled_faces = CulledFaces::none;
    return state;
}

VkPipeline Pipelines::graphics(const DrawState& state, Targets& targets) {
    Owned<VkPipeline>& pipeline = graphics_[state];
    if (!pipeline) {
        pipeline =
            make_graphics_pipeline(*device_, state, layout_.pipeline.get(),
                                   targets.render_pass(attachment_of(state.pass), Clear::nothing));
    }
    return pipeline.get();
}

VkPipeline Pipelines::compute(Kernel kernel) {
    Owned<VkPipeline>& owned = compute_[kernel];
    if (owned) return owned.get();

    const Shader shader(*device_, compute_code(kernel));
    const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                           .stage = shader.as(VK_SHADER_STAGE_COMPUTE_BIT),
                                           .layout = layout_.pipeline.get()};
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(vkCreateComputePipelines(device_->handle(), VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "make a compute pipeline");
    owned = device_->own(pipeline, vkDestroyPipeline);
    return pipeline;
}

}  // namespace sightline::tools
