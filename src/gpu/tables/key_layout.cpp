#include "gpu/tables/key_layout.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include "sightline/gpu.hpp"

namespace sightline::gpu {
namespace {

constexpr std::uint32_t least_block_shift = std::countr_zero(keys_per_vector);

std::uint32_t finest_parts(const MeshRecord& mesh, bool clustered) {
    return clustered ? static_cast<std::uint32_t>(mesh.clusters.size()) : 1;
}

Draw draw_of_part(const MeshRecord& mesh, bool clustered, std::uint32_t part) {
    const std::uint32_t finest = finest_parts(mesh, clustered);
    const std::uint32_t level = part < finest ? 0 : part - finest + 1;
    const DrawRange& range = mesh.levels[level].range;
    Draw draw{.count = range.count,
              .first = range.first,
              .vertex_offset = static_cast<uint>(range.vertex_offset),
              .part = level};
    if (clustered && level == 0) {
        draw.first += mesh.clusters[part].first_index;
        draw.count = mesh.clusters[part].index_count;
        draw.part = DrawCommand::cluster_part + part;
    }
    return draw;
}

/// The fields that the mesh decides.
Batch batch_of_mesh(const MeshRecord& mesh, bool clustered) {
    const std::uint32_t finest = finest_parts(mesh, clustered);
    const auto levels = static_cast<uint>(mesh.levels.size());
    const vec4 never(std::numeric_limits<float>::max());
    Batch row{.flags = (clustered ? batch_clustered : 0) | levels << batch_levels_shift,
              .last_cluster = finest - 1,
              .weight = (mesh.levels[0].range.count / 3 / finest >> weight_shift) + 1,
              .errors_1_to_4 = never,
              .errors_5_to_8 = never};
    for (int level = 1; level < static_cast<int>(levels); ++level) {
        (level <= 4 ? row.errors_1_to_4 : row.errors_5_to_8)[(level - 1) % 4] =
            mesh.levels[level].error;
    }
    return row;
}

std::uint32_t block_shift_of(const Segment& segment, BlockSize size) {
    const BatchState& first = *segment.batches.front();
    std::uint32_t shift = size.key_shift;
    if (first.parts <= most_block_draws) return shift;
    // Keys can begin within one draw and end within another.
    while (shift > least_block_shift && (1U << shift) / first.capacity + 2 > most_block_draws)
        --shift;
    return shift;
}

}  // namespace

ListRoom& ListRoom::operator+=(const ListRoom& other) {
    return *this = {commands + other.commands, ids + other.ids, cluster_ids + other.cluster_ids,
                    weight + other.weight};
}

ListRoom& ListRoom::operator-=(const ListRoom& other) {
    return *this = {commands - other.commands, ids - other.ids, cluster_ids - other.cluster_ids,
                    weight - other.weight};
}

double BlockSize::load_of(const BatchState& batch) const {
    return std::max(static_cast<double>(batch.keys()) / (1U << key_shift),
                    static_cast<double>(batch.parts) / most_block_draws);
}

std::uint32_t parts_of(const MeshRecord& mesh, bool clustered) {
    return finest_parts(mesh, clustered) + static_cast<std::uint32_t>(mesh.levels.size()) - 1;
}

void KeyLayout::lay_out(const SceneData& scene, Segment& segment, BlockSize size,
                        DeviceTables& tables) {
    std::uint64_t keys = 0;
    std::uint64_t members = 0;
    std::uint64_t draws = 0;
    for (const BatchState* batch : segment.batches) {
        keys += batch->keys();
        members += batch->capacity;
        draws += batch->parts;
    }
    segment.key_span =
        key_span_.allocate((keys + keys_per_vector - 1) / keys_per_vector * keys_per_vector);
    segment.keys = static_cast<std::uint32_t>(keys);
    segment.block_shift = block_shift_of(segment, size);
    segment.members = members_.allocate(members);
    segment.draws = draws_.allocate(draws);
    segment.draw_rows = tables.allocate<Draw>(draws);
    segment.first_block_row = tables.allocate<uvec4>();
    segment.blocks = divide_up(keys, 1U << segment.block_shift);

    std::uint32_t key = segment.key_span.first;
    std::uint32_t member = segment.members.first;
    std::uint32_t draw = 0;
    for (BatchState* batch : segment.batches) {
        batch->segment = &segment;
        const MeshRecord& mesh = scene.meshes[batch->key.mesh];
        Batch row = batch_of_mesh(mesh, batch->key.clustered);
        row.first_key = key;
        row.capacity = batch->capacity;
        row.first_draw = segment.draws.first + draw;
        row.first_member = member;
        row.flags |= segment.flags | segment.block_shift << batch_block_shift;
        row.first_block_row = segment.first_block_row.first;
        tables.write(batch->row, 0, row);
        for (std::uint32_t part = 0; part < batch->parts; ++part, key += batch->capacity) {
            Draw own = draw_of_part(mesh, batch->key.clustered, part);
            own.first_key = key;
            own.first_member = member;
            own.mesh = batch->key.mesh;
            tables.write(segment.draw_rows, draw++, own);
        }
        member += batch->capacity;

        const std::uint64_t ids = std::uint64_t{batch->capacity} * (row.last_cluster + 1);
        segment.room += {(segment.flags & batch_separate) != 0 ? ids : batch->parts, ids,
                         batch->key.clustered ? ids : 0, ids * row.weight};
    }
}

void KeyLayout::release(Segment& segment, DeviceTables& tables) {
    key_span_.release(segment.key_span);
    members_.release(segment.members);
    draws_.release(segment.draws);
    tables.release(segment.first_block_row);
    segment.blocks = 0;
    tables.release(segment.draw_rows);
    segment.room = {};
}

KeySizes KeyLayout::sizes() const {
    return {key_span_.end() / 32, members_.end(), draws_.end()};
}

Block block_row(const Segment& segment, std::uint32_t index, const Span& range_blocks) {
    const std::uint32_t first = index << segment.block_shift;
    const std::uint32_t keys = std::min(segment.keys - first, 1U << segment.block_shift);
    std::uint32_t first_draw = 0;
    std::uint32_t draws = segment.draws.count;
    if (segment.blocks > 1) {
        const std::uint32_t capacity = segment.members.count;
        first_draw = first / capacity;
        draws = (first + keys - 1) / capacity - first_draw + 1;
    }
    return {.first_key = segment.key_span.first + first,
            .keys_draws = keys | draws << 16,
            .first_draw = segment.draws.first + first_draw,
            .draw_rows = segment.draw_rows.first + first_draw * draw_vectors,
            .range = segment.range,
            .range_first_block = range_blocks.first,
            .range_last_block = range_blocks.first + range_blocks.count - 1,
            .flags = segment.flags};
}

}  // namespace sightline::gpu
