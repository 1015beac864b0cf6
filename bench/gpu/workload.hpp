#pragma once

#include <random>
#include <vector>

#include "renderer/vulkan_memory.hpp"

// The synthetic workload that docs/performance.md describes.
namespace sightline::bench {

inline constexpr VkImageLayout depth_layout = VK_IMAGE_LAYOUT_DEPTH_STENCIL_READ_ONLY_OPTIMAL;

/// What happens to the scene in a frame. A move is by up to a unit along each axis.
enum class Change : std::uint8_t { none, one_hidden, same_hundredth_moves, any_hundredth_moves };

class Workload {
public:
    explicit Workload(std::uint32_t instances);

    /// Also commits.
    void apply(Change change);

    /// Moves every instance, and commits.
    void move_all();

    [[nodiscard]] Scene& scene() { return scene_; }

private:
    void move_chosen();

    Scene scene_;
    std::mt19937 random_{1};
    std::vector<InstanceHandle> handles_;
    std::vector<InstanceHandle> moving_;
    std::vector<Transform> moves_;
    bool first_is_hidden_ = false;
};

/// Each step turns the camera by half a degree and moves it by a quarter of a unit.
View workload_view(VkExtent2D size, std::uint32_t steps);

enum class Shadows : std::uint8_t { none, for_the_camera, by_its_depth, cached };

/// The camera, and with shadows 4 cascades over all that it sees and 4 point lights before it.
void workload_views(const View& camera, Shadows shadows, std::vector<View>& views);

tools::Image workload_depth(const tools::VulkanDevice& device, VkExtent2D size);

}  // namespace sightline::bench
