#include "common/draw_filter.hpp"

#include <algorithm>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

namespace sightline::adapter {
namespace {

/// Further sets of clip planes share the number after these.
constexpr std::size_t most_cuts = 15;

Matrix4 to_floats(const glm::dmat4& matrix) noexcept {
    const glm::mat4 floats(matrix);
    Matrix4 values;
    std::copy_n(glm::value_ptr(floats), values.size(), values.begin());
    return values;
}

bool is_affine(const Matrix& matrix) noexcept {
    return std::abs(matrix[3]) + std::abs(matrix[7]) + std::abs(matrix[11]) +
               std::abs(matrix[15] - 1) <
           1e-12;
}

}  // namespace

DrawFilter::State::State(const CpuOptions& options)
    : culler(value_or_throw(CpuCuller::create(mirror.scene(), options))) {}

std::uint8_t DrawFilter::cut_by(std::span<const Plane> planes) {
    if (planes.size() > limits::clip_planes) return most_cuts;
    const auto is_same = [](const Plane& a, const Plane& b) {
        return a.normal == b.normal && a.offset == b.offset;
    };
    std::size_t cut = 0;
    while (cut < cuts_.size() && !std::ranges::equal(cuts_[cut], planes, is_same)) ++cut;
    if (cut == cuts_.size() && cut < most_cuts) cuts_.emplace_back(planes.begin(), planes.end());
    return static_cast<std::uint8_t>(cut);
}

AdapterReport DrawFilter::cull(const Camera& camera, const std::function<void()>& list_draws) {
    draws_.clear();
    cuts_.resize(1);
    try {
        if (!state_) state_.emplace(options_);
        state_->mirror.begin_frame();
        list_draws();
        return filter(camera);
    } catch (const Error& error) {
        state_.reset();  // It may be part of the way through a frame.
        kept_.clear();
        const auto count = static_cast<std::uint32_t>(draws_.size());
        return {.offered = count, .drawn = count, .error = error};
    }
}

// The culler takes any occluder to hide anything. That holds within one run of draws that have no
// effect on each other, so the run with the most occluders is chosen. Draws after it can
// still be hidden, as far as the next that resets.
void DrawFilter::respect_order() {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t most = 0;
    for (std::size_t start = 0, occluders = 0, at = 0; at < draws_.size(); ++at) {
        if (draws_[at].effect != Effect::none) {
            start = at;
            occluders = 0;
        } else if (draws_[at].role == Role::can_hide && ++occluders > most) {
            first = start;
            end = at + 1;
            most = occluders;
        }
    }
    for (Draw& draw : std::span(draws_).first(first)) draw.role = Role::left_alone;
    bool is_cut_off = false;
    for (std::size_t at = end; at < draws_.size(); ++at) {
        is_cut_off |= draws_[at].effect == Effect::resets;
        draws_[at].limit(is_cut_off ? Role::left_alone : Role::can_be_hidden);
    }
}

// A view has one set of clip planes and one side that is culled, so it takes the commonest.
void DrawFilter::place_draws(View& view, bool is_mirrored) {
    std::array<std::size_t, most_cuts + 1> by_cut{};
    std::array<std::size_t, 3> by_winding{};
    for (const Draw& draw : draws_) {
        if (draw.role != Role::can_hide) continue;
        ++by_cut[draw.cut];
        ++by_winding[static_cast<std::size_t>(draw.discarded)];
    }
    const auto cut = std::max_element(by_cut.begin(), by_cut.end() - 1) - by_cut.begin();
    const Discarded discarded =
        by_winding[1] >= by_winding[2] ? Discarded::clockwise : Discarded::anticlockwise;
    view.clip_planes = cuts_[cut];
    view.culled_faces =
        (discarded == Discarded::clockwise) != is_mirrored ? CulledFaces::back : CulledFaces::front;
    view.flips_mirrored = false;

    placements_.clear();
    for (Draw& draw : draws_) {
        if (draw.cut != cut) draw.limit(cut == 0 ? Role::can_be_hidden : Role::left_alone);
        if (draw.discarded != Discarded::none && draw.discarded != discarded)
            draw.limit(Role::can_be_hidden);
        // A rasteriser may put a line or a point in either of two pixels.
        placements_.push_back(
            {.shape = draw.role == Role::left_alone ? nullptr : draw.shape,
             .world = draw.world,
             .flags = {.see_through = draw.role != Role::can_hide,
                       .two_sided = draw.discarded != discarded},
             .margin_pixels = draw.thin_pixels > 0 ? draw.thin_pixels / 2 + 1 : 0});
    }
}

AdapterReport DrawFilter::filter(const Camera& camera) {
    glm::dmat4 to_eye = glm::make_mat4(camera.view.data());
    const glm::dmat4 projection = glm::make_mat4(camera.projection.data());
    const glm::dvec3 eye(glm::inverse(to_eye)[3]);
    const glm::dmat4 rows = glm::transpose(projection * to_eye);
    const bool is_parallel = glm::dvec3(rows[3]) == glm::dvec3(0);
    const bool is_mirrored =
        glm::determinant(glm::dmat3(rows[0], rows[1], rows[is_parallel ? 2 : 3])) > 0;
    if (is_mirrored != (glm::determinant(rows) > 0)) {
        throw Error(ErrorCode::unsupported,
                    "the projection reverses depth, which the adapters do not follow");
    }
    to_eye[3] = {0, 0, 0, to_eye[3].w};
    View view{.view = to_floats(to_eye),
              .projection = to_floats(projection),
              .viewport = {0, 0, camera.width, camera.height},
              .clip = conventions::opengl,
              .origin = {eye.x, eye.y, eye.z},
              .samples = camera.samples};

    for (Draw& draw : draws_) {
        if (draw.shape == nullptr || !draw.shape->is_understood || !is_affine(draw.world)) {
            draw.role = Role::left_alone;
        }
    }
    respect_order();
    place_draws(view, is_mirrored);
    Mirror& mirror = state_->mirror;
    mirror.place(placements_, glm::length(eye));

    AdapterReport report{.offered = static_cast<std::uint32_t>(draws_.size())};
    for (bool is_stale = true; std::exchange(is_stale, false);) {
        value_or_throw(mirror.scene().commit());
        visible_.assign(mirror.id_count(), 0);
        for (const std::uint32_t id : value_or_throw(state_->culler.cull(view))) visible_[id] = 1;
        report.backed_off = state_->culler.counters().backed_off;
        kept_.clear();
        for (const Placement& placement : placements_) {
            kept_.push_back(placement.shape == nullptr ? 1 : visible_[placement.id]);
            if (placement.shape == nullptr || placement.flags.see_through) continue;
            is_stale |= !report.backed_off && kept_.back() != 0 &&
                        mirror.has_changed_silently(*placement.shape);
        }
    }
    report.drawn = static_cast<std::uint32_t>(std::ranges::count(kept_, 1));
    report.left_alone =
        static_cast<std::uint32_t>(std::ranges::count(draws_, Role::left_alone, &Draw::role));
    return report;
}

}  // namespace sightline::adapter
