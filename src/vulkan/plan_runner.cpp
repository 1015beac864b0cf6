#include "vulkan/plan_runner.hpp"

#include <algorithm>
#include <bit>

#include "sightline/shader_code.hpp"
#include "vulkan/depth_layouts.hpp"

namespace sightline::vulkan {
namespace {

constexpr VkPipelineStageFlags compute = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
constexpr VkPipelineStageFlags transfer = VK_PIPELINE_STAGE_TRANSFER_BIT;
// The host may use its depth and our lists from any stage, mesh shaders included.
constexpr VkPipelineStageFlags anywhere = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;

constexpr VkAccessFlags shader_access = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;
constexpr VkAccessFlags own_access =
    shader_access | VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
constexpr VkAccessFlags list_access = shader_access | VK_ACCESS_INDIRECT_COMMAND_READ_BIT |
                                      VK_ACCESS_VERTEX_ATTRIBUTE_READ_BIT |
                                      VK_ACCESS_TRANSFER_READ_BIT;

struct Dependency {
    VkPipelineStageFlags from;
    VkAccessFlags writes;
    VkPipelineStageFlags to;
    VkAccessFlags uses;
};

Dependency dependency_of(steps::Barrier barrier) {
    constexpr VkAccessFlags written = VK_ACCESS_SHADER_WRITE_BIT;
    switch (barrier) {
        case steps::Barrier::after_draws:
            return {anywhere, written | VK_ACCESS_TRANSFER_WRITE_BIT, compute | transfer,
                    own_access};
        case steps::Barrier::after_depth:
            return {anywhere, VK_ACCESS_MEMORY_WRITE_BIT, compute | transfer, own_access};
        case steps::Barrier::transfers:
            return {transfer, VK_ACCESS_TRANSFER_WRITE_BIT, anywhere, own_access | list_access};
        case steps::Barrier::dispatches:
            return {compute, written, compute, shader_access};
        case steps::Barrier::before_draws:
            return {compute, written, anywhere, list_access};
        case steps::Barrier::before_read_back:
            return {compute, written, anywhere | VK_PIPELINE_STAGE_HOST_BIT,
                    list_access | VK_ACCESS_HOST_READ_BIT};
        case steps::Barrier::before_shaders:
            return {compute, written, anywhere, shader_access};
    }
    return {};
}

}  // namespace

PlanRunner::PlanRunner(const Device& device)
    : device_(device),
      buffers_(device),
      sampler_(device, device.DestroySampler),
      buffer_layout_(device, device.DestroyDescriptorSetLayout),
      depth_layout_(device, device.DestroyDescriptorSetLayout),
      pipeline_layout_(device, device.DestroyPipelineLayout) {
    sampler_.create(device.CreateSampler,
                    VkSamplerCreateInfo{.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
                                        .addressModeU = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                        .addressModeV = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE},
                    "vkCreateSampler");

    const auto create_layout = [&](Owned<VkDescriptorSetLayout>& layout, VkDescriptorType type,
                                   std::uint32_t count) {
        std::array<VkDescriptorSetLayoutBinding, limits::bindings> bindings{};
        for (std::uint32_t i = 0; i < count; ++i)
            bindings[i] = {i, type, 1, VK_SHADER_STAGE_COMPUTE_BIT};
        layout.create(device.CreateDescriptorSetLayout,
                      VkDescriptorSetLayoutCreateInfo{
                          .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                          .bindingCount = count,
                          .pBindings = bindings.data()},
                      "vkCreateDescriptorSetLayout");
    };
    create_layout(buffer_layout_, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, limits::bindings);
    create_layout(depth_layout_, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1);

    const std::array set_layouts{buffer_layout_.get(), depth_layout_.get()};
    const VkPushConstantRange constants{VK_SHADER_STAGE_COMPUTE_BIT, 0,
                                        limits::push_constant_bytes};
    pipeline_layout_.create(
        device.CreatePipelineLayout,
        VkPipelineLayoutCreateInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                   .setLayoutCount = set_layouts.size(),
                                   .pSetLayouts = set_layouts.data(),
                                   .pushConstantRangeCount = 1,
                                   .pPushConstantRanges = &constants},
        "vkCreatePipelineLayout");
}

void PlanRunner::check_target(VkCommandBuffer commands) {
    if (commands == nullptr) throw Error(ErrorCode::invalid_argument, "the command buffer is null");
}

VkDescriptorSet PlanRunner::allocate_set(VkDescriptorSetLayout layout) {
    if (sets_left_ == 0) {
        // With room for all of them to be of either layout.
        constexpr std::uint32_t sets = 32;
        const std::array sizes{
            VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, sets * limits::bindings},
            VkDescriptorPoolSize{VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, sets}};
        Owned<VkDescriptorPool> pool(device_, device_.DestroyDescriptorPool);
        pool.create(
            device_.CreateDescriptorPool,
            VkDescriptorPoolCreateInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = sets,
                                       .poolSizeCount = sizes.size(),
                                       .pPoolSizes = sizes.data()},
            "vkCreateDescriptorPool");
        pools_.push_back(std::move(pool));
        sets_left_ = sets;
    }
    --sets_left_;
    const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                           .descriptorPool = pools_.back().get(),
                                           .descriptorSetCount = 1,
                                           .pSetLayouts = &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(device_.AllocateDescriptorSets(device_.handle, &info, &set), "vkAllocateDescriptorSets");
    return set;
}

void PlanRunner::start(std::span<const PlanProgram> programs) {
    frames_.resize(device_.frames_in_flight);
    programs_ = programs;
    for (std::uint32_t i = 0; i < programs.size(); ++i) {
        pipelines_.emplace_back(device_, device_.DestroyPipeline);
        if (programs[i].usual) prepare(i);
    }
}

VkPipeline PlanRunner::prepare(std::uint32_t index) {
    Owned<VkPipeline>& made = pipelines_[index];
    if (made.get() != VK_NULL_HANDLE) return made.get();

    const std::vector<std::uint32_t> code = value_or_throw(push_constant_spirv(programs_[index]));
    Owned<VkShaderModule> shader(device_, device_.DestroyShaderModule);
    shader.create(device_.CreateShaderModule,
                  VkShaderModuleCreateInfo{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                           .codeSize = std::span(code).size_bytes(),
                                           .pCode = code.data()},
                  "vkCreateShaderModule");
    const std::array<std::uint32_t, 3>& values = programs_[index].specialisation;
    constexpr std::array<VkSpecializationMapEntry, 3> entries{{{0, 0, 4}, {1, 4, 4}, {2, 8, 4}}};
    const VkSpecializationInfo variant{entries.size(), entries.data(), sizeof(values),
                                       values.data()};
    const VkComputePipelineCreateInfo info{
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                  .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                  .module = shader.get(),
                  .pName = "main",
                  .pSpecializationInfo = &variant},
        .layout = pipeline_layout_.get()};
    made.create(
        [&](VkDevice device, const auto* one, const auto* callbacks, VkPipeline* pipeline) {
            return device_.CreateComputePipelines(device, device_.pipeline_cache, 1, one, callbacks,
                                                  pipeline);
        },
        info, "vkCreateComputePipelines");
    return made.get();
}

void PlanRunner::begin_frame(std::uint64_t frame, const Range& transforms) noexcept {
    frame_ = &frames_[frame % frames_.size()];
    sets_used_ = 0;
    transforms_ = transforms;
}

// A steady frame finds each set as it needs it.
void PlanRunner::prepare_buffers(const steps::Dispatch& dispatch, std::size_t index) {
    std::vector<BufferSet>& sets = frame_->buffers;
    if (index == sets.size()) sets.push_back({allocate_set(buffer_layout_.get())});
    BufferSet& own = sets[index];
    std::array<VkDescriptorBufferInfo, limits::bindings> infos;
    std::array<VkWriteDescriptorSet, limits::bindings> writes;
    const std::uint32_t used = programs_[dispatch.program].binding_count();
    std::uint32_t count = 0;
    for (std::uint32_t slot = 0; slot < limits::bindings; ++slot) {
        // Lavapipe reads even the descriptors that no shader uses, so none may keep a dead buffer.
        const BufferId buffer = dispatch.buffers[slot < used ? slot : 0];
        const bool is_hosts = buffer == transforms_buffer;
        if (std::exchange(own.buffers[slot], buffer) == buffer && !is_hosts) continue;
        infos[count] = is_hosts ? VkDescriptorBufferInfo{transforms_.buffer, transforms_.offset,
                                                         transforms_.bytes}
                                : VkDescriptorBufferInfo{buffers_.handle(buffer), 0, VK_WHOLE_SIZE};
        writes[count] = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                         .dstSet = own.set,
                         .dstBinding = slot,
                         .descriptorCount = 1,
                         .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                         .pBufferInfo = &infos[count]};
        ++count;
    }
    if (count != 0) device_.UpdateDescriptorSets(device_.handle, count, writes.data(), 0, nullptr);
}

DepthSource PlanRunner::set_depth(std::size_t view, const VulkanDepth& depth,
                                  back_end::DepthClaims claims) {
    const auto lacks = [&](const char* need) { return back_end::depth_lacks(view, need); };
    if (depth.image == VK_NULL_HANDLE || depth.view == VK_NULL_HANDLE)
        throw lacks("an image and a view");
    if ((depth.usage & VK_IMAGE_USAGE_SAMPLED_BIT) == 0) throw lacks("VK_IMAGE_USAGE_SAMPLED_BIT");
    if (!can_hold_depth(depth.layout)) {
        throw lacks(
            "a layout that keeps its contents, and is not one for colour or for stencil alone");
    }
    if (view >= depths_.size()) depths_.resize(view + 1);
    depths_[view] = depth;
    const auto with = [&](DepthBits bits) {
        return DepthSource{bits, depth.extent.width, depth.extent.height,
                           std::bit_cast<std::uint64_t>(depth.view), std::max(claims.samples, 1U)};
    };
    switch (depth.format) {
        case VK_FORMAT_D16_UNORM:
        case VK_FORMAT_D16_UNORM_S8_UINT:
            return with(DepthBits::unorm16);
        case VK_FORMAT_X8_D24_UNORM_PACK32:
        case VK_FORMAT_D24_UNORM_S8_UINT:
            return with(DepthBits::unorm24);
        case VK_FORMAT_D32_SFLOAT:
        case VK_FORMAT_D32_SFLOAT_S8_UINT:
            return with(DepthBits::float32);
        default:
            throw lacks("a depth format");
    }
}

void PlanRunner::prepare_depth(std::uint32_t view, const VulkanDepth& depth) {
    if (view >= frame_->depths.size()) frame_->depths.resize(view + 1);
    VkDescriptorSet& set = frame_->depths[view];
    if (set == VK_NULL_HANDLE) set = allocate_set(depth_layout_.get());
    const VkDescriptorImageInfo image{sampler_.get(), depth.view,
                                      layout_for_sampling(depth.layout)};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                                     .pImageInfo = &image};
    device_.UpdateDescriptorSets(device_.handle, 1, &write, 0, nullptr);

    // Views can share an image, and it changes layout only once.
    const bool known =
        std::ranges::any_of(depth_barriers_, [&](const VkImageMemoryBarrier& barrier) {
            return barrier.image == depth.image &&
                   barrier.subresourceRange.baseMipLevel == depth.mip_level &&
                   barrier.subresourceRange.baseArrayLayer == depth.array_layer;
        });
    if (known || image.imageLayout == depth.layout) return;
    depth_barriers_.push_back(
        {.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
         .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
         .dstAccessMask = VK_ACCESS_SHADER_READ_BIT,
         .oldLayout = depth.layout,
         .newLayout = image.imageLayout,
         .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
         .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
         .image = depth.image,
         .subresourceRange = {aspects_of(depth), depth.mip_level, 1, depth.array_layer, 1}});
}

void PlanRunner::run(VkCommandBuffer commands, const Plan& plan) {
    depth_barriers_.clear();
    std::size_t next_set = sets_used_;
    for (const Step& step : plan.steps) {
        const auto* dispatch = std::get_if<steps::Dispatch>(&step);
        if (dispatch == nullptr) continue;
        prepare(dispatch->program);
        prepare_buffers(*dispatch, next_set++);
        const std::uint32_t view = dispatch->depth_view;
        if (view != steps::no_depth) prepare_depth(view, depths_[view]);
    }
    for (const Step& step : plan.steps) {
        std::visit([&](const auto& action) { this->record(commands, action); }, step);
    }
}

void PlanRunner::record(VkCommandBuffer commands, const steps::Dispatch& dispatch) {
    device_.CmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, prepare(dispatch.program));
    const bool samples = dispatch.depth_view != steps::no_depth;
    const std::array sets{frame_->buffers[sets_used_++].set,
                          samples ? frame_->depths[dispatch.depth_view] : VkDescriptorSet{}};
    device_.CmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_layout_.get(),
                                  0, samples ? 2 : 1, sets.data(), 0, nullptr);
    device_.CmdPushConstants(commands, pipeline_layout_.get(), VK_SHADER_STAGE_COMPUTE_BIT, 0,
                             limits::push_constant_bytes, dispatch.constants.data());
    const auto [x, y, z] = dispatch.workgroups;
    device_.CmdDispatch(commands, x, y, z);
}

void PlanRunner::record(VkCommandBuffer commands, const steps::Copy& copy) const {
    const VkBufferCopy region{0, copy.target_offset, copy.bytes};
    device_.CmdCopyBuffer(commands, buffers_.handle(copy.source), buffers_.handle(copy.target), 1,
                          &region);
}

void PlanRunner::record(VkCommandBuffer commands, const steps::Clear& clear) const {
    device_.CmdFillBuffer(commands, buffers_.handle(clear.buffer), 0, VK_WHOLE_SIZE, 0);
}

void PlanRunner::record(VkCommandBuffer commands, steps::Barrier barrier) {
    const bool returns_depth =
        barrier == steps::Barrier::before_draws || barrier == steps::Barrier::before_read_back;
    if (returns_depth) {
        for (VkImageMemoryBarrier& depth : depth_barriers_) {
            std::swap(depth.oldLayout, depth.newLayout);
            depth.srcAccessMask = 0;
            depth.dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT;
        }
    }
    const std::size_t images =
        returns_depth || barrier == steps::Barrier::after_depth ? depth_barriers_.size() : 0;
    Dependency dependency = dependency_of(barrier);
    if (device_.conditional_rendering &&
        (dependency.uses & VK_ACCESS_INDIRECT_COMMAND_READ_BIT) != 0) {
        dependency.uses |= VK_ACCESS_CONDITIONAL_RENDERING_READ_BIT_EXT;
    }
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, dependency.writes,
                                 dependency.uses};
    device_.CmdPipelineBarrier(commands, dependency.from, dependency.to, 0, 1, &memory, 0, nullptr,
                               static_cast<std::uint32_t>(images), depth_barriers_.data());
}

}  // namespace sightline::vulkan
