#pragma once

#include <array>
#include <cstddef>
#include <variant>

#include "gpu/plan/programs.hpp"

// Work for a GPU as data, which any graphics API can run.
namespace sightline::gpu {

/// Names a buffer of one BufferStore. 0 names none, and a name is never used twice.
using BufferId = std::uint64_t;

/// Stands for the range of its own that the host gave with the frame.
inline constexpr BufferId host_buffer = ~BufferId{0};

/// Every device can bind a buffer from a multiple of this.
inline constexpr std::uint64_t range_alignment = 256;

enum class Memory : std::uint8_t {
    device,
    constants,  ///< Uploaded. Small, written each frame and read by every workgroup.
    upload,     ///< Uploaded, and read once.
    readback,
};

/// The back end's buffers. Its functions throw `Error`.
class BufferStore {
public:
    BufferStore() = default;
    BufferStore(const BufferStore&) = delete;
    BufferStore& operator=(const BufferStore&) = delete;
    virtual ~BufferStore() = default;

    /// Frees what was retired in frames that have finished by the time this one is planned.
    virtual void begin_frame(std::uint64_t frame) noexcept = 0;
    virtual BufferId create(std::uint64_t bytes, Memory memory) = 0;
    /// Where an `Upload` takes its bytes from, or a `ReadBack` leaves them. A back end that gives
    /// the buffer's own mapped memory has nothing to do for those steps.
    virtual std::byte* host_bytes(BufferId buffer) = 0;
    /// Frees it once the last frame that uses it has finished.
    virtual void retire(BufferId buffer, std::uint64_t last_frame) noexcept = 0;
};

struct BufferRange {
    BufferId buffer = 0;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
    bool operator==(const BufferRange&) const = default;
};

inline constexpr std::uint32_t no_depth = ~0U;

struct Dispatch {
    Program program{};
    std::array<std::uint32_t, 3> workgroups{};
    std::uint32_t depth_image = no_depth;  ///< Which of the host's it samples.
    std::array<std::byte, 128> constants{};
    std::span<const Slot> slots{};                     ///< Which bindings it reads and writes.
    std::array<BufferRange, max_bindings> bindings{};  ///< One for each slot.
};

/// Sends the first of a buffer's host bytes to it. Nothing in flight uses the buffer.
struct Upload {
    BufferId buffer = 0;
    std::uint64_t bytes = 0;
};

/// Brings the first bytes of a buffer to its host bytes, by the time that the frame has finished.
struct ReadBack {
    BufferId buffer = 0;
    std::uint64_t bytes = 0;
};

struct Copy {
    BufferId source = 0;
    BufferId target = 0;
    std::uint64_t target_offset = 0;
    std::uint64_t bytes = 0;
};

struct Clear {
    BufferId buffer = 0;
};

enum class Barrier : std::uint8_t {
    after_draws,     ///< After earlier plans, and the host's use of what they wrote.
    after_depth,     ///< Likewise, and after its writes to the depth images that the plan samples.
    transfers,       ///< Copies and clears, before any later step.
    dispatches,      ///< Before later dispatches.
    before_shaders,  ///< Before the host's shaders read.
    before_draws,    ///< Before the host's draws and copies too. The depth images go back to it.
    before_read_back,  ///< Likewise, and before the host reads what this and earlier plans wrote.
};

using Step = std::variant<Upload, Clear, Copy, Dispatch, ReadBack, Barrier>;

/// For a back end to run in order. A frame can have any number.
using Plan = std::span<const Step>;

/// What a planner needs to know of a device.
struct DeviceLimits {
    std::uint64_t max_buffer_bytes = 0;      ///< In one binding.
    std::uint32_t max_workgroups = 0;        ///< Along x.
    std::uint32_t max_width = 128;           ///< Of a workgroup: a power of two, at least 128.
    std::uint32_t max_shared_bytes = 16384;  ///< Of a workgroup: at least 16 KiB.
    bool software = false;                   ///< It runs a few workgroups at a time, on the CPU.
};

constexpr std::uint32_t divide_up(std::uint64_t value, std::uint32_t divisor) {
    return static_cast<std::uint32_t>((value + divisor - 1) / divisor);
}

}  // namespace sightline::gpu
