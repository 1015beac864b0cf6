#pragma once

#include <pass_names.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <variant>
#include <vector>

#include "gpu/shaders/layout.h"

namespace sightline::gpu {

/// Names a buffer of one BufferStore. 0 names none, and a name is never used twice.
using BufferId = std::uint64_t;

enum class Memory : std::uint8_t {
    device,
    constants,  ///< Mapped. Small, written each frame and read by every workgroup.
    upload,     ///< Mapped.
    readback,   ///< Mapped.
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
    /// Ask again for each plan that writes through it.
    virtual std::byte* mapped(BufferId buffer) = 0;
    /// Frees it once the frame that is being planned has finished.
    virtual void retire(BufferId buffer) noexcept = 0;
};

/// One for each `sightline_add_pass` in the CMake files.
enum class Shader : std::uint8_t {
#define SIGHTLINE_ENUMERATOR(name) name,
    SIGHTLINE_PASSES(SIGHTLINE_ENUMERATOR)
#undef SIGHTLINE_ENUMERATOR
};

/// SPIR-V whose specialisation constant 0 takes the `with_` bits of layout.h.
std::span<const std::uint32_t> spirv_of(Shader shader) noexcept;

/// The same shader for OpenGL. The push constants are the uniform `uvec4 pass_words[8]`, and the
/// specialisation constant is the macro SPIRV_CROSS_CONSTANT_ID_0.
struct GlslCode {
    const char* name;
    std::span<const char* const> source;      ///< In pieces, without the version line.
    std::span<const unsigned char> bindings;  ///< The plan's binding for each of the shader's.
};
std::span<const GlslCode> all_glsl() noexcept;
inline const GlslCode& glsl_of(Shader shader) noexcept {
    return all_glsl()[static_cast<std::size_t>(shader)];
}

struct Program {
    Shader shader = Shader::cull;
    std::uint32_t variant = 0;
    bool operator==(const Program&) const = default;
};

inline constexpr std::uint32_t no_depth = ~0U;

struct Dispatch {
    Program program{};
    std::array<std::uint32_t, 3> workgroups{};
    std::uint32_t depth_view = no_depth;  ///< Whose depth image it samples.
    std::array<std::byte, 128> constants{};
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
    begin_frame,   ///< After the last frame's passes and the host's use of its lists.
    begin_late,    ///< After the host's writes to the depth images that the plan samples.
    transfers,     ///< Copies and clears, before any later step.
    dispatches,    ///< Before later dispatches.
    lists_ready,   ///< Before the host's draws. The depth images go back to the host.
    end_frame,     ///< Likewise, and before the host reads the report.
    lights_ready,  ///< Before the host's shaders read a light grid.
};

using Step = std::variant<Dispatch, Copy, Clear, Barrier>;
using Bindings = std::array<BufferId, binding_count>;

/// One phase of a frame, for a back end to run in order. A frame can have any number.
struct PassPlan {
    Bindings bindings{};  ///< 0 where unused, and for `bind_transforms`, which is the host's.
    std::vector<Step> steps;
};

/// What the planner needs to know of a device.
struct DeviceLimits {
    std::uint64_t max_buffer_bytes = 0;  ///< In one binding.
    std::uint32_t max_workgroups = 0;    ///< Along x.
    bool software = false;               ///< It runs a few workgroups at a time, on the CPU.
};

constexpr std::uint32_t divide_up(std::uint64_t value, std::uint32_t divisor) {
    return static_cast<std::uint32_t>((value + divisor - 1) / divisor);
}

}  // namespace sightline::gpu
