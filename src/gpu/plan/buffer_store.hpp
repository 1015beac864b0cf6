#pragma once

#include <unordered_map>
#include <vector>

#include "gpu/plan/plan.hpp"

namespace sightline::gpu {

/// The buffers that the host has, and their bytes on its side. It tells the host of each change
/// through its allocator, or else in the next plan. It throws `Error` and `std::bad_alloc`.
class BufferStore {
public:
    explicit BufferStore(const PlanHost& host)
        : allocator_(host.allocator), frames_in_flight_(host.frames_in_flight) {}
    BufferStore(const BufferStore&) = delete;
    BufferStore& operator=(const BufferStore&) = delete;
    ~BufferStore();

    /// Frees what was retired in frames that have finished by the time this one is planned.
    void begin_frame(std::uint64_t frame) noexcept;

    /// Gives the buffer its id.
    BufferId create(BufferDesc buffer);

    /// Frees it once the last frame that uses it has finished.
    void retire(BufferId buffer, std::uint64_t last_frame) noexcept;

    /// Where an upload takes its bytes from, or a read-back leaves them.
    [[nodiscard]] std::byte* host_bytes(BufferId buffer) const {
        return entries_.at(buffer).host_bytes;
    }

    /// Whether those are the buffer's own memory.
    [[nodiscard]] bool is_mapped(BufferId buffer) const { return entries_.at(buffer).copy.empty(); }

    [[nodiscard]] std::uint64_t bytes() const noexcept;

    /// Adds the changes that no plan has listed.
    void list_changes(Plan& plan) noexcept;

    /// The next plan lists again what the last one did, or all of its frame's.
    void repeat_plan() noexcept { listed_ = before_last_plan_; }
    void repeat_frame() noexcept { listed_ = before_last_plan_ = {}; }

private:
    struct Entry {
        std::uint64_t bytes = 0;
        std::uint64_t created_in = 0;
        std::uint64_t retired_in = 0;
        bool was_listed = false;
        std::byte* host_bytes = nullptr;
        std::vector<std::byte> copy{};
    };
    struct Counts {
        std::size_t created = 0;
        std::size_t retired = 0;
    };

    void release(BufferId buffer, const Entry& entry) noexcept;

    PlanAllocator allocator_;
    std::uint32_t frames_in_flight_;
    std::unordered_map<BufferId, Entry> entries_;
    BufferId last_id_ = 0;
    std::uint64_t frame_ = 0;
    std::vector<BufferDesc> created_;  // In this frame, or not yet listed.
    std::vector<BufferId> retired_;    // Likewise.
    Counts listed_;
    Counts before_last_plan_;
};

}  // namespace sightline::gpu
