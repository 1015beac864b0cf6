// A software renderer of squares that face the eye. It knows nothing of Sightline.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

using Matrix = std::array<float, 16>;  // Column-major.

struct Picture {
    std::vector<std::uint32_t> pixels;  // The id of what each shows, plus 1.
    std::vector<float> depths;
};

/// A wall, with a row of posters behind it.
struct Host {
    static constexpr std::uint32_t size = 256;  // Of the picture.
    static constexpr std::array<float, 12> positions{-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static constexpr std::array<std::uint32_t, 6> indices{0, 1, 2, 0, 2, 3};

    // The eye is at zero and looks along -z. It has 90 degrees of view, and depth from 0 at a
    // distance of 1 to 1 at infinity.
    static constexpr Matrix view_matrix{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    static constexpr Matrix projection{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0};

    std::vector<Matrix> model_matrices{{5, 0, 0, 0, 0, 5, 0, 0, 0, 0, 1, 0, 1, 0, -10, 1}};

    Host() {
        for (int x = -20; x < 20; ++x) {
            model_matrices.push_back(
                {0.4F, 0, 0, 0, 0, 0.4F, 0, 0, 0, 0, 1, 0, static_cast<float>(x), 2, -45, 1});
        }
    }

    [[nodiscard]] Picture draw(std::span<const std::uint32_t> ids) const {
        constexpr std::size_t area = std::size_t{size} * size;
        Picture picture{std::vector<std::uint32_t>(area), std::vector<float>(area, 1)};
        for (const std::uint32_t id : ids) {
            const Matrix& matrix = model_matrices[id];
            const float distance = -matrix[14];
            const float depth = 1 - 1 / distance;
            const auto covers = [&](std::size_t pixel, float centre) {
                const float ray = (2 * static_cast<float>(pixel) + 1) / size - 1;
                return std::abs(ray * distance - centre) <= matrix[0];
            };
            for (std::size_t i = 0; i < area; ++i) {
                if (depth >= picture.depths[i]) continue;
                if (!covers(i % size, matrix[12]) || !covers(i / size, matrix[13])) continue;
                picture.pixels[i] = id + 1;
                picture.depths[i] = depth;
            }
        }
        return picture;
    }

    [[nodiscard]] Picture draw_all() const {
        std::vector<std::uint32_t> ids(model_matrices.size());
        std::iota(ids.begin(), ids.end(), 0);
        return draw(ids);
    }
};
