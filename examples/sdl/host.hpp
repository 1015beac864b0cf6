// A renderer on SDL3, whose pixels are the ids of instances plus 1. It knows nothing of Sightline.
#pragma once

#include <SDL3/SDL.h>

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

using Matrix = std::array<float, 16>;  // Column-major.

struct Meshes {
    std::span<const std::array<float, 3>> positions;
    std::span<const std::uint32_t> indices;
    std::span<const Matrix> placements;  ///< By id.
};

/// Its depth is reversed, and its view matrix only turns.
struct Camera {
    Matrix view, projection;
    std::array<float, 4> eye;
};

enum class Pass : std::uint8_t { depth, colour };
enum class Material : std::uint8_t { one_sided, two_sided, lines, points };

/// It needs no display.
std::shared_ptr<SDL_GPUDevice> open_gpu();

class Host {
public:
    static constexpr std::uint32_t id_slot = 1;
    static constexpr std::uint32_t frames_in_flight = 2;
    static constexpr SDL_GPUTextureFormat depth_format = SDL_GPU_TEXTUREFORMAT_D32_FLOAT;

    Host(std::shared_ptr<SDL_GPUDevice> gpu, const Meshes& meshes, std::uint32_t picture_width,
         std::uint32_t picture_height);

    /// Waits for the frame `frames_in_flight` before this one.
    void begin_frame();
    /// Clears, and binds all that a draw needs but its pipeline and its ids.
    void begin_pass(const Camera& camera, Pass kind);
    void bind(Material material, bool mirrored);
    /// Draws one instance, with ids of the host's own.
    void draw(std::uint32_t first_index, std::uint32_t count, std::int32_t first_vertex,
              std::uint32_t id);
    void end_pass();
    void end_frame();
    /// Waits for the last frame.
    std::vector<std::uint32_t> pixels();

    const std::uint32_t width, height;
    SDL_GPUDevice* device = nullptr;
    SDL_GPUTexture* depth = nullptr;
    SDL_GPUCommandBuffer* commands = nullptr;
    SDL_GPURenderPass* pass = nullptr;

private:
    template <typename Object>
    std::shared_ptr<Object> own(Object* object, void (*release)(SDL_GPUDevice*, Object*));
    template <typename Object>
    Object* keep(Object* object, void (*release)(SDL_GPUDevice*, Object*));
    SDL_GPUBuffer* upload(std::span<const std::byte> bytes, SDL_GPUBufferUsageFlags usage);
    void create_pipelines();

    std::shared_ptr<SDL_GPUDevice> owner_;
    std::vector<std::shared_ptr<void>> objects_;
    std::array<std::shared_ptr<SDL_GPUFence>, frames_in_flight> fences_;
    std::uint64_t frame_ = 0;
    Pass kind_ = Pass::colour;
    SDL_GPUTexture* colour_ = nullptr;
    SDL_GPUBuffer *positions_{}, *indices_{}, *placements_{}, *all_ids_{};
    SDL_GPUGraphicsPipeline* pipelines_[2][4][2]{};  // By pass, material and mirroring.
};
