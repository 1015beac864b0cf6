#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "common/mirror.hpp"
#include "sightline/adapter_report.hpp"
#include "sightline/cpu.hpp"

namespace sightline::adapter {

/// What the culler may do with a draw, from least to most.
enum class Role : std::uint8_t { left_alone, can_be_hidden, can_hide };

/// What a draw does to the draws before and after it, from least to most.
enum class Effect : std::uint8_t {
    none,
    /// It writes depth, and lets earlier colours show. So later draws cannot hide earlier ones.
    seals,
    /// It may push depth back, or read it for more than its own colour. No draw before it can hide
    /// one after it either.
    resets,
};

/// The triangles that the rasteriser discards, by their winding on the screen with Y up.
enum class Discarded : std::uint8_t { none, clockwise, anticlockwise };

struct Draw {
    void limit(Role most) noexcept { role = std::min(role, most); }
    void cause(Effect least) noexcept { effect = std::max(effect, least); }

    Shape* shape = nullptr;
    Role role = Role::can_hide;
    Effect effect = Effect::none;
    Discarded discarded = Discarded::none;
    std::uint8_t cut = 0;   ///< From `DrawFilter::cut_by`, or 0 for no clip planes.
    float thin_pixels = 0;  ///< The width of its lines and points, if it has any.
    Matrix world{};
};

/// With OpenGL's conventions.
struct Camera {
    Matrix view{};
    Matrix projection{};
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::uint32_t samples = 0;  ///< 0 if unknown.
};

/// Says which of a host's draws for one view can be left out. The host must test depth with LESS
/// or LEQUAL, and draw what is kept in its own order.
class DrawFilter {
public:
    explicit DrawFilter(const CpuOptions& options) : options_(options) {}

    /// `list_draws` calls `shape_of`, `cut_by` and `add`, in the order of drawing. After an error,
    /// which the report holds, every draw is kept.
    AdapterReport cull(const Camera& camera, const std::function<void()>& list_draws);

    template <typename Make>
    Shape& shape_of(const void* geometry, const Make& make) {
        return state_->mirror.shape_of(geometry, make);
    }

    /// Names a set of clip planes in the world, for this frame.
    std::uint8_t cut_by(std::span<const Plane> planes);

    void add(const Draw& draw) { draws_.push_back(draw); }

    /// Draws are counted from 0.
    [[nodiscard]] bool keeps(std::size_t draw) const noexcept {
        return draw >= kept_.size() || kept_[draw] != 0;
    }

private:
    struct State {
        explicit State(const CpuOptions& options);
        Mirror mirror;
        CpuCuller culler;
    };

    void respect_order();
    void place_draws(View& view, bool is_mirrored);
    AdapterReport filter(const Camera& camera);

    CpuOptions options_;
    std::optional<State> state_;
    std::vector<Draw> draws_;
    std::vector<std::vector<Plane>> cuts_;
    std::vector<Placement> placements_;
    std::vector<std::uint8_t> visible_;  ///< By id.
    std::vector<std::uint8_t> kept_;     ///< By draw.
};

}  // namespace sightline::adapter
