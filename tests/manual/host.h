// What the manual's C takes for granted.
#pragma once

#include <stdio.h>
#include <vulkan/vulkan_core.h>

#include "sightline/sightline.h"

extern SlError error;
extern SlScene* scene;
extern SlView view;
extern SlVulkanCuller* culler;
extern SlVulkanDepth depth;
extern VkCommandBuffer commands;
extern uint32_t id_binding;

void check(SlStatus status);
void bind_pipeline(uint32_t bucket, bool mirrored);
