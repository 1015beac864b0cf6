#include "sightline/vulkan.hpp"

extern VulkanCuller culler;
extern std::vector<Light> lights;
void bind_storage_buffer(std::uint32_t binding, const VkDescriptorBufferInfo& buffer);
