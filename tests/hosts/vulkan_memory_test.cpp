// Memory that the host supplies, and buffers that it uses in its own ways.

#include <cstdlib>
#include <set>

#include "vulkan_guest.hpp"

#if __has_include(<vk_mem_alloc.h>)
#include "vma_allocator.hpp"
#endif

namespace sightline::tests {
namespace {

using testing::HasSubstr;

/// Gives out pieces of one mapped block, and never reuses them.
struct Arena {
    static constexpr VkDeviceSize bytes = 32 << 20;

    explicit Arena(const VulkanHost& host) : device(host.device) {
        constexpr VkMemoryPropertyFlags mappable =
            VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
        VkPhysicalDeviceMemoryProperties properties{};
        vkGetPhysicalDeviceMemoryProperties(host.physical_device, &properties);
        VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, bytes};
        while ((properties.memoryTypes[info.memoryTypeIndex].propertyFlags & mappable) != mappable)
            ++info.memoryTypeIndex;
        tools::check(vkAllocateMemory(device, &info, nullptr, &block), "allocate a block");
        tools::check(vkMapMemory(device, block, 0, bytes, 0, &start), "map a block");
    }
    Arena(const Arena&) = delete;
    Arena& operator=(const Arena&) = delete;
    ~Arena() { vkFreeMemory(device, block, nullptr); }

    VkResult allocate(VkBuffer buffer, void** allocation, void** mapped) {
        if (given == most) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
        ++given;
        VkMemoryRequirements needs{};
        vkGetBufferMemoryRequirements(device, buffer, &needs);
        const VkDeviceSize offset =
            (used + needs.alignment - 1) / needs.alignment * needs.alignment;
        used = offset + needs.size;
        *allocation = static_cast<std::byte*>(start) + offset;
        if (maps) *mapped = *allocation;
        live.insert(*allocation);
        return vkBindBufferMemory(device, buffer, block, offset);
    }

    VulkanAllocator allocator() {
        return {[](void* user, VkBuffer buffer, VkMemoryPropertyFlags, VkMemoryPropertyFlags,
                   void** allocation, void** mapped) {
                    return static_cast<Arena*>(user)->allocate(buffer, allocation, mapped);
                },
                [](void* user, void* allocation) {
                    EXPECT_EQ(static_cast<Arena*>(user)->live.erase(allocation), 1U);
                },
                this};
    }

    VkDevice device;
    VkDeviceMemory block = VK_NULL_HANDLE;
    void* start = nullptr;
    VkDeviceSize used = 0;
    std::set<void*> live;
    std::uint32_t given = 0;
    std::uint32_t most = ~0U;
    bool maps = true;
};

class HostsMemory : public VulkanGuest {
protected:
    VulkanDepth plain_depth() {
        return make_depth(VK_FORMAT_D32_SFLOAT, 0, VK_IMAGE_LAYOUT_GENERAL);
    }

    /// The error of a whole frame, which is discarded after one.
    std::optional<Error> failure_of_frame(VulkanCuller& culler, const VulkanDepth& depth) {
        std::optional<Error> failure;
        run([&](VkCommandBuffer commands) {
            Result<void> done = culler.record_early(commands, view);
            draw_wall(commands, depth, 0.5F);
            if (done) done = culler.record_late(commands, depth);
            if (!done) failure = done.error();
        });
        if (failure) culler.discard_frame();
        return failure;
    }
};

TEST_F(HostsMemory, DiscardingARefusedFrameDoesNotReuseTheBuffersOfTheOneInFlight) {
    open(false);
    const VulkanDepth depth = plain_depth();
    VulkanCuller culler = or_throw(VulkanCuller::create(host, scene, options));
    for (int frame = 0; frame < 5; ++frame) {
        ASSERT_FALSE(failure_of_frame(culler, depth));
        ASSERT_FALSE(culler.record_early(VK_NULL_HANDLE, view));
        culler.discard_frame();
    }
    EXPECT_EQ(culler.report().frame, 5 - host.frames_in_flight);
}

TEST_F(HostsMemory, EveryBufferComesFromItAndGoesBackEvenAfterItRanOut) {
    open(false);
    Arena arena(host);
    host.allocator = arena.allocator();
    const VulkanDepth depth = plain_depth();
    {
        VulkanCuller culler = or_throw(VulkanCuller::create(host, scene, options));
        arena.most = arena.given + 2;
        const std::optional<Error> failure = failure_of_frame(culler, depth);
        ASSERT_TRUE(failure);
        EXPECT_EQ(failure->code(), ErrorCode::out_of_memory);
        EXPECT_THAT(failure->message(), HasSubstr("VulkanAllocator"));

        arena.most = ~0U;
        EXPECT_EQ(drawn_with(culler, depth, 0.5F), 1U);
        EXPECT_GE(arena.used, culler.device_bytes());
        const std::uint32_t given = arena.given;
        EXPECT_EQ(drawn_with(culler, depth, 1), 2U);
        EXPECT_EQ(arena.given, given) << "a steady frame allocates nothing";
    }
    EXPECT_THAT(arena.live, testing::IsEmpty());
}

TEST_F(HostsMemory, HalfAnAllocatorOrMemoryThatIsNotMappedIsRefused) {
    open(false);
    Arena arena(host);
    host.allocator = {.allocate = arena.allocator().allocate};
    const Result<VulkanCuller> half = VulkanCuller::create(host, scene, options);
    ASSERT_FALSE(half);
    EXPECT_THAT(half.error().message(), HasSubstr("both allocate and release"));

    host.allocator = arena.allocator();
    {
        VulkanCuller culler = or_throw(VulkanCuller::create(host, scene, options));
        arena.maps = false;
        const std::optional<Error> failure = failure_of_frame(culler, plain_depth());
        ASSERT_TRUE(failure);
        EXPECT_THAT(failure->message(), HasSubstr("must set mapped"));
    }
    EXPECT_THAT(arena.live, testing::IsEmpty());
}

TEST_F(HostsMemory, ItCanComeFromVma) {
#if __has_include(<vk_mem_alloc.h>)
    open(false);
    const VmaAllocatorCreateInfo info{
        .physicalDevice = host.physical_device, .device = host.device, .instance = host.instance};
    VmaAllocator vma = nullptr;
    tools::check(vmaCreateAllocator(&info, &vma), "make an allocator");
    const auto allocated = [&] {
        VmaTotalStatistics statistics{};
        vmaCalculateStatistics(vma, &statistics);
        return statistics.total.statistics.allocationBytes;
    };
    host.allocator = through(vma);
    {
        VulkanCuller culler = or_throw(VulkanCuller::create(host, scene, options));
        EXPECT_EQ(drawn_with(culler, plain_depth(), 0.5F), 1U);
        EXPECT_EQ(allocated(), culler.device_bytes());
    }
    EXPECT_EQ(allocated(), 0U);
    vmaDestroyAllocator(vma);
#else
    ASSERT_EQ(std::getenv("CI"), nullptr) << "CI needs vk_mem_alloc.h";
    GTEST_SKIP() << "needs vk_mem_alloc.h, which ./test.sh gets with micromamba";
#endif
}

TEST_F(HostsMemory, TheCountsCanBeThePredicatesOfConditionalRendering) {
    open(true);
    if (IsSkipped()) return;
    const auto begin = reinterpret_cast<PFN_vkCmdBeginConditionalRenderingEXT>(
        vkGetDeviceProcAddr(host.device, "vkCmdBeginConditionalRenderingEXT"));
    const auto end = reinterpret_cast<PFN_vkCmdEndConditionalRenderingEXT>(
        vkGetDeviceProcAddr(host.device, "vkCmdEndConditionalRenderingEXT"));
    VulkanCuller culler = or_throw(VulkanCuller::create(host, scene, options));
    EXPECT_EQ(drawn_with(culler, plain_depth(), 0.5F), 1U);
    run([&](VkCommandBuffer commands) {
        const VkConditionalRenderingBeginInfoEXT condition{
            VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT, nullptr,
            culler.buffers().counts};
        begin(commands, &condition);
        end(commands);
    });
}

}  // namespace
}  // namespace sightline::tests
