#include "core/support.hpp"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <limits>
#include <stdexcept>

#include "core/oracle.hpp"
#include "frustum/light_volumes.hpp"
#include "frustum/traversal.hpp"
#include "support/left_handed.hpp"

namespace sightline::test {
namespace {

Matrix4 to_array(const glm::mat4& matrix) {
    Matrix4 elements;
    std::copy_n(glm::value_ptr(matrix), elements.size(), elements.begin());
    return elements;
}

Ids sorted(Ids room, const IdList& list) {
    room.resize(list.count);
    std::ranges::sort(room);
    return room;
}

bool holds(const Summary& summary, const InstanceRecord& instance, const Corners& corners) {
    const LayerMask layers = layers_of(instance);
    const auto inside = [&](const DVec3& corner) {
        for (int axis = 0; axis < 3; ++axis) {
            if (corner[axis] < summary.extent.min[axis] - 1e-8) return false;
            if (corner[axis] > summary.extent.max[axis] + 1e-8) return false;
        }
        return true;
    };
    return std::ranges::all_of(corners, inside) && (layers & ~summary.any_layers) == 0 &&
           (summary.all_layers & ~layers) == 0 && instance.margin_pixels <= summary.margin_pixels;
}

const char* fault_above(const SceneData& scene, const InstanceRecord& instance) {
    const Hierarchy& tree = scene.hierarchy;
    const Corners corners = corners_of(scene.local_box(instance), instance.transform());
    for (Child child = Child::leaf(instance.item / leaf_size);;) {
        const Group& group = tree.group(child);
        if (!holds(group.summary, instance, corners)) return "a summary misses an instance";
        if (child == Child::node(tree.root)) return nullptr;
        const std::uint32_t above = group.parent != no_index ? group.parent : tree.root;
        const Node& parent = tree.nodes[above];
        if (group.lane_in_parent >= parent.count ||
            parent.children[group.lane_in_parent] != child) {
            return "a parent does not know its child";
        }
        if (child.is_leaf() && parent.leaf_counts[group.lane_in_parent] != group.count) {
            return "a parent has the wrong count for a leaf";
        }
        child = Child::node(above);
    }
}

}  // namespace

void require(const Result<void>& result) {
    if (!result) throw std::runtime_error(describe(result));
}

std::string describe(const Result<void>& result) {
    if (result) return "success";
    constexpr std::array names{"invalid_argument", "stale_handle", "out_of_order", "limit",
                               "out_of_memory"};
    return names.at(static_cast<std::size_t>(result.error().code())) + std::string(": ") +
           result.error().message();
}

float Random::between(float low, float high) {
    return low + (high - low) * static_cast<float>(below(1 << 24)) * 0x1p-24F;
}

Vec3 Random::vector(float reach) {
    return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
}

DVec3 Random::near(const DVec3& point, float reach) {
    const Vec3 offset = vector(reach);
    return {point[0] + offset[0], point[1] + offset[1], point[2] + offset[2]};
}

Transform Random::transform(const DVec3& site, float reach) {
    Transform result{.position = near(site, reach)};
    const bool aligned = one_in(2);
    const float size = one_in(50) ? 40 : 2;
    for (int element = 0; element < 9; ++element) {
        result.basis[element] = aligned && element % 4 != 0 ? 0 : between(-size, size);
    }
    return result;
}

View view_of(const Camera& camera) {
    const double near_distance = camera.near_distance;
    const double far_distance = camera.far_distance;
    const double lowest = camera.clip.depth_range == DepthRange::minus_one_to_one ? -1 : 0;
    const double at_near = camera.clip.reversed_depth ? 1 : lowest;
    const double at_far = camera.clip.reversed_depth ? lowest : 1;
    const bool parallel = camera.parallel_height > 0;

    glm::dmat4 projection(0);
    projection[1][1] = parallel ? 2 / camera.parallel_height : std::sqrt(3.0);
    projection[0][0] = projection[1][1] * 1080 / 1920;
    if (parallel) {
        projection[2][2] = (at_near - at_far) / (far_distance - near_distance);
        projection[3] = {camera.off_axis, 0, at_near + projection[2][2] * near_distance, 1};
    } else {
        projection[3][2] = (at_near - at_far) / (1 / near_distance - 1 / far_distance);
        projection[2] = {camera.off_axis, 0, projection[3][2] / far_distance - at_far, -1};
    }
    const glm::vec3 forward = glm::make_vec3(camera.forward.data());
    const View view{.view = to_array(glm::lookAt(glm::vec3(0), forward, glm::vec3(0, 1, 0))),
                    .projection = to_array(projection),
                    .viewport = {.width = 1920, .height = 1080},
                    .clip = camera.clip,
                    .origin = camera.eye,
                    .culled_faces = CulledFaces::back,
                    .samples = 1};
    return camera.left_handed ? tests::left_handed(view) : view;
}

Camera random_camera(Random& random, const DVec3& site, float reach) {
    Camera camera{
        .eye = random.near(site, reach),
        .forward = random.vector(1),
        .near_distance = random.between(1, 10),
        .far_distance = random.between(30, 200),
        .parallel_height = random.one_in(3) ? random.between(10, 100) : 0,
        .off_axis = random.one_in(3) ? random.between(-2, 2) : 0,
        .clip = {random.one_in(2) ? DepthRange::zero_to_one : DepthRange::minus_one_to_one,
                 random.one_in(2), random.one_in(2)}};
    camera.left_handed = camera.forward[0] > 0;
    if (camera.parallel_height == 0 && random.one_in(3)) {
        camera.far_distance = std::numeric_limits<float>::infinity();
    }
    return camera;
}

Ids cull(const Scene& scene, const View& view) {
    require(share_data(scene)->check_committed());
    Ids room(scene.instance_count() + leaf_size);
    IdList list{room.data()};
    cull_frustum(*share_data(scene), {view, require(set_up_view(view))}, list);
    return sorted(std::move(room), list);
}

std::vector<Ids> cull_together(const Scene& scene, const std::vector<View>& views) {
    std::vector<Ids> results(views.size(), Ids(scene.instance_count() + leaf_size));
    std::vector<ViewFrustum> frusta(views.size());
    std::vector<IdList> lists(views.size());
    for (std::size_t view = 0; view < views.size(); ++view) {
        frusta[view] = {views[view], require(set_up_view(views[view]))};
        lists[view] = {results[view].data()};
    }
    cull_frusta(*share_data(scene), frusta, lists);
    std::ranges::transform(results, lists, results.begin(), sorted);
    return results;
}

Result<Ids> cull(const Scene& scene, const ConeVolume& cone, std::uint32_t layers) {
    Ids room(scene.instance_count() + leaf_size);
    IdList list{room.data()};
    const Result<void> result = cull_volume(*share_data(scene), cone, layers, list);
    if (!result) return result.error();
    return sorted(std::move(room), list);
}

TrackedScene::TrackedScene(const SceneDesc& desc)
    : scene(require(Scene::create(desc))),
      cube(require(scene.add_mesh({.bounds = unit_cube}))),
      cube_box{{}, {{{0.5F, 0, 0}, {0, 0.5F, 0}, {0, 0, 0.5F}}}} {}

std::uint32_t TrackedScene::add(InstanceDesc desc) {
    if (desc.mesh == MeshHandle{}) desc.mesh = cube;
    desc.id = next_id_++;
    entries[desc.id] = {require(scene.add(desc)), desc};
    return desc.id;
}

std::uint32_t TrackedScene::add_cube(const DVec3& centre, float side) {
    return add({.transform = {{side, 0, 0, 0, side, 0, 0, 0, side}, centre}});
}

OrientedBox TrackedScene::box_of(const InstanceDesc& desc) const {
    const auto* own = std::get_if<OrientedBox>(&desc.bounds);
    return own != nullptr ? *own : cube_box;
}

Ids TrackedScene::drawn(const View& view) {
    require(scene.commit());
    return cull(scene, view);
}

std::string TrackedScene::disagreement(const View& view) {
    const Ids ids = drawn(view);
    auto next = ids.begin();
    for (const auto& [id, entry] : entries) {
        const bool kept = next != ids.end() && *next == id;
        if (kept) ++next;
        // Wider far from the eye, where a float's depth cannot place the far plane.
        const DVec3& position = entry.desc.transform.position;
        const double distance =
            std::hypot(position[0] - view.origin[0], position[1] - view.origin[1],
                       position[2] - view.origin[2]);
        const Verdict verdict = judge(entry.desc, box_of(entry.desc), view, 0.01 + distance * 1e-3);
        if (verdict == (kept ? Verdict::drop : Verdict::keep)) {
            return "instance " + std::to_string(id) + (kept ? " was kept" : " was lost");
        }
    }
    return next == ids.end() ? "" : "id " + std::to_string(*next) + " is repeated or was removed";
}

std::string hierarchy_fault(const Scene& scene) {
    const SceneData& data = *share_data(scene);
    std::size_t lanes_in_use = 0;
    for (std::uint32_t leaf = 0; leaf < data.leaf_count(); ++leaf) {
        std::uint32_t item = leaf * leaf_size;
        for (const std::uint32_t slot : data.leaf_slots(leaf)) {
            const InstanceRecord& instance = data.instances[slot];
            if (instance.mesh == no_index || instance.item != item++) return "a lane is stale";
            if (instance.moving != data.hierarchy.leaves[leaf].moving) return "a mover is astray";
            const bool unbounded = data.hierarchy.leaves[leaf].unbounded;
            if (unbounded == data.world_box(instance).trusted) return "a leaf is of the wrong kind";
            const char* fault = unbounded ? nullptr : fault_above(data, instance);
            if (fault != nullptr) return fault;
            ++lanes_in_use;
        }
    }
    return lanes_in_use == scene.instance_count() ? "" : "an instance has no lane";
}

}  // namespace sightline::test
