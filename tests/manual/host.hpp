// What the manual's C++ takes for granted. A page's own prelude may add to these or hide them.
#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <cstdio>
#include <span>
#include <vector>

#include "sightline/scene.hpp"
#include "sightline/view.hpp"

using namespace sightline;

extern Scene scene;
extern View view;
extern Matrix4 view_matrix, projection, view_projection;
extern std::vector<float> positions;
extern std::vector<std::uint32_t> indices;

void draw(std::uint32_t id);
void report(const char* message);

extern VkInstance instance;
extern VkPhysicalDevice gpu;
extern VkDevice device;
extern VkCommandBuffer commands;
extern VkImage depth;
extern VkImageView depth_view;
extern VkFormat depth_format;
extern VkExtent2D extent;
extern VkImageUsageFlags depth_usage;
extern std::uint32_t id_binding;

enum DepthLoad : std::uint8_t { clear_depth, keep_depth };
void begin_pass(DepthLoad load);
void end_pass();
void bind_pipeline(std::uint32_t bucket, bool mirrored);
