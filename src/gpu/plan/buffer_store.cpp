#include "gpu/plan/buffer_store.hpp"

#include "support/errors.hpp"

namespace sightline::gpu {

BufferStore::~BufferStore() {
    if (allocator_.destroy == nullptr) return;
    for (const auto& [id, entry] : entries_) allocator_.destroy(allocator_.user, id);
}

void BufferStore::begin_frame(std::uint64_t frame) noexcept {
    frame_ = frame;
    created_.erase(created_.begin(), created_.begin() + std::ptrdiff_t(listed_.created));
    retired_.erase(retired_.begin(), retired_.begin() + std::ptrdiff_t(listed_.retired));
    repeat_frame();
    std::erase_if(entries_, [&](const auto& pair) {
        const Entry& entry = pair.second;
        // A frame that begins again was discarded, and so was what it made.
        const bool is_free =
            entry.retired_in != 0 &&
            (entry.created_in == frame || entry.retired_in + frames_in_flight_ <= frame);
        if (is_free) release(pair.first, entry);
        return is_free;
    });
}

void BufferStore::release(BufferId buffer, const Entry& entry) noexcept {
    if (allocator_.destroy != nullptr) return allocator_.destroy(allocator_.user, buffer);
    std::erase_if(created_, [&](const BufferDesc& desc) { return desc.id == buffer; });
    if (entry.was_listed) retired_.push_back(buffer);
}

BufferId BufferStore::create(BufferDesc buffer) {
    buffer.id = ++last_id_;
    Entry& entry = entries_[buffer.id] = {.bytes = buffer.bytes, .created_in = frame_};
    bool host_has_it = false;
    try {
        if (allocator_.create != nullptr) {
            entry.host_bytes = value_or_throw(allocator_.create(allocator_.user, buffer));
            host_has_it = true;
        }
        if (buffer.memory != Memory::device && entry.host_bytes == nullptr) {
            entry.copy.resize(static_cast<std::size_t>(buffer.bytes));
            entry.host_bytes = entry.copy.data();
        }
        if (!host_has_it) {
            retired_.reserve(retired_.size() + entries_.size());  // So that `release` cannot fail.
            created_.push_back(buffer);
        }
    } catch (...) {
        if (host_has_it) release(buffer.id, entry);
        entries_.erase(buffer.id);
        throw;
    }
    return buffer.id;
}

void BufferStore::retire(BufferId buffer, std::uint64_t last_frame) noexcept {
    entries_.find(buffer)->second.retired_in = last_frame;
}

std::uint64_t BufferStore::bytes() const noexcept {
    std::uint64_t sum = 0;
    for (const auto& [id, entry] : entries_) sum += entry.bytes;
    return sum;
}

void BufferStore::list_changes(Plan& plan) noexcept {
    plan.created = std::span(created_).subspan(listed_.created);
    plan.retired = std::span(retired_).subspan(listed_.retired);
    for (const BufferDesc& buffer : plan.created)
        entries_.find(buffer.id)->second.was_listed = true;
    before_last_plan_ = std::exchange(listed_, {created_.size(), retired_.size()});
}

}  // namespace sightline::gpu
