#include "gpu/buffer_set.hpp"

namespace sightline::gpu {
namespace {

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

BufferSet::BufferSet(BufferPool& pool) : pool_(pool) {
    for (uint binding = 0; binding < buffers_.size(); ++binding) {
        buffers_[binding] = &pool.add(memory_of(binding), contents_of(binding));
    }
    bindings_[bind_transforms] = {host_buffer};
}

void BufferSet::begin_frame() {
    edit_values_.clear();
    edit_addresses_.clear();
}

std::uint32_t BufferSet::upload_edits() {
    const std::size_t edits = edit_values_.size();
    const std::size_t value_bytes = edits * sizeof(uvec4);
    std::byte* bytes = renew(bind_edits, value_bytes + edits * sizeof(uint)).data();
    if (edits != 0) {
        std::memcpy(bytes, edit_values_.data(), value_bytes);
        std::memcpy(bytes + value_bytes, edit_addresses_.data(), edits * sizeof(uint));
    }
    for (uint binding = 0; binding < buffers_.size(); ++binding) {
        if (memory_of(binding) == Memory::device) reserve(binding, 0, Contents::dropped);
        bindings_[binding] = buffers_[binding]->whole();
    }
    return static_cast<std::uint32_t>(edits);
}

}  // namespace sightline::gpu
