#pragma once

#include "gpu/plan/plan.hpp"
#include "gpu/shaders/layout.h"
#include "sightline/gpu.hpp"

namespace sightline::gpu {

/// The last test that a view runs in a frame.
enum class ViewWork : std::uint8_t { frustum, backed_off, rectangles, faces };

/// What the host must remember of a frame to read its report later.
struct PendingReport {
    std::uint64_t frame = 0;  ///< 0 for none.
    BufferId buffer = 0;
    std::uint32_t view_capacity = 0;
    std::uint32_t visible_words = 0;
    std::uint32_t members = 0;
    double mean_weight = 0;
    struct OfView {
        ViewWork work = ViewWork::frustum;
        std::uint32_t groups_tested = 0;
    };
    std::vector<OfView> views;
};

/// The last report that came back.
class FrameReport {
public:
    void read(const PendingReport& pending, const std::byte* buffer, bool counted);

    [[nodiscard]] GpuReport report() const { return {frame_, counters_, visible_bits_}; }

    /// What occlusion saved in a view, and what was in its frustum.
    struct Saving {
        double triangles = 0;
        double by_faces = 0;  ///< The share of the tight tests.
        std::uint32_t face_tests = 0;
        std::uint32_t in_frustum = 0;
    };
    [[nodiscard]] std::span<const Saving> savings() const { return savings_; }

private:
    std::uint64_t frame_ = 0;
    std::vector<CullCounters> counters_;
    std::vector<Saving> savings_;
    std::vector<std::uint32_t> visible_bits_;
};

}  // namespace sightline::gpu
