// What is tested: an instance in a leaf, or a cluster in a patch. Groups are numbered with the
// leaves first.
#include "world_box.glsl"
#include "screen_box.glsl"
#include "view_volume.glsl"

TABLE(bind_items, readonly, Item, items);
TABLE(bind_batches, readonly, Batch, batches);
TABLE(bind_patches, readonly, Patch, patches);
TABLE(bind_clusters, readonly, ClusterBounds, clusters);

struct Candidate {
    WorldBox box;
    uint flags;
    uint layers;
    uint slot;
    uint id;
    uint batch;
    uint place;
    uint cluster;     // In its mesh, or `whole`.
    float level_key;  // Levels whose error is at most this are good enough.
    bool faces_away;
};

const uint whole = ~0u;

mat3 basis_of(Patch owner) {
    return mat3(owner.basis_x, owner.basis_y, owner.basis_z);
}

vec3 position_of(Patch owner) {
    return difference(owner.position, owner.position_residue, view.origin, view.origin_residue);
}

WorldBox box_in_patch(Patch owner, vec3 centre, vec3 half_size) {
    vec3 position = position_of(owner);
    mat3 axes = mat3(owner.basis_x * half_size.x, owner.basis_y * half_size.y,
                     owner.basis_z * half_size.z);
    return WorldBox(position + basis_of(owner) * centre, axes,
                    owner.slack + rounding * sum_of(abs(position)), owner.margin);
}

// Works in the mesh's space, where facing is the same under any scale, shear or mirror.
bool cone_faces_away(Patch owner, ClusterBounds cluster) {
    mat3 basis = basis_of(owner);
    float volume = length(basis[0]) * length(basis[1]) * length(basis[2]);
    if (cluster.cone_cosine <= 0.0 || !(abs(determinant(basis)) > 0.01 * volume)) return false;
    vec3 eye = inverse(basis) * (view.eye.xyz - position_of(owner) * view.eye.w);
    bool other_side = determinant(basis) < 0.0 && has(view.flags, view_keeps_winding);
    vec3 sight = (cluster.centre * view.eye.w - eye) * (other_side ? -view.culled_side : view.culled_side);
    float least = dot(sight, cluster.cone_axis) * cluster.cone_cosine -
                  length(cross(sight, cluster.cone_axis)) * cluster.cone_sine;
    // Snapping can turn a triangle that is nearly edge-on, so stop some degrees short of that.
    return least > length(cluster.half_size) * view.eye.w + 0.05 * length(sight) +
                       rounding * sum_of(abs(eye));
}

// The rule of choose_level(). It is precise, so that every pass draws the same level.
float level_key_of(Item item) {
    WorldBox box = unpack_box(item.box, view.level_origin, view.level_origin_residue);
    vec4 row = view.level_w_row;
    precise float w = abs(row.x * box.centre.x + row.y * box.centre.y + row.z * box.centre.z + row.w);
    for (int i = 0; i < 3; ++i) {
        precise float along = row.x * box.axes[i].x + row.y * box.axes[i].y + row.z * box.axes[i].z;
        w -= abs(along);
    }
    precise float key = w * view.level_error_per_w / item.scale;
    return key;
}

bool is_patch(uint group) {
    return has(variant, with_patches) && group >= pass.leaf_count;
}

Item load_item(uint group, uint lane) {
    return items[is_patch(group) ? patches[group - pass.leaf_count].item : group * group_size + lane];
}

Candidate make_candidate(Item item, uint group, uint lane) {
    Candidate candidate;
    candidate.box = unpack_box(item.box, view.origin, view.origin_residue);
    candidate.flags = flags_of(item.box);
    candidate.layers = item.box.layers;
    candidate.slot = item.box.slot_exponent & 0xFFFFFFu;
    candidate.id = item.id;
    candidate.batch = item.batch;
    candidate.place = item.place;
    candidate.cluster = whole;
    candidate.level_key = has(candidate.flags, item_untrusted) ? -1.0 : level_key_of(item);
    candidate.faces_away = false;
    if (is_patch(group)) {
        Patch owner = patches[group - pass.leaf_count];
        ClusterBounds cluster = clusters[owner.first_cluster + lane];
        candidate.box = box_in_patch(owner, cluster.centre, cluster.half_size);
        candidate.cluster = owner.first_part + lane;
        candidate.faces_away = !has(candidate.flags, item_two_sided) && cone_faces_away(owner, cluster);
    }
    return candidate;
}

const uint no_part = ~0u;

// A clustered instance is drawn by its clusters at the finest level, and whole at the others.
uint part_of(Candidate candidate, Batch batch) {
    float key = min(candidate.level_key, largest_coordinate);
    uint level = uint(dot(vec4(lessThanEqual(batch.errors_1_to_4, vec4(key))), vec4(1.0)) +
                      sum_of(vec3(lessThanEqual(batch.errors_5_to_7, vec3(key)))));
    if (candidate.cluster != whole) return level == 0u ? candidate.cluster : no_part;
    return level == 0u && has(batch.flags_range, batch_clustered) ? no_part
                                                                  : batch.last_cluster + level;
}

// Roughly what drawing it costs, if each level has half the triangles of the one before.
uint weight_of(Batch batch, uint part) {
    return max(batch.weight >> (max(part, batch.last_cluster) - batch.last_cluster), 1u);
}
