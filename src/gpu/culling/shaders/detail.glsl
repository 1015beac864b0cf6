// Which part of a candidate is drawn, by the rules of scene/level_choice.hpp. The arithmetic is
// precise, so that every pass and every view with the same rule agrees.

const uint no_part = ~0u;

struct Detail {
    uint part;
    bool fades;
    bool steady;  // The next frame will choose the same, unless the eye outruns its margin.
};

// The coarsest whose error is good enough where the nearest point has this w.
uint level_at(Batch batch, float w, float scale) {
    precise float error = min(w * view.level_error_per_w / scale, largest_coordinate);
    return uint(dot(step(batch.errors_1_to_4, vec4(error)) + step(batch.errors_5_to_8, vec4(error)), vec4(1.0)));
}

// A clustered instance is drawn by its clusters at the finest level, and whole at the others.
uint part_at(Batch batch, uint cluster, uint level) {
    if (cluster != whole) return level == 0u ? cluster : no_part;
    return level == 0u && has(batch.flags, batch_clustered) ? no_part : batch.last_cluster + level;
}

Detail choose_detail(Candidate candidate, Batch batch) {
    uint pin = candidate.flags >> item_pin_shift;
    uint level = min(max(pin, 1u), level_count(batch)) - 1u;
    Detail detail = Detail(part_at(batch, candidate.cluster, level), false, true);
    bool stays = !has(candidate.flags, item_placed);
    bool chooses = pin == 0u && level_count(batch) > 1u;
    bool ranged = has(variant, with_rare_work) && has(candidate.flags, item_ranged);
    if (has(candidate.flags, item_untrusted)) {
        detail.steady = stays || !(chooses || ranged);
        return detail;
    }

    float scale = uintBitsToFloat(candidate.item.detail);
    if (ranged) {
        Distances range = load_distances(candidate.item.detail);
        scale = range.scale;
        precise vec3 away =
            difference(range.anchor, range.anchor_residue, view.level_origin, view.level_origin_residue) - view.level_eye;
        precise float d = sqrt(away.x * away.x + away.y * away.y + away.z * away.z);
        if (d < range.limits.x || d >= range.limits.w) return Detail(no_part, false, true);
        float margin = view.travel + 16.0 * rounding * (d + sum_of(abs(view.level_eye)));
        detail.fades = d < range.limits.y || d >= range.limits.z;
        detail.steady = stays && max(d - margin, 0.0) >= range.limits.y && d + margin < range.limits.z;
    }
    if (chooses) {
        WorldBox box = unpack_box(candidate.item.box, view.level_origin, view.level_origin_residue);
        vec4 row = view.level_w_row;
        precise float w = abs(row.x * box.centre.x + row.y * box.centre.y + row.z * box.centre.z + row.w);
        for (int i = 0; i < 3; ++i) {
            precise float along = row.x * box.axes[i].x + row.y * box.axes[i].y + row.z * box.axes[i].z;
            w -= abs(along);
        }
        detail.part = part_at(batch, candidate.cluster, level_at(batch, w, scale));
        if (late_phase) {
            float size = sum_of(extent_of(box.axes));
            float margin = view.turn * (distance(box.centre, view.level_eye) + size) + view.shift +
                           16.0 * rounding * (dot(abs(row.xyz), abs(box.centre) + size) + abs(row.w));
            detail.steady = detail.steady && stays &&
                            level_at(batch, w - margin, scale) == level_at(batch, w + margin, scale);
        }
    }
    return detail;
}

// Roughly what drawing it costs, if each level has half the triangles of the one before.
uint weight_of(Batch batch, uint part) {
    return max(batch.weight >> level_of(batch, part), 1u);
}
