// A renderer of cubes, whose pixels are their ids plus 1. It knows nothing of Sightline.
#pragma once

#include <array>

#include "gpu.hpp"

struct Cube {
    float x, y, z, half_side;
};

struct Camera {
    std::array<float, 16> view, projection;  // Column-major.
};

enum class Pass : std::uint8_t { depth, colour };

class Host {
public:
    Host(Gpu& gpu, std::span<const Cube> cubes);

    void begin_frame();
    /// Clears, and binds all that a draw needs but the ids, which are vertex binding 0.
    void begin_pass(const Camera& camera, Pass pass);
    void end_pass();
    void record_unculled(const Camera& camera);
    /// Submits the frame, waits, and returns its pixels.
    std::vector<std::uint32_t> end_frame();

    VkCommandBuffer commands{};
    Image depth;

private:
    void create_pipelines(const Buffer& cubes);
    void barrier(const Image& image, VkImageLayout from, VkImageLayout to);

    Gpu& gpu_;
    std::uint32_t cube_count_;
    Image colour_;
    Buffer indices_{}, all_ids_{}, pixels_{};
    VkDescriptorSet set_{};
    VkPipelineLayout layout_{};
    VkPipeline depth_pipeline_{}, colour_pipeline_{};
};
