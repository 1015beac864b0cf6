#include "gpu/plan/buffer_pool.hpp"

#include <algorithm>

#include "support/errors.hpp"

namespace sightline::gpu {
namespace {

// Host bytes up to this size are worth less than the time to allocate them again.
constexpr std::uint64_t always_kept_bytes = 64 << 10;

// Larger uploads wait this long for another use. Staging is as large as its table, so it stays only
// while it is used on every frame.
constexpr std::uint64_t idle_frames_of_uploads = 64;

}  // namespace

BufferPool::BufferPool(BufferStore& store, const DeviceLimits& limits,
                       std::uint32_t frames_in_flight)
    : store_(store),
      // Shaders address words with 32 bits.
      max_bytes_(std::min<std::uint64_t>(limits.max_buffer_bytes, 0xFFFFFF00) &
                 ~(buffer_alignment - 1)),
      frames_in_flight_(frames_in_flight) {}

Buffer& BufferPool::add(Memory memory, const char* contents, BufferRole role) {
    Buffer& buffer = buffers_.emplace_back();
    buffer.memory_ = memory;
    buffer.role_ = role;
    buffer.contents_ = contents;
    return buffer;
}

void BufferPool::begin_frame(std::uint64_t frame) noexcept {
    frame_ = frame;
    for (Buffer& buffer : buffers_) {
        for (Buffer::Allocation& turn : buffer.turns_) {
            if (turn.taken_in == frame) turn.busy_until = frame;  // It was discarded.
        }
        const bool staging = buffer.memory_ == Memory::device;
        if (buffer.memory_ == Memory::readback) continue;
        std::erase_if(buffer.turns_, [&](const Buffer::Allocation& turn) {
            const bool idle = turn.busy_until + (staging ? 0 : idle_frames_of_uploads) < frame;
            if (!idle || turn.bytes <= always_kept_bytes) return false;
            if (turn.id == buffer.id()) buffer.current_ = {};
            store_.retire(turn.id, turn.taken_in);
            return true;
        });
    }
    store_.begin_frame(frame);
}

void BufferPool::check_size(const Buffer& buffer, std::uint64_t bytes) const {
    if (bytes <= max_bytes_) return;
    throw make_error(ErrorCode::limit,
                     "the %s need a buffer of %llu MiB, past this device's limit of %llu MiB",
                     buffer.contents_, static_cast<unsigned long long>(bytes >> 20) + 1,
                     static_cast<unsigned long long>(max_bytes_ >> 20));
}

std::uint64_t BufferPool::rounded_up(std::uint64_t bytes) const {
    return std::min((bytes / buffer_alignment + 1) * buffer_alignment, max_bytes_);
}

bool BufferPool::reserve(Buffer& buffer, std::uint64_t bytes, Contents contents) {
    if (buffer.id() != 0 && bytes <= buffer.bytes()) return false;
    check_size(buffer, bytes);
    note_transfer(buffer);
    // By only a sixteenth, which keeps a scene that has just grown within 100 bytes an instance.
    bytes = rounded_up(std::max(bytes, buffer.bytes() + buffer.bytes() / 16));
    const BufferId grown =
        store_.create({.bytes = bytes, .role = buffer.role_, .name = buffer.contents_});

    if (contents == Contents::dropped) {
        buffer.move_ = {};
    } else if (buffer.move_.source == 0 && !buffer.to_clear_) {
        buffer.move_ = {.source = buffer.id(), .bytes = buffer.bytes()};
    }
    buffer.to_clear_ = buffer.to_clear_ || contents == Contents::kept_then_zeros;
    if (buffer.id() != 0) store_.retire(buffer.id(), frame_);
    buffer.current_ = {grown, bytes};
    return true;
}

void BufferPool::clear(Buffer& buffer) {
    note_transfer(buffer);
    buffer.to_clear_ = true;
    buffer.move_ = {};
}

void BufferPool::note_transfer(Buffer& buffer) {
    if (std::ranges::find(cleared_or_moved_, &buffer) == cleared_or_moved_.end()) {
        cleared_or_moved_.push_back(&buffer);
    }
}

void BufferPool::forget_transfers() noexcept {
    for (Buffer* buffer : cleared_or_moved_) {
        buffer->to_clear_ = false;
        buffer->move_ = {};
    }
    cleared_or_moved_.clear();
    staged_.clear();
}

Buffer::Allocation BufferPool::take_turn(Buffer& buffer, std::uint64_t bytes,
                                         std::uint32_t extra_frames) {
    check_size(buffer, bytes);
    const bool staging = buffer.memory_ == Memory::device;
    const Memory memory = staging ? Memory::upload : buffer.memory_;
    const auto is_free = [&](const Buffer::Allocation& turn) { return turn.busy_until <= frame_; };
    std::vector<Buffer::Allocation>& turns = buffer.turns_;
    auto turn = std::ranges::find_if(turns, [&](const Buffer::Allocation& own) {
        // A few rows on every frame must not keep the staging of a whole table alive.
        const bool wasteful = staging && own.bytes > std::max(bytes * 4, always_kept_bytes);
        return is_free(own) && bytes <= own.bytes && !wasteful;
    });
    if (turn == turns.end()) {
        // With room to spare, since the same work needs more on some frames than on others.
        const bool doubles = !staging || bytes <= always_kept_bytes / 2;
        const std::uint64_t room = rounded_up(bytes + (doubles ? bytes : bytes / 8));
        turns.reserve(turns.size() + 1);
        const BufferId made =
            store_.create({.bytes = room, .memory = memory, .name = buffer.contents_});
        turn = std::ranges::find_if(turns, is_free);
        if (turn == turns.end()) {
            turn = turns.emplace(turn);
        } else {
            store_.retire(turn->id, frame_);
        }
        *turn = {made, room};
    }
    turn->taken_in = frame_;
    turn->used_bytes = bytes;
    turn->busy_until = frame_ + frames_in_flight_ + extra_frames;
    if (!staging) buffer.current_ = *turn;
    if (memory != Memory::readback && bytes != 0 && !store_.is_mapped(turn->id)) {
        uploads_.push_back(
            {turn->id, {store_.host_bytes(turn->id), static_cast<std::size_t>(bytes)}});
    }
    return *turn;
}

std::span<std::byte> BufferPool::renew(Buffer& buffer, std::uint64_t bytes,
                                       std::uint32_t extra_frames) {
    return {store_.host_bytes(take_turn(buffer, bytes, extra_frames).id),
            static_cast<std::size_t>(bytes)};
}

std::byte* BufferPool::stage(Buffer& table, std::uint64_t offset, std::uint64_t bytes) {
    if (bytes == 0) return nullptr;
    const BufferId staging = take_turn(table, bytes, 0).id;
    staged_.push_back({&table, {.source = staging, .target_offset = offset, .bytes = bytes}});
    return store_.host_bytes(staging);
}

}  // namespace sightline::gpu
