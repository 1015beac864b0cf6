#include "gpu/buffer_set.hpp"

#include <algorithm>
#include <utility>

#include "support/errors.hpp"

namespace sightline::gpu {
namespace {

constexpr std::uint64_t smallest_buffer = 256;

Memory memory_of(uint binding) {
    switch (binding) {
        case bind_views:
        case bind_view_tables:
            return Memory::constants;
        case bind_edits:
            return Memory::upload;
        case bind_report:
            return Memory::readback;
        default:
            return Memory::device;
    }
}

const char* contents_of(uint binding) {
    switch (binding) {
        case bind_items:
        case bind_leaves:
        case bind_local_boxes:
            return "instances";
        case bind_clusters:
        case bind_patches:
            return "clusters";
        case bind_pyramid:
            return "depth pyramids";
        case bind_edits:
            return "edits";
        default:
            return "draw lists of these views";
    }
}

}  // namespace

BufferSet::BufferSet(BufferStore& store, const DeviceLimits& limits, std::uint32_t frames_in_flight)
    : store_(store),
      // Shaders address words with 32 bits.
      max_bytes_(std::min<std::uint64_t>(limits.max_buffer_bytes, 0xFFFFFF00) &
                 ~(smallest_buffer - 1)),
      frames_in_flight_(frames_in_flight),
      buffers_(std::size_t{frames_in_flight} * binding_count),
      kept_staging_(buffers_.size()) {}

void BufferSet::begin_frame(std::uint64_t frame) {
    store_.begin_frame(frame);
    slot_ = static_cast<std::uint32_t>(frame % frames_in_flight_);
    clears_ = {};
    moves_ = {};
    uploads_.clear();
    staged_before_ = std::exchange(staged_, {});
    edit_values_.clear();
    edit_addresses_.clear();
}

std::size_t BufferSet::index_of(uint binding) const {
    return memory_of(binding) == Memory::device ? binding : slot_ * binding_count + binding;
}

bool BufferSet::reserve(uint binding, std::uint64_t bytes, Contents contents) {
    Buffer& buffer = buffers_[index_of(binding)];
    if (buffer.id != 0 && bytes <= buffer.bytes) return false;
    if (bytes > max_bytes_) {
        throw make_error(ErrorCode::limit,
                         "the %s need a buffer of %llu MiB, past this device's limit of %llu MiB",
                         contents_of(binding), static_cast<unsigned long long>(bytes >> 20) + 1,
                         static_cast<unsigned long long>(max_bytes_ >> 20));
    }
    // By only an eighth, which keeps a scene that has just grown within 100 bytes an instance.
    bytes = std::max(bytes, buffer.bytes + buffer.bytes / 8);
    bytes = std::min((bytes / smallest_buffer + 1) * smallest_buffer, max_bytes_);
    const Buffer grown{store_.create(bytes, memory_of(binding)), bytes};

    Copy& move = moves_[binding];
    if (contents == Contents::dropped) {
        move = {};
    } else if (move.source == 0) {
        move = {.source = buffer.id, .bytes = buffer.bytes};
    }
    if (contents == Contents::kept_then_zeros) clears_[binding] = true;
    release(buffer);
    buffer = grown;
    return true;
}

void BufferSet::clear(uint binding) {
    clears_[binding] = true;
    moves_[binding] = {};
}

void BufferSet::release(Buffer& buffer) noexcept {
    if (buffer.id != 0) store_.retire(buffer.id);
    buffer = {};
}

std::byte* BufferSet::mapped(uint binding) {
    return store_.mapped(id(binding));
}

std::byte* BufferSet::stage(uint table, std::uint64_t offset, std::uint64_t bytes) {
    if (bytes == 0) return nullptr;
    const bool recurs = staged_before_[table] && !staged_[table];
    staged_[table] = true;
    BufferId staging = 0;
    if (recurs) {
        Buffer& kept = kept_staging_[slot_ * binding_count + table];
        if (kept.bytes < bytes) {
            release(kept);
            const std::uint64_t room = std::max(bytes, std::min(bytes + bytes / 8, max_bytes_));
            kept = {store_.create(room, Memory::upload), room};
        }
        staging = kept.id;
    } else {
        staging = store_.create(bytes, Memory::upload);
        store_.retire(staging);
    }
    uploads_.push_back({table, {.source = staging, .target_offset = offset, .bytes = bytes}});
    return store_.mapped(staging);
}

std::uint32_t BufferSet::plan_uploads(PassPlan& plan) {
    const std::size_t edits = edit_values_.size();
    const std::size_t value_bytes = edits * sizeof(uvec4);
    const std::uint64_t needed = value_bytes + (edits + 3) * sizeof(uint);
    if (needed > bytes(bind_edits)) {
        // With room to spare, since the same moves touch more leaves on some frames than on others.
        reserve(bind_edits, std::max(needed, std::min(needed * 2, max_bytes_)), Contents::dropped);
    }
    if (edits != 0) {
        std::memcpy(mapped(bind_edits), edit_values_.data(), value_bytes);
        std::memcpy(mapped(bind_edits) + value_bytes, edit_addresses_.data(), edits * sizeof(uint));
    }
    for (uint binding = 0; binding < bind_transforms; ++binding) {
        reserve(binding, 0, Contents::dropped);
        plan.bindings[binding] = id(binding);
        if (!staged_[binding]) release(kept_staging_[slot_ * binding_count + binding]);
    }

    const auto end_stage = [&] {
        if (!std::holds_alternative<Barrier>(plan.steps.back())) {
            plan.steps.emplace_back(Barrier::transfers);
        }
    };
    for (uint binding = 0; binding < binding_count; ++binding) {
        if (clears_[binding]) plan.steps.emplace_back(Clear{id(binding)});
    }
    end_stage();
    for (uint binding = 0; binding < binding_count; ++binding) {
        moves_[binding].target = id(binding);
        if (moves_[binding].source != 0) plan.steps.emplace_back(moves_[binding]);
    }
    end_stage();
    for (Upload& upload : uploads_) {
        upload.copy.target = id(upload.table);
        plan.steps.emplace_back(upload.copy);
    }
    end_stage();
    return static_cast<std::uint32_t>(edits);
}

}  // namespace sightline::gpu
