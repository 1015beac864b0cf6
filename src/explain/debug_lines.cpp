#include "sightline/debug_lines.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>

#include "explain/judge.hpp"
#include "explain/line_list.hpp"

namespace sightline {
namespace {

/// The part of the line where two of a closed volume's planes meet that the others leave.
std::optional<std::array<glm::dvec3, 2>> edge_between(const Volume& volume, std::uint32_t first,
                                                      std::uint32_t second) {
    constexpr double least_sine = 1e-9;
    const glm::dvec4& a = volume.planes[first];
    const glm::dvec4& b = volume.planes[second];
    const glm::dvec3 along = glm::cross(glm::dvec3(a), glm::dvec3(b));
    const double sine = glm::length(along);
    if (sine < least_sine) return std::nullopt;
    const glm::dvec3 point =
        glm::cross(glm::dvec3(a) * b.w - glm::dvec3(b) * a.w, along) / (sine * sine);
    const glm::dvec3 direction = along / sine;

    double begin = -HUGE_VAL;
    double end = HUGE_VAL;
    for (std::uint32_t other = 0; other < volume.count; ++other) {
        if (other == first || other == second) continue;
        const double height = signed_distance(volume.planes[other], point);
        const double slope = glm::dot(glm::dvec3(volume.planes[other]), direction);
        if (slope > least_sine) {
            begin = std::max(begin, -height / slope);
        } else if (slope < -least_sine) {
            end = std::min(end, -height / slope);
        } else if (height < 0) {
            return std::nullopt;
        }
    }
    if (!(begin < end && std::isfinite(end - begin))) return std::nullopt;
    return std::array{point + direction * begin, point + direction * end};
}

/// The frustum, with its near plane, and closed at a depth.
Volume closed_frustum(View view, double max_depth) {
    view = with_any_viewport(view);
    view.near_plane = true;
    const ViewSetup setup = value_or_throw(set_up_view(view));
    Volume volume = exact_frustum(view, setup, 0);
    const glm::dvec4 depth =
        setup.eye.w == 0 ? volume.planes[ViewFrustum::side_count] : glm::row(setup.to_screen, 3);
    volume.add(glm::dvec4(0, 0, 0, max_depth) - depth / glm::length(glm::dvec3(depth)));
    return volume;
}

std::uint32_t count_levels(const Hierarchy& tree, Child child) {
    if (child.is_leaf()) return 1;
    const Node& node = tree.nodes[child.index()];
    std::uint32_t below = 0;
    for (std::uint32_t lane = 0; lane < node.count; ++lane) {
        below = std::max(below, count_levels(tree, node.children[lane]));
    }
    return below + 1;
}

}  // namespace

DebugLines::DebugLines(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
DebugLines::DebugLines(DebugLines&&) noexcept = default;
DebugLines& DebugLines::operator=(DebugLines&&) noexcept = default;
DebugLines::~DebugLines() = default;

Result<DebugLines> DebugLines::create() noexcept {
    return guarded([]() -> Result<DebugLines> { return DebugLines(std::make_unique<State>()); });
}

void DebugLines::clear(const DVec3& origin) noexcept {
    if (!state_) return;
    state_->origin = to_dvec3(origin);
    state_->vertices.clear();
    state_->truncated = false;
}

std::span<const LineVertex> DebugLines::vertices() const noexcept {
    return state_ ? state_->vertices : std::span<const LineVertex>();
}

std::span<const std::uint32_t> DebugLines::owners() const noexcept {
    if (!state_) return {};
    return std::span(state_->owners).first(state_->vertices.size() / 2);
}

bool DebugLines::truncated() const noexcept {
    return state_ && state_->truncated;
}

Result<void> DebugLines::add_line(const DVec3& from, const DVec3& to, Colour colour) noexcept {
    return with_state(state_, [&](State& lines) {
        lines.add_line(to_dvec3(from) - lines.origin, to_dvec3(to) - lines.origin, colour);
    });
}

Result<void> DebugLines::add_bounds(const Scene& scene, std::span<const InstanceHandle> instances,
                                    Colour colour) noexcept {
    return with_state(state_, [&](State& lines) {
        const SceneData& data = committed_data(scene);
        for (const InstanceHandle handle : instances) {
            const InstanceRecord& instance = instance_or_throw(data, handle);
            lines.add_box(data.world_box(instance), colour, instance.id);
        }
    });
}

Result<void> DebugLines::add_bounds(const Scene& scene, Colour colour,
                                    const LineLimit& limit) noexcept {
    return with_state(state_, [&](State& lines) {
        lines.add_nearest(committed_data(scene), limit, {.hidden_too = false},
                          [&](std::uint32_t) { return colour; });
    });
}

Result<void> DebugLines::add_reasons(const Explainer& explainer, const ReasonColours& colours,
                                     const LineLimit& limit) noexcept {
    return with_state(state_, [&](State& lines) {
        const Judge& judge = state_or_throw(explainer.state_).judge;
        judge.check_ready();
        lines.add_nearest(judge.scene(), limit, {}, [&](std::uint32_t slot) {
            return colours[static_cast<std::size_t>(judge.explain(slot).reason)];
        });
    });
}

Result<void> DebugLines::add_hierarchy(const Scene& scene, std::uint32_t level, Colour colour,
                                       const LineLimit& limit) noexcept {
    return with_state(state_, [&](State& lines) {
        lines.add_nearest(committed_data(scene), limit, {.level = level},
                          [&](std::uint32_t) { return colour; });
    });
}

Result<void> DebugLines::add_frustum(const View& view, Colour colour, double max_depth) noexcept {
    return with_state(state_, [&](State& lines) {
        if (!(max_depth > 0) || !std::isfinite(max_depth)) {
            throw Error(ErrorCode::invalid_argument, "max_depth must be finite, and more than 0");
        }
        const Volume volume = closed_frustum(view, max_depth);
        const glm::dvec3 shift = to_dvec3(view.origin) - lines.origin;
        for (std::uint32_t first = 0; first < volume.count; ++first) {
            for (std::uint32_t second = first + 1; second < volume.count; ++second) {
                if (const auto ends = edge_between(volume, first, second)) {
                    lines.add_line((*ends)[0] + shift, (*ends)[1] + shift, colour);
                }
            }
        }
    });
}

Result<std::uint32_t> count_hierarchy_levels(const Scene& scene) noexcept {
    return guarded([&]() -> Result<std::uint32_t> {
        const Hierarchy& tree = committed_data(scene).hierarchy;
        return tree.root == no_index ? 0 : count_levels(tree, Child::node(tree.root));
    });
}

}  // namespace sightline
