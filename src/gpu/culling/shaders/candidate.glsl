// What is tested: an instance in a leaf, or a cluster in a patch. Groups are numbered with the
// leaves first.

TABLE(bind_items, readonly, Item, items);
TABLE(bind_leaves, readonly, Leaf, leaves);

const uint whole = ~0u;

struct Candidate {
    Item item;
    uint flags;
    WorldBox box;
    uint cluster;  // In its mesh, or `whole`.
    bool faces_away;
    bool exists;  // Otherwise it is a lane past its group's last, and only safe to test.
};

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
    // In a fixed order, as in `transformed`.
    vec3 middle = fma(owner.basis_x, centre.xxx, fma(owner.basis_y, centre.yyy, fma(owner.basis_z, centre.zzz, position)));
    return WorldBox(middle, axes,
                    owner.slack + rounding * sum_of(abs(position)), owner.margin);
}

// Works in the mesh's space, where facing is the same under any scale, shear or mirror.
bool cone_faces_away(Patch owner, ClusterBounds cluster) {
    mat3 basis = basis_of(owner);
    float volume = length(basis[0]) * length(basis[1]) * length(basis[2]);
    if (cluster.cone_cosine <= 0.0 || volume > 1e30 || abs(determinant(basis)) <= max(0.01 * volume, least_divisor)) return false;
    vec3 eye = inverse(basis) * (view.eye.xyz - position_of(owner) * view.eye.w);
    bool other_side = determinant(basis) < 0.0 && has(view.flags, view_keeps_winding);
    vec3 sight = (cluster.centre * view.eye.w - eye) * (other_side ? -view.culled_side : view.culled_side);
    float least = dot(sight, cluster.cone_axis) * cluster.cone_cosine -
                  length(cross(sight, cluster.cone_axis)) * cluster.cone_sine;
    // Snapping can turn a triangle that is nearly edge-on, so stop some degrees short of that.
    return least > length(cluster.half_size) * view.eye.w + 0.05 * length(sight) +
                       rounding * sum_of(abs(eye));
}

bool is_patch(uint group) {
    return has(variant, with_patches) && group >= pass.leaf_count;
}

Patch patch_of(uint group) {
    return load_patch(pass.patch_rows + (group - pass.leaf_count) * patch_vectors);
}

uint member_count(uint group) {
    return is_patch(group) ? patch_of(group).count : leaves[group].count_margin & leaf_count_mask;
}

Candidate load_candidate(uint group, uint lane) {
    Item item = items[is_patch(group) ? patch_of(group).item : group * group_size + lane];
    bool exists = lane < member_count(group);
    if (!exists) item.batch = 0u;
    Candidate candidate =
        Candidate(item, exists ? flags_of(item.box) : 0u, unpack_box(item.box, view.origin, view.origin_residue), whole, false, exists);
    if (is_patch(group) && exists) {
        Patch owner = patch_of(group);
        ClusterBounds cluster = load_cluster(owner.first_cluster + lane * cluster_vectors);
        candidate.box = box_in_patch(owner, cluster.centre, cluster.half_size);
        candidate.cluster = owner.first_part + lane;
        candidate.faces_away = !has(candidate.flags, item_two_sided) && cone_faces_away(owner, cluster);
    }
    return candidate;
}

struct Group {
    WorldBox box;
    uint layers;
    uint count;
    bool bounded;
};

Group load_group(uint group) {
    if (is_patch(group)) {
        Patch owner = patch_of(group);
        return Group(box_in_patch(owner, owner.centre, owner.half_size), owner.layers, owner.count, true);
    }
    Leaf leaf = leaves[group];
    vec3 low = difference(leaf.low, vec3(0.0), view.origin, view.origin_residue);
    vec3 high = difference(leaf.high, vec3(0.0), view.origin, view.origin_residue);
    vec3 h = (high - low) * 0.5;
    return Group(WorldBox(low + h, mat3(h.x, 0, 0, 0, h.y, 0, 0, 0, h.z), 0.0, unpack_margin(leaf.count_margin)),
                 leaf.layers, leaf.count_margin & leaf_count_mask, !has(leaf.count_margin, leaf_unbounded));
}
