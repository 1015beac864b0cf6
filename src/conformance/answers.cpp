#include "conformance/answers.hpp"

#include <algorithm>
#include <cstring>

#include "scene/light_space.hpp"

namespace sightline::conformance {
namespace {

constexpr std::array list_names{"early", "late", "see-through", "combined"};

template <typename... Parts>
void require(bool holds, const Parts&... what) {
    if (!holds) throw Fault{{}, text(what...)};
}

std::uint32_t word_at(const Words& buffer, std::uint64_t index) {
    require(index < buffer.size(), "a list points past the end of its buffer");
    return buffer[static_cast<std::size_t>(index)];
}

/// Reads lists as a host's indirect draws would.
class Lists {
public:
    Lists(Session& session, const PlanCuller& culler, const KnownFrame& frame)
        : culler_(culler), frame_(frame) {
        const PlanBuffers own = culler.buffers();
        std::vector<Words> copies = session.read(std::array{own.commands, own.counts, own.ids});
        commands_ = std::move(copies[0]);
        counts_ = std::move(copies[1]);
        ids_ = std::move(copies[2]);
    }

    /// How often the list draws each cube.
    [[nodiscard]] Words draws_of(DrawList list, std::uint32_t view) const {
        Words draws(frame_.cubes.size());
        for (const BucketRange& range : culler_.ranges(list, view)) {
            double last_distance = HUGE_VAL;
            for (const std::uint32_t id : ids_of(range)) {
                ++draws[id];
                const double distance = frame_.cubes[id].distance;
                const auto [x, y, z] = frame_.cubes[id].centre();
                // Whether by depth or by distance, the layers on the axis come from far to near.
                if (list != DrawList::see_through || std::hypot(x, y) > -z / 4) continue;
                require(distance <= last_distance, "see-through draws are not from far to near");
                last_distance = distance;
            }
        }
        return draws;
    }

private:
    [[nodiscard]] Words ids_of(const BucketRange& range) const {
        Words ids;
        for (std::uint32_t call = 0; call < culler_.draw_count(range); ++call) {
            const IndirectDraw draw = culler_.draw(range, call);
            const std::uint32_t count = culler_.features().draw_count
                                            ? word_at(counts_, draw.count_offset / 4)
                                            : draw.commands;
            require(count <= draw.commands, "a range counts more commands than it has room for");
            for (std::uint64_t i = 0; i < count; ++i) {
                add_ids(range, (draw.command_offset + i * draw.stride) / 4, draw.id_offset / 4,
                        ids);
            }
        }
        return ids;
    }

    void add_ids(const BucketRange& range, std::uint64_t command, std::uint64_t first_id,
                 Words& ids) const {
        const auto field = [&](std::uint32_t index) { return word_at(commands_, command + index); };
        for (std::uint64_t instance = 0; instance < field(1); ++instance) {
            const std::uint32_t id =
                word_at(ids_, first_id + field(range.indexed ? 4 : 3) + instance);
            require(id < frame_.cubes.size(), "a list has the id ", id, ", which no instance has");
            const Cube& cube = frame_.cubes[id];
            const DrawRange mesh = range_of(cube.mesh);
            require(
                cube.bucket == range.bucket && field(0) == mesh.count && field(2) == mesh.first &&
                    (!range.indexed || field(3) == static_cast<std::uint32_t>(mesh.vertex_offset)),
                "instance ", id, " is drawn with the wrong mesh or bucket");
            ids.push_back(id);
        }
    }

    const PlanCuller& culler_;
    const KnownFrame& frame_;
    Words commands_;
    Words counts_;
    Words ids_;
};

void check_one(Sight sight, bool settled, std::uint32_t times, const std::string& what,
               const std::string& where) {
    require(times <= 1, what, " is ", times, " times in ", where);
    require(times == 1 || sight != Sight::visible, what, " is visible, but not in ", where);
    require(times == 0 || sight != Sight::outside, what, " cannot be seen, but is in ", where);
    require(times == 0 || sight != Sight::hidden || !settled, what,
            " is behind the wall, but is in ", where);
}

/// The lights of a point's cluster, as lights.glsl finds them.
Words lights_at(const Words& buffer, const DVec3& point) {
    using namespace clustering;
    SightlineLightGrid grid;
    std::memcpy(static_cast<void*>(&grid), buffer.data(), sizeof(grid));
    const auto word = [&](std::uint64_t index) {
        return word_at(buffer, sizeof(grid) / 4 + index);
    };
    require(grid.has_lists == 1, "the light grid has no header");
    const std::uint32_t list =
        sightline_list_of(grid, sightline_cells_at(grid, vec3(point[0], point[1], point[2])));
    Words ids;
    for (std::uint64_t i = 0; i < word(list + 1); ++i) ids.push_back(word(word(list) + i));
    return ids;
}

}  // namespace

void check_lists(Session& session, const PlanCuller& culler, const KnownFrame& frame) {
    const Lists lists(session, culler, frame);
    for (std::uint32_t view = 0; view < frame.views.size(); ++view) {
        std::array<Words, list_names.size()> draws;
        std::array<std::string, list_names.size()> names;
        for (std::size_t list = 0; list < draws.size(); ++list) {
            draws[list] = lists.draws_of(static_cast<DrawList>(list), view);
            names[list] = text("the ", list_names[list], " list of view ", view);
        }
        const auto& [early, late, see_through, combined] = draws;
        const std::string either = text("the early and late lists of view ", view);
        for (std::uint32_t id = 0; id < frame.cubes.size(); ++id) {
            const Cube& cube = frame.cubes[id];
            const Sight sight = frame.sight_of(cube, view);
            const Sight opaque = cube.see_through ? Sight::outside : sight;
            const std::string what = text("instance ", id);
            check_one(cube.see_through ? sight : Sight::outside, frame.settled, see_through[id],
                      what, names[2]);
            check_one(opaque, frame.settled, combined[id], what, names[3]);
            // The early list may still hold what the last frame saw.
            const bool is_exact = frame.settled || opaque == Sight::visible;
            check_one(is_exact ? opaque : Sight::either, frame.settled, early[id] + late[id], what,
                      either);
        }
    }
}

void check_lights(Session& session, const PlanCuller& culler, const KnownFrame& frame) {
    const Words buffer = session.read(std::array{culler.light_buffer()})[0];
    for (std::uint32_t id = 0; id < frame.lights.size(); ++id) {
        Cube place = frame.cubes[id];
        place.is_drawn = true;
        const Words ids = lights_at(buffer, place.centre());
        require(std::ranges::is_sorted(ids), "a cluster's lights do not ascend");
        Sight sight = frame.sight_of(place, 0);
        // Lights are tested more coarsely than instances, so those near the wall's edge may stay.
        const Wall& wall = frame.walls[0];
        if (sight == Sight::hidden && !(wall.covers(place.x + 0.5, place.y - 0.5)))
            sight = Sight::either;
        const bool drops_hidden = frame.grid && frame.grid->drop_hidden;
        check_one(sight, drops_hidden, static_cast<std::uint32_t>(std::ranges::count(ids, id)),
                  text("light ", id), "the list of its own cluster");
    }
}

void check_report(const GpuReport& report, const KnownFrame& frame) {
    require(report.counters.size() == frame.views.size(),
            "the last frame's report has not come back");
    for (std::uint32_t view = 0; view < frame.views.size(); ++view) {
        const auto count = [&](Sight sight) {
            return std::ranges::count(frame.cubes, sight,
                                      [&](const Cube& cube) { return frame.sight_of(cube, view); });
        };
        const CullCounters& counters = report.counters[view];
        const std::int64_t drawn = std::int64_t{counters.drawn_early} + counters.drawn_late;
        require(drawn >= count(Sight::visible) &&
                    (!frame.settled || drawn <= count(Sight::visible) + count(Sight::either)),
                "the report of the last frame counts ", drawn, " drawn in view ", view,
                ", which sees ", count(Sight::visible));
    }
}

}  // namespace sightline::conformance
