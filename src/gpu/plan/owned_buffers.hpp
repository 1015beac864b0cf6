#pragma once

#include <unordered_map>

#include "gpu/plan/plan.hpp"

namespace sightline::gpu {

/// Keeps a back end's buffers until the frames that use them have finished. A `Buffer` is made
/// from a device, a size and a `Memory`, and has `handle()`, `host_bytes()` and `bytes()`.
template <typename Device, typename Buffer>
class OwnedBuffers final : public BufferStore {
public:
    explicit OwnedBuffers(const Device& device) : device_(device) {}

    void begin_frame(std::uint64_t frame) noexcept override {
        frame_ = frame;
        std::erase_if(entries_, [&](const auto& pair) {
            const Entry& entry = pair.second;
            // A frame that begins again was discarded, and so was what it made.
            return entry.retired_in != 0 && (entry.created_in == frame ||
                                             entry.retired_in + device_.frames_in_flight <= frame);
        });
    }

    BufferId create(std::uint64_t bytes, Memory memory) override {
        entries_.emplace(last_id_ + 1, Entry{Buffer(device_, bytes, memory), frame_});
        return ++last_id_;
    }

    std::byte* host_bytes(BufferId buffer) override {
        return entries_.at(buffer).buffer.host_bytes();
    }
    void retire(BufferId buffer, std::uint64_t last_frame) noexcept override {
        entries_.find(buffer)->second.retired_in = last_frame;
    }

    [[nodiscard]] const Buffer& at(BufferId buffer) const { return entries_.at(buffer).buffer; }

    /// Null for the id 0.
    [[nodiscard]] typename Buffer::Handle handle(BufferId buffer) const noexcept {
        const auto found = entries_.find(buffer);
        return found == entries_.end() ? typename Buffer::Handle{} : found->second.buffer.handle();
    }

    [[nodiscard]] std::uint64_t bytes() const noexcept {
        std::uint64_t sum = 0;
        for (const auto& [id, entry] : entries_) sum += entry.buffer.bytes();
        return sum;
    }

private:
    struct Entry {
        Buffer buffer;
        std::uint64_t created_in = 0;
        std::uint64_t retired_in = 0;
    };

    const Device& device_;
    std::unordered_map<BufferId, Entry> entries_;
    BufferId last_id_ = 0;
    std::uint64_t frame_ = 0;
};

}  // namespace sightline::gpu
