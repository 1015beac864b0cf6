// A renderer of a block with a grid of crates behind it. Each is a cube, whose pixels are its id
// plus 1. It knows nothing of Sightline.
#pragma once

#include <array>

#include "gpu.hpp"

using Matrix = std::array<float, 16>;  // Column-major.

struct Camera {
    Matrix view{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    // 90 degrees of view, y down, and depth from 0 at a distance of 1 to 1 at infinity.
    Matrix projection{1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0};
};

enum class Pass : std::uint8_t { depth, colour };

class Host {
public:
    static constexpr std::uint32_t id_binding = 0;

    explicit Host(Gpu& gpu);

    void step_sideways() { camera.view[12] -= 1; }
    void begin_frame();
    /// Clears, and binds all that a draw needs but the ids. The depth test is LESS.
    void begin_pass(Pass pass);
    void end_pass();
    void record_unculled();
    /// Submits the frame, waits, and returns its pixels.
    std::vector<std::uint32_t> end_frame();

    std::vector<Matrix> model_matrices;
    Camera camera;
    VkCommandBuffer commands{};
    Image depth;

private:
    void create_pipelines(const Buffer& models);
    void barrier(const Image& image, VkImageLayout from, VkImageLayout to);

    Gpu& gpu_;
    Image colour_;
    Buffer indices_{}, all_ids_{}, pixels_{};
    VkDescriptorSet set_{};
    VkPipelineLayout layout_{};
    VkPipeline depth_pipeline_{}, colour_pipeline_{};
};
