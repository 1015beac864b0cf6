#include "sightline/debug_lines.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <vector>

#include "explain/judge.hpp"
#include "explain/nearest_first.hpp"
#include "explain/scene_access.hpp"

namespace sightline {
namespace {

using Corners = std::array<glm::dvec3, 8>;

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
    view.near_plane = true;
    const ViewSetup setup = value_or_throw(set_up_view(view));
    Volume volume = exact_frustum(view, setup, 0);
    const glm::dvec4 depth = setup.eye.w == 0 ? volume.planes[ViewFrustum::side_count]
                                              : glm::row(setup.to_screen, 3);
    volume.add(glm::dvec4(0, 0, 0, max_depth) - depth / glm::length(glm::dvec3(depth)));
    return volume;
}

WorldBox box_around(const std::array<DVec3, 8>& corners) {
    Group group;
    for (const DVec3& corner : corners) include(group.summary.extent, {corner, corner});
    return box_of(group);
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

/// Runs the body of a method of DebugLines.
template <typename State, typename Body>
Result<void> with_state(const std::unique_ptr<State>& state, const Body& body) noexcept {
    return guarded([&]() -> Result<void> {
        body(state_or_throw(state));
        return {};
    });
}

}  // namespace

struct DebugLines::State {
    /// Room for that many more lines, each of two vertices.
    LineVertex* append(std::size_t lines, std::uint32_t owner) {
        // First, since too many owners do no harm if the vertices find no room.
        const std::size_t first = vertices.size();
        owners.resize(first / 2);
        owners.resize(first / 2 + lines, owner);
        vertices.resize(first + 2 * lines);
        return &vertices[first];
    }

    /// The ends are relative to `origin`, and so are the corners below.
    void add_line(const glm::dvec3& from, const glm::dvec3& to, Colour colour) {
        LineVertex* const ends = append(1, no_owner);
        ends[0] = {to_floats(from), colour};
        ends[1] = {to_floats(to), colour};
    }

    void add_edges(const Corners& corners, Colour colour, std::uint32_t owner) {
        constexpr std::array<std::uint8_t, 24> ends{0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3,
                                                    4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7};
        std::array<Vec3, 8> positions;
        std::ranges::transform(corners, positions.begin(), to_floats);
        LineVertex* vertex = append(ends.size() / 2, owner);
        for (const std::uint8_t corner : ends) *vertex++ = {positions[corner], colour};
    }

    void add_box(const WorldBox& box, Colour colour, std::uint32_t owner) {
        if (colour[3] == 0 || !box.trusted) return;
        add_edges(corners_of(to_dvec3(box.centre) - origin, box.half_axes), colour, owner);
    }

    template <typename ColourOf>
    void add_nearest(const SceneData& scene, const LineLimit& limit,
                     const NearestFirst::Wanted& wanted, const ColourOf& colour_of) {
        const Outlook outlook(limit, origin);
        walk.start(scene, outlook, wanted);
        for (std::uint32_t count = 0; count < limit.max_boxes; ++count) {
            const std::optional<NearestFirst::Found> found = walk.next();
            if (!found) return;
            add_box(found->box, colour_of(found->slot),
                    found->slot == no_index ? no_owner : scene.instances[found->slot].id);
        }
        truncated |= walk.next().has_value();
    }

    glm::dvec3 origin{0};
    std::vector<LineVertex> vertices;
    std::vector<std::uint32_t> owners;
    bool truncated = false;
    NearestFirst walk;
};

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

Result<void> DebugLines::add_light_clusters(const LightGrid& grid,
                                            std::span<const std::uint32_t> counts,
                                            std::span<const Colour> colours,
                                            const LineLimit& limit) noexcept {
    return with_state(state_, [&](State& lines) {
        const auto [columns, rows, slices] = grid.size();
        if (counts.size() != std::size_t{columns} * rows * slices || colours.empty()) {
            throw Error(ErrorCode::invalid_argument,
                        "the grid needs one count for each cluster, and at least one colour");
        }
        const Outlook outlook(limit, lines.origin);
        std::uint32_t boxes = 0;
        for (std::uint32_t cluster = 0; cluster < counts.size(); ++cluster) {
            if (counts[cluster] == 0) continue;
            const Colour colour = colours[std::min<std::size_t>(counts[cluster], colours.size()) - 1];
            const std::array<DVec3, 8> world = grid.corners(cluster);
            if (colour[3] == 0 || !outlook.distance_to(box_around(world))) continue;
            if (boxes++ == limit.max_boxes) {
                lines.truncated = true;
                return;
            }
            Corners corners;
            std::ranges::transform(world, corners.begin(), [&](const DVec3& corner) {
                return to_dvec3(corner) - lines.origin;
            });
            lines.add_edges(corners, colour, no_owner);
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
