#include "viewer/overlay_lines.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <limits>

#include "renderer/errors.hpp"
#include "sightline/light_grid.hpp"
#include "viewer/false_colour.hpp"

namespace sightline::viewer {
namespace {

using tools::or_throw;

constexpr float no_ceiling = std::numeric_limits<float>::max();
constexpr Colour bounds_colour{0, 190, 80, 190};
constexpr Colour hierarchy_colour{0, 150, 255, 255};
constexpr Colour frustum_colour{255, 255, 255, 255};

/// Where the plane meets the box: one line on each face that it crosses.
void add_outline(DebugLines& lines, const Section& section, const tools::WorldBounds& bounds) {
    constexpr std::array<std::array<bool, 2>, 5> round_a_face{
        {{false, false}, {true, false}, {true, true}, {false, true}, {false, false}}};
    for (int face = 0; face < 6; ++face) {
        const auto corner = [&](std::size_t index) {
            const std::array<bool, 3> high{face >= 3, round_a_face[index][0],
                                           round_a_face[index][1]};
            glm::dvec3 point;
            for (int step = 0; step < 3; ++step) {
                const int axis = (face + step) % 3;
                point[axis] = (high[step] ? bounds.max : bounds.min)[axis];
            }
            return point;
        };
        std::optional<DVec3> start;
        for (std::size_t edge = 0; edge < 4; ++edge) {
            const double from = glm::dot(corner(edge) - section.anchor, section.normal);
            const double to = glm::dot(corner(edge + 1) - section.anchor, section.normal);
            if ((from < 0) == (to < 0)) continue;
            const DVec3 crossing =
                to_array(glm::mix(corner(edge), corner(edge + 1), from / (from - to)));
            if (start) or_throw(lines.add_line(*start, crossing, section_colour));
            start = crossing;
        }
    }
}

/// Several reasons share a colour, so the lines carry their reason's number until they are counted.
void add_numbered_reasons(DebugLines& lines, const Explainer& explainer, const LineChoices& choices,
                          const LineLimit& limit) {
    ReasonColours numbers = default_reason_colours();
    for (std::size_t reason = 0; reason < reason_count; ++reason) {
        numbers[reason][0] = static_cast<std::uint8_t>(reason);
        if (choices.muted_reasons[reason]) numbers[reason] = {};
    }
    or_throw(lines.add_reasons(explainer, numbers, limit));
}

/// Takes the numbered boxes that reach below `ceiling`, which is relative to their origin, and
/// shortens the upright ones to it.
void take_reasons(const DebugLines& numbered, float ceiling, Lines& lines) {
    const ReasonColours colours = default_reason_colours();
    const std::span<const LineVertex> vertices = numbered.vertices();
    const std::span<const std::uint32_t> owners = numbered.owners();
    lines.vertices.reserve(vertices.size());
    for (std::size_t first = 0; first < vertices.size(); first += Lines::box_vertices) {
        const std::span<const LineVertex> box = vertices.subspan(first, Lines::box_vertices);
        float lowest = box[0].position[1];
        float height = 0;
        float greatest_rise = 0;
        for (const std::size_t end : Lines::edge_ends) {
            const float rise = box[end].position[1] - box[0].position[1];
            lowest += std::min(rise, 0.0F);
            height += std::abs(rise);
            greatest_rise = std::max(greatest_rise, std::abs(rise));
        }
        if (lowest > ceiling) continue;
        const float top = greatest_rise > 0.99F * height ? ceiling : no_ceiling;
        const std::size_t reason = box[0].colour[0];
        ++lines.boxes_by_reason[reason];
        lines.owners.push_back(owners[first / 2]);
        for (const LineVertex& vertex : box) {
            const auto [x, y, z] = vertex.position;
            lines.vertices.push_back({{x, std::min(y, top), z}, colours[reason]});
        }
    }
    lines.truncated = numbered.truncated();
}

/// Zero for the clusters that hold no surface of the frame.
std::vector<std::uint32_t> counts_at_surfaces(const LightGrid& grid, const CulledFrame& culled,
                                              std::span<const std::uint32_t> counts) {
    constexpr std::uint32_t stride = 3;
    const Projector projector(culled.view);
    const auto [left, top, width, height] = culled.view.viewport;
    std::vector<std::uint32_t> kept(counts.size());
    for (std::uint32_t y = 0; y < height; y += stride) {
        for (std::uint32_t x = 0; x < width; x += stride) {
            const float depth = culled.frame.depths[std::size_t{y} * width + x];
            if (depth == 0) continue;
            const glm::dvec2 place = (glm::dvec2(x, y) + 0.5) / glm::dvec2(width, height);
            const std::uint32_t cluster =
                grid.cluster_at(to_array(projector.to_world(place, depth)));
            kept[cluster] = counts[cluster];
        }
    }
    return kept;
}

ColourScale add_light_clusters(DebugLines& lines, const Scene& scene, const CulledFrame& culled,
                               const LineChoices& choices, const LineLimit& limit) {
    const LightGrid grid = or_throw(LightGrid::create(scene.lights(), culled.view));
    std::vector<std::uint32_t> counts = or_throw(grid.count(scene.lights()));
    if (!choices.clusters_in_air) counts = counts_at_surfaces(grid, culled, counts);
    std::vector<Colour> colours(top_of_scale(counts));
    for (std::size_t index = 0; index < colours.size(); ++index) {
        colours[index] = ramp(static_cast<float>(index + 1) / static_cast<float>(colours.size()));
    }
    or_throw(lines.add_light_clusters(grid, counts, colours, limit));
    return {"Lights per cluster", "0", std::to_string(colours.size()) + "+"};
}

void add_box(DebugLines& lines, const tools::Stage& stage, std::uint32_t id, Colour colour) {
    or_throw(lines.add_bounds(stage.scene(), {&stage.placements()[id].handle, 1}, colour));
}

/// Where the line through `start` enters a box, which may be flat, in multiples of `way`.
std::optional<double> entry_into(const LineVertex* box, const glm::dvec3& start,
                                 const glm::dvec3& way) {
    const auto corner = [&](std::size_t index) {
        return glm::dvec3(glm::make_vec3(box[index].position.data()));
    };
    const auto edge = [&](std::size_t axis) {
        return corner(Lines::edge_ends[axis % 3]) - corner(0);
    };
    std::optional<double> entry;
    for (std::size_t face = 0; face < 6; ++face) {
        const glm::dvec3 face_corner = face < 3 ? corner(0) : corner(0) + edge(face);
        // The place on the face and along the line. It is not finite for a face that is edge-on.
        const glm::dvec3 hit =
            glm::inverse(glm::dmat3(edge(face + 1), edge(face + 2), -way)) * (start - face_corner);
        if (hit.x >= 0 && hit.x <= 1 && hit.y >= 0 && hit.y <= 1) {
            entry = std::min(hit.z, entry.value_or(hit.z));
        }
    }
    return entry;
}

}  // namespace

Lines collect_lines(DebugLines& lines, const Snapshot& snapshot, const Explainer& explainer) {
    const Request& request = snapshot.request;
    const LineChoices& choices = request.lines;
    const CulledFrame& culled = *snapshot.culled;
    cli::Workload& workload = request.culling.setup.scene->workload;
    const tools::Stage& stage = workload.stage();
    const LineLimit limit{&snapshot.view, static_cast<std::uint32_t>(choices.max_boxes)};
    const double any_depth = Projector(culled.view).distance(0);

    Lines result;
    lines.clear(snapshot.view.origin);
    if (choices.reasons) {
        add_numbered_reasons(lines, explainer, choices, limit);
        const std::optional<double> ceiling =
            snapshot.observed ? snapshot.observed->ceiling : std::nullopt;
        take_reasons(lines,
                     ceiling ? static_cast<float>(*ceiling - snapshot.view.origin[1]) : no_ceiling,
                     result);
        lines.clear(snapshot.view.origin);
    }
    if (choices.bounds) or_throw(lines.add_bounds(stage.scene(), bounds_colour, limit));
    if (choices.light_clusters) {
        result.cluster_scale = add_light_clusters(lines, stage.scene(), culled, choices, limit);
    }

    result.first_on_top = result.vertices.size() + lines.vertices().size();
    if (choices.hierarchy) {
        or_throw(
            lines.add_hierarchy(stage.scene(), choices.hierarchy_level, hierarchy_colour, limit));
    }

    result.first_bold = result.vertices.size() + lines.vertices().size();
    for (const Section& section : request.culling.sections) {
        add_outline(lines, section, workload.subject());
    }
    if (snapshot.observed && request.culling.false_colour == FalseColour::cascades) {
        std::size_t cascade = 0;
        for (const tools::ShadowMap& map : culled.frame.shadows.maps) {
            if (map.light) continue;
            or_throw(lines.add_frustum(map.view, cascade_colour(cascade++), 4 * any_depth));
        }
    }

    if (snapshot.observed) {
        // A whole frustum would cross the picture. The boxes' colours show where it goes on.
        const Camera& outside = snapshot.observed->camera;
        const double depth = outside.height_at(outside.target) / 14;
        or_throw(lines.add_frustum(culled.view, frustum_colour,
                                   std::max(depth, 2 * Projector(culled.view).distance(1))));
    }
    if (snapshot.selection) {
        for (const std::uint32_t id : snapshot.selection->covers) {
            add_box(lines, stage, id, cover_colour);
        }
        add_box(lines, stage, snapshot.selection->id, selection_colour);
    }
    result.vertices.insert(result.vertices.end(), lines.vertices().begin(), lines.vertices().end());
    result.truncated |= lines.truncated();
    return result;
}

std::optional<std::uint32_t> box_at(const Snapshot& snapshot, const glm::dvec2& place) {
    const Projector projector(snapshot.view);
    const glm::dvec3 start = projector.to_world(place, 1);
    const glm::dvec3 way = projector.to_world(place, snapshot.sight().depth_at(place)) - start;
    std::optional<std::uint32_t> found;
    double nearest = 1 - 1e-3;  // As on the screen, a surface wins a tie.
    for (std::size_t box = 0; box < snapshot.lines.owners.size(); ++box) {
        const std::optional<double> entry =
            entry_into(&snapshot.lines.vertices[box * Lines::box_vertices],
                       start - to_vector(snapshot.view.origin), way);
        if (entry && *entry > 0 && *entry < nearest) {
            nearest = *entry;
            found = snapshot.lines.owners[box];
        }
    }
    return found;
}

}  // namespace sightline::viewer
