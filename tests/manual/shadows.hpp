#pragma once

#include "sightline/vulkan.hpp"

extern VulkanCuller culler;
extern View camera;
extern Vec3 sun_direction;
extern DVec3 lamp_position;
extern std::vector<View> views;

void begin_shadow_pass(const View& view);
