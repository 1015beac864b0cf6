#include "queries/frame.hpp"

#include <bit>
#include <glm/common.hpp>
#include <glm/gtc/matrix_access.hpp>
#include <utility>

#include "frustum/leaf_walk.hpp"
#include "geometry/conversions.hpp"
#include "scene/world_box.hpp"

namespace sightline::queries {
namespace {

/// A tight proxy has at most four boxes.
constexpr int tight_splits = 2;

/// Two boxes stand in for their parent's if they have at most this many times its surface.
constexpr double tight_surface = 1.1;

Cuboid cuboid_of(const GroupTree& tree, const Part& part) noexcept {
    const glm::dvec3 min = to_dvec3(part.min);
    const glm::dvec3 max = to_dvec3(part.max);
    return {.centre = tree.offset + (min + max) * 0.5, .half = (max - min) * 0.5};
}

double surface_of(const Part& part) noexcept {
    const glm::dvec3 size = to_dvec3(part.max) - to_dvec3(part.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

/// In the world. It rises along the view.
glm::dvec4 depth_plane_of(const View& view, const ViewSetup& setup) noexcept {
    const glm::dmat4& to_screen = setup.to_screen;
    glm::dvec4 plane = setup.eye.w == 0 ? -glm::row(to_screen, 2) : glm::row(to_screen, 3);
    plane.w -= glm::dot(glm::dvec3(plane), to_dvec3(view.origin));
    return plane;
}

}  // namespace

std::uint32_t QueryPool::take() {
    if (free_.empty()) {
        if (free_.capacity() <= count_) free_.reserve(2 * std::size_t{count_} + 1);
        return count_++;
    }
    const std::uint32_t query = free_.back();
    free_.pop_back();
    return query;
}

bool QueryPool::finish(std::uint32_t query) {
    free_.push_back(query);
    return device.passed(query);
}

Frame::Frame(const SceneData& scene_data, const QueryOptions& query_options, QueryPool& query_pool,
             ViewRecord& record, const View& own_view, const ViewSetup& own_setup,
             const TargetPrecision& precision) noexcept
    : scene(scene_data),
      options(query_options),
      pool(query_pool),
      lists(record.lists),
      counters(record.counters),
      view(own_view),
      setup(own_setup),
      number(++record.frame),
      forest_(record.forest),
      frustum_(view, setup),
      proxy_maker_(view, setup, precision),
      depth_plane_(depth_plane_of(view, setup)) {}

Children Frame::roots() {
    if (scene.hierarchy.root == no_index) return {};
    return enter(Child::node(scene.hierarchy.root), frustum_.all_planes, {});
}

Children Frame::children(const Place& place) {
    GroupTree& tree = *place.tree;
    if (place.part->second_child != 0) return halves(tree, *place.part);
    const int lane = std::countr_zero(place.part->lanes);
    return enter(scene.hierarchy.nodes[tree.group.index()].children[lane], tree.crossed[lane],
                 place);
}

Children Frame::enter(Child group, PlaneMask crossed, const Place& from) {
    ChildrenInView below;
    LaneMask in_view = 0;
    if (group.is_leaf()) {
        in_view = test_leaf(scene, frustum_, group.index(), crossed);
    } else {
        below = test_children(frustum_, scene.hierarchy.nodes[group.index()], crossed);
        in_view = below.lanes;
    }
    if (in_view == 0) return {};

    GroupTree& tree = forest_.tree_of(group, number);
    tree.update(scene, options);
    tree.entered = number;
    tree.parent = from;
    tree.in_view = in_view;
    tree.crossed = below.crossed;
    tree.offset = to_dvec3(scene.hierarchy.group(group).origin) - frustum_.origin;
    // The root has the box of the lane that led here, so it is passed over where it can be.
    Part& root = tree.parts[0];
    if (root.whole || root.second_child == 0) return {{Place{&tree, &root}}, 1};
    return halves(tree, root);
}

Children Frame::halves(GroupTree& tree, Part& part) const noexcept {
    Children halves;
    for (Part* half : {&part + 1, &tree.parts[part.second_child]}) {
        if ((half->lanes & tree.in_view) != 0) halves.places[halves.count++] = {&tree, half};
    }
    if (halves.count == 2 && distance(halves.places[1]) < distance(halves.places[0])) {
        std::swap(halves.places[0], halves.places[1]);
    }
    return halves;
}

Place Frame::parent(const Place& place) noexcept {
    const std::uint8_t index = place.part->parent;
    return index == 0 ? place.tree->parent : Place{place.tree, &place.tree->parts[index]};
}

double Frame::distance(const Place& place) const noexcept {
    const glm::dvec3 min = place.tree->offset + to_dvec3(place.part->min);
    const glm::dvec3 max = place.tree->offset + to_dvec3(place.part->max);
    const glm::dvec3 point(setup.eye);
    if (setup.eye.w == 0) {
        const glm::dvec3 nearest = glm::max(min * point, max * point);
        return -(nearest.x + nearest.y + nearest.z);
    }
    const glm::dvec3 gap = glm::clamp(point, min, max) - point;
    return glm::dot(gap, gap);
}

bool Frame::append_proxies(const Place& place, BoxChoice choice,
                           std::vector<ProxyBox>& proxies) const {
    const std::size_t before = proxies.size();
    const int splits = choice == BoxChoice::tight ? tight_splits : 0;
    if (append_boxes(*place.tree, *place.part, splits, proxies)) return true;
    proxies.resize(before);
    return false;
}

bool Frame::append_boxes(const GroupTree& tree, const Part& part, int splits,
                         std::vector<ProxyBox>& proxies) const {
    const LaneMask lanes = part.lanes & tree.in_view;
    if (splits > 0 && part.second_child != 0) {
        const Part& first = (&part)[1];
        const Part& second = tree.parts[part.second_child];
        if ((first.lanes & lanes) == 0) return append_boxes(tree, second, splits, proxies);
        if ((second.lanes & lanes) == 0) return append_boxes(tree, first, splits, proxies);
        if (surface_of(first) + surface_of(second) <= tight_surface * surface_of(part)) {
            return append_boxes(tree, first, splits - 1, proxies) &&
                   append_boxes(tree, second, splits - 1, proxies);
        }
    }

    const Hierarchy& hierarchy = scene.hierarchy;
    Cuboid box = cuboid_of(tree, part);
    float margin_pixels = hierarchy.group(tree.group).summary.margin_pixels;
    if (tree.group.is_leaf() && std::has_single_bit(part.lanes)) {
        const std::uint32_t leaf = tree.group.index();
        const bool turned = options.oriented_boxes && (hierarchy.leaves[leaf].exact & lanes) == 0;
        if (turned || margin_pixels > 0) {
            const InstanceRecord& instance =
                scene.instances[hierarchy.lanes[leaf].slots[std::countr_zero(lanes)]];
            margin_pixels = instance.margin_pixels;
            if (turned) {
                box = cuboid_around(place_box(scene.local_box(instance), instance), view.origin);
            }
        }
    }
    return proxy_maker_.make(box, margin_pixels, proxies.emplace_back());
}

void Frame::query(std::span<const ProxyQuery> queries, std::span<const ProxyBox> proxies) {
    counters.queries += static_cast<std::uint32_t>(queries.size());
    counters.proxies += static_cast<std::uint32_t>(proxies.size());
    pool.device.query(queries, proxies);
}

float Frame::list(const Place& place) {
    const GroupTree& tree = *place.tree;
    const LaneMask lanes = place.part->lanes & tree.in_view;
    lists.add_plain(scene.hierarchy.ids[tree.group.index()], lanes & ~tree.special_lanes);
    return place.part->cost - list_special(tree.group.index(), lanes & tree.special_lanes);
}

float Frame::list_special(std::uint32_t leaf, LaneMask lanes) {
    float saved = 0;
    for_each_lane(lanes, [&](std::uint32_t lane) {
        const InstanceRecord& instance = scene.instances[scene.hierarchy.lanes[leaf].slots[lane]];
        const std::uint32_t level = lists.add(scene, instance, setup.levels,
                                              options.back_to_front ? &depth_plane_ : nullptr);
        if (level == 0) return;
        const std::vector<LevelRecord>& levels = scene.meshes[instance.mesh].levels;
        saved += cost_of(levels[0], options) - cost_of(levels[level], options);
    });
    return saved;
}

void Frame::list_leaf(std::uint32_t leaf, PlaneMask crossed) {
    list_special(leaf, test_leaf(scene, frustum_, leaf, crossed));
}

void Frame::list_unbounded() {
    for (const std::uint32_t leaf : scene.hierarchy.unbounded_leaves) {
        list_leaf(leaf, frustum_.all_planes);
    }
}

void Frame::list_frustum() {
    walk_leaves(scene, frustum_, every_child, [&](std::uint32_t leaf, PlaneMask crossed) {
        list_leaf(leaf, crossed);
        return true;
    });
}

void Frame::draw_listed() {
    draw(DrawStage::occluders, lists.take_occluders());
}

void Frame::finish() {
    draw_listed();
    lists.close();
    for (const DrawStage stage : {DrawStage::after_queries, DrawStage::see_through}) {
        draw(stage, lists.stage(stage));
    }
}

void Frame::draw(DrawStage stage, const InstanceList& list) {
    if (list.ids.empty()) return;
    ++counters.draw_calls;
    pool.device.draw(stage, list);
}

}  // namespace sightline::queries
