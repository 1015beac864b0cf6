#include "tour/indoor_walk.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <span>
#include <tuple>

namespace sightline::tools {
namespace {

/// All lengths here are in cells.
constexpr int least_headroom = 4;

/// The empty cells of a column, between a floor and a ceiling.
struct Room {
    int x = 0;
    int z = 0;
    int bottom = 0;
    int height = 0;
    /// In how many of the four directions a wall faces it, and in how many that wall is close.
    int walls = 0;
    int close_walls = 0;
    std::array<int, 2> widths{};  ///< Along X and Z, between whatever is there.
    bool sees_a_front = false;
};

std::vector<Room> find_roofed_rooms(const Voxels& voxels) {
    std::vector<Room> rooms;
    for (int z = 0; z < voxels.counts().z; ++z) {
        for (int x = 0; x < voxels.counts().x; ++x) {
            int bottom = 0;
            Voxels::Bits below = 0;
            for (int y = 0; y < voxels.counts().y; ++y) {
                const Voxels::Bits cell = voxels.at(x, y, z);
                if (cell == 0) continue;
                if ((below & Voxels::floor) && (cell & Voxels::ceiling) &&
                    y - bottom >= least_headroom) {
                    rooms.push_back(
                        {.x = x,
                         .z = z,
                         .bottom = bottom,
                         .height = y - bottom,
                         .sees_a_front = (below >> Voxels::front_shift & Voxels::floor) != 0});
                }
                bottom = y + 1;
                below = cell;
            }
        }
    }
    return rooms;
}

/// The level tops of columns, each as high as most of what rises above it.
std::vector<Room> find_open_rooms(const Voxels& voxels) {
    std::vector<Room> rooms;
    std::vector<int> tops;
    for (int z = 0; z < voxels.counts().z; ++z) {
        for (int x = 0; x < voxels.counts().x; ++x) {
            int top = voxels.counts().y;
            while (top > 0 && voxels.at(x, top - 1, z) == 0) --top;
            tops.push_back(top);
            if (top > 0 && (voxels.at(x, top - 1, z) & Voxels::floor)) rooms.push_back({x, z, top});
        }
    }
    std::ranges::sort(tops);
    for (Room& room : rooms) {
        const auto higher = std::ranges::lower_bound(tops, room.bottom + least_headroom);
        if (higher != tops.end()) room.height = higher[(tops.end() - higher) * 3 / 4] - room.bottom;
    }
    std::erase_if(rooms, [](const Room& room) { return room.height == 0; });
    return rooms;
}

/// Looks from each room along +X, -X, +Z or -Z, as `side` is 0 to 3. The rooms come by z, then x.
void look_for_walls(const Voxels& voxels, int side, std::span<Room> rooms) {
    const int axis = side < 2 ? 0 : 2;
    const int step = side % 2 == 0 ? 1 : -1;
    const glm::ivec3 counts = voxels.counts();
    // For each row of cells, where the last look along it ended. The rooms before that share it.
    std::vector<int> ends(std::size_t(counts.y) * counts[2 - axis], step > 0 ? -1 : counts[axis]);
    for (std::size_t index = 0; index < rooms.size(); ++index) {
        Room& room = rooms[step > 0 ? index : rooms.size() - 1 - index];
        const glm::ivec3 eye(room.x, room.bottom + room.height / 2, room.z);
        int& end = ends[eye[2 - axis] * counts.y + eye.y];
        const auto is_in_grid = [&] { return end >= 0 && end < counts[axis]; };
        const auto cell = [&] {
            return axis == 0 ? voxels.at(end, eye.y, eye.z) : voxels.at(eye.x, eye.y, end);
        };
        if ((end - eye[axis]) * step <= 0) {
            for (end = eye[axis]; is_in_grid() && cell() == 0;) end += step;
        }
        const int distance = std::abs(end - eye[axis]);
        room.widths[axis / 2] += distance;
        if (!is_in_grid() || (cell() & Voxels::wall << side) == 0) continue;
        ++room.walls;
        room.sees_a_front |= (cell() >> Voxels::front_shift & Voxels::wall << side) != 0;
        if (distance <= 2 * room.height) ++room.close_walls;
    }
}

struct Storey {
    int eye = 0;  ///< The layer of cells.
    int headroom = 0;
    int area = 0;
    std::int64_t space = 0;
};

/// The floor with most space between walls, which passes over ceiling voids and open undercrofts.
Storey roomiest_storey(std::span<const Room> rooms, int layers) {
    std::vector<std::int64_t> space(layers);
    for (const Room& room : rooms)
        space[room.bottom] += (std::int64_t{room.height} * room.height) << 2 * room.close_walls;
    const auto bottom = static_cast<int>(std::ranges::max_element(space) - space.begin());
    std::vector<int> heights;
    for (const Room& room : rooms) {
        if (room.bottom == bottom) heights.push_back(room.height);
    }
    const auto median = heights.begin() + std::ssize(heights) / 2;
    std::ranges::nth_element(heights, median);
    return {bottom + *median * 11 / 20, *median, static_cast<int>(heights.size()), space[bottom]};
}

using Place = glm::dvec2;

/// The storey seen from above. A cell is an index into it.
class FloorPlan {
public:
    FloorPlan(const Voxels& voxels, std::span<const Room> rooms, const Storey& storey)
        : width_(voxels.counts().x),
          least_elbow_room_(std::max(storey.headroom / 9, 2)),
          elbow_room_(std::size_t(width_) * voxels.counts().z),
          neighbours_{-width_ - 1, -width_, -width_ + 1, -1, 1, width_ - 1, width_, width_ + 1} {
        const int enough = std::max(storey.headroom / 2, 2);
        for (const Room& room : rooms) {
            const bool is_on_rim = room.x == 0 || room.z == 0 || room.x == width_ - 1 ||
                                   room.z == voxels.counts().z - 1;
            if (!is_on_rim && room.bottom < storey.eye && room.bottom + room.height > storey.eye) {
                elbow_room_[room.z * width_ + room.x] = enough;
            }
        }
        const auto lower = [&](int cell) {
            if (elbow_room_[cell] == 0) return;
            for (const int step : neighbours_) {
                elbow_room_[cell] = std::min(elbow_room_[cell], elbow_room_[cell + step] + 1);
            }
        };
        for (int cell = 0; cell < std::ssize(elbow_room_); ++cell) lower(cell);
        for (auto cell = static_cast<int>(elbow_room_.size()); cell-- > 0;) lower(cell);
    }

    /// From end to end of the largest connected part, down the middle of its passages.
    [[nodiscard]] std::vector<Place> longest_route() const {
        std::vector<int> came_from(elbow_room_.size(), unreached);
        std::vector<int> largest;
        for (int cell = 0; cell < std::ssize(elbow_room_); ++cell) {
            if (!is_passable(cell) || came_from[cell] != unreached) continue;
            std::vector<int> part = explore(cell, came_from);
            if (part.size() > largest.size()) largest = std::move(part);
        }
        std::vector<Place> route;
        if (largest.empty()) return route;
        std::ranges::fill(came_from, unreached);
        const int start = largest.back();
        for (int cell = explore(start, came_from).back(); cell != start; cell = came_from[cell]) {
            route.emplace_back(cell % width_ + 0.5, std::floor(cell / double(width_)) + 0.5);
        }
        return route;
    }

    [[nodiscard]] bool is_clear(const Place& from, const Place& to) const {
        const int steps = static_cast<int>(2 * glm::distance(from, to)) + 1;
        for (int step = 0; step <= steps; ++step) {
            const glm::ivec2 cell(glm::mix(from, to, double(step) / steps));
            if (!is_passable(cell.y * width_ + cell.x)) return false;
        }
        return true;
    }

private:
    static constexpr int unreached = -1;

    [[nodiscard]] bool is_passable(int cell) const {
        return elbow_room_[cell] >= least_elbow_room_;
    }

    /// The cells that can be reached, the nearest first. A step near a wall counts for more.
    std::vector<int> explore(int start, std::vector<int>& came_from) const {
        using Visit = std::tuple<double, int, int>;
        std::priority_queue<Visit, std::vector<Visit>, std::greater<>> queue;
        queue.emplace(0, start, start);
        std::vector<int> reached;
        while (!queue.empty()) {
            const auto [cost, cell, from] = queue.top();
            queue.pop();
            if (came_from[cell] != unreached) continue;
            came_from[cell] = from;
            reached.push_back(cell);
            for (const int step : neighbours_) {
                const int next = cell + step;
                if (!is_passable(next) || came_from[next] != unreached) continue;
                const double length = std::abs(step) == 1 || std::abs(step) == width_ ? 1 : 1.5;
                queue.emplace(cost + length / elbow_room_[next], next, cell);
            }
        }
        return reached;
    }

    int width_;
    int least_elbow_room_;  ///< So that no cell next to the eye is filled, and a person would fit.
    std::vector<int> elbow_room_;  ///< To the nearest cell that is not indoors, up to a limit.
    std::array<int, 8> neighbours_;
};

/// The last place of the route that its first has in plain sight, with all those between.
std::size_t farthest_in_sight(const FloorPlan& plan, std::span<const Place> route) {
    std::size_t last = 1;
    while (last + 1 < route.size() && plan.is_clear(route.front(), route[last + 1])) ++last;
    return last;
}

/// The rest of the route, in either direction, from where the view is long and faces most rooms.
std::vector<Place> from_best_start(const FloorPlan& plan, std::vector<Place> route,
                                   std::span<const Room> rooms) {
    constexpr std::size_t tries = 64;
    constexpr std::size_t rooms_counted = 500;
    constexpr double cosine_in_view = 0.7;
    std::vector<Place> best;
    double best_score = -1;
    for (int direction = 0; direction < 2; ++direction, std::ranges::reverse(route)) {
        for (std::size_t at = 0; at <= route.size() * 3 / 4; at += route.size() / tries + 1) {
            const std::span<const Place> rest = std::span(route).subspan(at);
            const Place view = rest[farthest_in_sight(plan, rest)] - rest.front();
            double faced = 1;
            for (std::size_t room = 0; room < rooms.size();
                 room += rooms.size() / rooms_counted + 1) {
                const Place way = Place(rooms[room].x, rooms[room].z) - rest.front();
                if (glm::dot(way, glm::normalize(view)) > cosine_in_view * glm::length(way))
                    ++faced;
            }
            if (const double score = faced * glm::length(view); score > best_score) {
                best_score = score;
                best.assign(rest.begin(), rest.end());
            }
        }
    }
    return best;
}

/// Evens out the grid's steps, wherever that keeps clear of the walls.
void smooth(const FloorPlan& plan, std::vector<Place>& route, int passes) {
    for (int pass = 0; pass < passes; ++pass) {
        for (std::size_t at = 1; at + 1 < route.size(); ++at) {
            const Place eased = (route[at - 1] + route[at] + route[at + 1]) / 3.0;
            if (plan.is_clear(route[at - 1], eased) && plan.is_clear(eased, route[at + 1])) {
                route[at] = eased;
            }
        }
    }
}

Place along(std::span<const Place> route, double steps) {
    const std::size_t last = std::min(static_cast<std::size_t>(steps), route.size() - 2);
    return glm::mix(route[last], route[last + 1], std::min(steps - double(last), 1.0));
}

}  // namespace

IndoorWalk walk_indoors(const Voxels& voxels, Cover cover, int frames) {
    const bool is_roofed = cover == Cover::ceiling;
    std::vector<Room> rooms = is_roofed ? find_roofed_rooms(voxels) : find_open_rooms(voxels);
    for (int side = 0; side < 4; ++side) look_for_walls(voxels, side, rooms);
    // Eaves, bridges and trees have a floor and a ceiling too, and so has the inside of a wall.
    std::erase_if(rooms, [&](const Room& room) {
        return room.walls < (is_roofed ? 3 : 4) || 3 * std::ranges::min(room.widths) < room.height;
    });
    // A two-sided solid has a floor and walls as well, but shows only back faces from within.
    constexpr int least_share_of_fronts = 50;
    if (std::ranges::count(rooms, true, &Room::sees_a_front) <=
        std::ssize(rooms) / least_share_of_fronts)
        return {};
    const Storey storey = roomiest_storey(rooms, voxels.counts().y);
    // A shaft or a small hollow in a machine is no room.
    constexpr int least_share_of_ground = 50;
    if (3 * storey.area < storey.headroom * storey.headroom ||
        storey.area < voxels.counts().x * voxels.counts().z / least_share_of_ground) {
        return {};
    }
    const FloorPlan plan(voxels, rooms, storey);
    std::vector<Place> route = plan.longest_route();
    constexpr int least_steps = 8;
    if (std::ssize(route) < std::max(least_steps, storey.headroom / 2)) return {};
    route = from_best_start(plan, std::move(route), rooms);
    smooth(plan, route, 2 * storey.headroom);

    // It stops short of the last wall, and goes at about a walker's pace.
    const double length = std::min(0.7 * double(route.size() - 1), 0.15 * storey.headroom * frames);
    const double look_ahead = 1.5 * storey.headroom;
    const auto at_eye_height = [&](const Place& place) {
        return from_point(voxels.to_world({place.x, storey.eye + 0.5, place.y}));
    };
    IndoorWalk walk{.headroom = storey.headroom, .space = storey.space};
    for (int frame = 0; frame < frames; ++frame) {
        const double steps = length * frame / frames;
        const Pose pose{at_eye_height(along(route, steps)),
                        at_eye_height(along(route, steps + look_ahead))};
        // Far from zero, doubles may not tell the two apart.
        if (pose.eye == pose.target) return {};
        walk.poses.push_back(pose);
    }
    return walk;
}

}  // namespace sightline::tools
