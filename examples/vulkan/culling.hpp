// All that concerns Sightline is here and in culling.cpp.
#pragma once

#include <sightline/vulkan.hpp>

#include "host.hpp"

sightline::Scene describe(std::span<const Cube> cubes);
sightline::VulkanCuller create_culler(const Gpu& gpu, const sightline::Scene& scene);
void record_culled(sightline::VulkanCuller& culler, Host& host, const Camera& camera);
