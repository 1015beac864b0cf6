#pragma once

#include <deque>

#include "gpu/plan/buffer_store.hpp"

namespace sightline::gpu {

/// One use of memory, such as a table. The buffer behind it changes as it grows, and for all but
/// `Memory::device` with each `BufferPool::renew`.
class Buffer {
public:
    [[nodiscard]] BufferId id() const { return current_.id; }  ///< 0 until it has a size.
    [[nodiscard]] std::uint64_t bytes() const { return current_.bytes; }
    [[nodiscard]] BufferRange whole() const { return {id(), bytes()}; }

private:
    friend class BufferPool;
    friend class PlanBuilder;

    struct Allocation {
        BufferId id = 0;
        std::uint64_t bytes = 0;
        std::uint64_t taken_in = 0;
        std::uint64_t busy_until = 0;  // The first frame that may take it again.
        std::uint64_t used_bytes = 0;
    };

    Memory memory_ = Memory::device;
    BufferRole role_ = BufferRole::none;
    const char* contents_ = "";
    Allocation current_;
    std::vector<Allocation> turns_;  // Of host bytes, which for a device buffer are its staging.
    bool to_clear_ = false;
    steps::Copy move_;  // Of its contents, from the buffer that it outgrew.
};

/// Buffers that grow, and the transfers that they are waiting for. It throws `Error`.
class BufferPool {
public:
    BufferPool(BufferStore& store, const DeviceLimits& limits, std::uint32_t frames_in_flight);

    /// It lives as long as the pool. An error says that "the `contents` need a buffer of" a size.
    Buffer& add(Memory memory, const char* contents, BufferRole role = BufferRole::none);

    /// A frame that begins again was discarded.
    void begin_frame(std::uint64_t frame) noexcept;

    enum class Contents : std::uint8_t { dropped, kept, kept_then_zeros };

    /// Makes a device buffer at least this large, and returns whether it had to grow.
    bool reserve(Buffer& buffer, std::uint64_t bytes, Contents contents);

    void clear(Buffer& buffer);

    /// Memory to write a run of a device buffer's rows into. It may be slow to read.
    template <typename Row>
    std::span<Row> write_rows(Buffer& table, std::size_t first, std::size_t count) {
        return {reinterpret_cast<Row*>(stage(table, first * sizeof(Row), count * sizeof(Row))),
                count};
    }

    /// Moves any other buffer to memory that nothing in flight uses, and returns the bytes to fill.
    /// A read-back can be read until it is renewed `frames_in_flight + extra_frames` frames later.
    std::span<std::byte> renew(Buffer& buffer, std::uint64_t bytes, std::uint32_t extra_frames = 0);

    /// What came back of a buffer, by the id that it had in a frame that has finished.
    [[nodiscard]] const std::byte* read(BufferId buffer) const { return store_.host_bytes(buffer); }

    [[nodiscard]] std::uint64_t max_bytes() const { return max_bytes_; }
    [[nodiscard]] std::uint32_t frames_in_flight() const { return frames_in_flight_; }

private:
    friend class PlanBuilder;

    struct Staged {
        const Buffer* table;
        steps::Copy copy;
    };

    void check_size(const Buffer& buffer, std::uint64_t bytes) const;
    [[nodiscard]] std::uint64_t rounded_up(std::uint64_t bytes) const;
    Buffer::Allocation take_turn(Buffer& buffer, std::uint64_t bytes, std::uint32_t extra_frames);
    std::byte* stage(Buffer& table, std::uint64_t offset, std::uint64_t bytes);
    void note_transfer(Buffer& buffer);
    void forget_transfers() noexcept;

    BufferStore& store_;
    std::uint64_t max_bytes_;
    std::uint32_t frames_in_flight_;
    std::uint64_t frame_ = 0;
    std::deque<Buffer> buffers_;
    std::vector<Upload> uploads_;
    std::vector<Buffer*> cleared_or_moved_;
    std::vector<Staged> staged_;
};

}  // namespace sightline::gpu
