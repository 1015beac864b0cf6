#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <variant>

#include "sightline/gpu.hpp"
#include "sightline/light_grid.hpp"
#include "sightline/result.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

// GPU culling as data, for a host with a graphics layer of its own. docs/back-ends.md is the guide.
namespace sightline {

namespace limits {
inline constexpr std::uint32_t bindings = 8;          ///< Storage buffers of one program.
inline constexpr std::uint32_t constant_bytes = 144;  ///< Of one dispatch.
inline constexpr std::uint32_t push_constant_bytes = 128;
inline constexpr std::uint32_t frames_in_flight = 16;
}  // namespace limits

/// Names a buffer of one culler. 0 names none, and a name is never given to a second buffer.
using BufferId = std::uint64_t;

/// Stands for the host's own buffer of transforms. Dispatches only read it.
inline constexpr BufferId transforms_buffer = ~BufferId{0};

/// Who writes a buffer. Any kind may live in the device's own memory.
enum class BufferMemory : std::uint8_t {
    device,     ///< Steps write and read it.
    constants,  ///< Uploads write it and steps only read it. It is small, and read many times.
    upload,     ///< Likewise, but it is read once.
    readback,   ///< Dispatches write it, and it is read back.
};

/// What the host uses a buffer for. Every buffer is also a storage buffer of compute shaders.
enum class BufferRole : std::uint8_t {
    none,
    commands,    ///< The arguments of indirect draws.
    counts,      ///< Their counts, and predicates.
    ids,         ///< A vertex buffer, or a storage buffer of the host's shaders.
    light_grid,  ///< A storage buffer of the host's shaders.
};

/// A buffer of raw bytes, whose first contents do not matter.
struct BufferDesc {
    BufferId id = 0;
    std::uint64_t bytes = 0;  ///< A multiple of 256.
    BufferMemory memory = BufferMemory::device;
    BufferRole role = BufferRole::none;
    const char* name = "";  ///< For debug labels. It lives as long as the process.
};

/// Even a program that only writes a buffer leaves its other bytes as they were.
enum class BufferAccess : std::uint8_t { read = 1, write = 2, read_write = 3 };

enum class SampledDepth : std::uint8_t { none, single_sample, multisampled };

/// A compute shader in one of its variants. shader_code.hpp gives its code.
struct PlanProgram {
    const char* name = "";  ///< Of the pass. Its variants share it.
    std::array<std::uint32_t, 3> workgroup_size{1, 1, 1};
    /// Its storage buffers: the read-only ones come first, and then the writable ones.
    std::uint32_t read_only_count = 0;
    std::uint32_t writable_count = 0;
    std::array<BufferAccess, limits::bindings> access{};
    /// Its sampler takes the nearest texel, clamps to the edge and does not compare.
    SampledDepth depth = SampledDepth::none;
    /// Nearly every host runs it with these options and this scene. Compile the others when a plan
    /// first names them, or ahead of time.
    bool usual = false;
    /// Programs that agree in these two have the same code, within one version of the library.
    std::uint32_t shader = 0;
    std::array<std::uint32_t, 3> specialisation{};

    [[nodiscard]] std::uint32_t binding_count() const noexcept {
        return read_only_count + writable_count;
    }
};

/// Writes the first bytes of a buffer. Nothing in flight uses the buffer, so the bytes may arrive
/// at any time before the plan's steps.
struct Upload {
    BufferId buffer = 0;
    std::span<const std::byte> bytes{};  ///< A multiple of 4.
};

/// Fetches the first bytes of a buffer, after the plan's steps.
struct ReadBack {
    BufferId buffer = 0;
    /// Fill it before the early phase of the frame `frames_in_flight` later, unless the frame is
    /// discarded. It stays valid until then.
    std::span<std::byte> bytes{};
};

namespace steps {

inline constexpr std::uint32_t no_depth = ~0U;

struct Dispatch {
    std::uint32_t program = 0;  ///< An index into `PlanCuller::programs`.
    std::array<std::uint32_t, 3> workgroups{};
    std::uint32_t depth_view = no_depth;  ///< The view whose depth image it samples.
    /// One for each of the program's bindings, bound whole. A buffer that is bound as writable is
    /// bound only once.
    std::array<BufferId, limits::bindings> buffers{};
    /// The program's uniform block. Push constants take only the first 128 bytes.
    std::array<std::byte, limits::constant_bytes> constants{};
};

/// Copies the first bytes of one buffer into another. Only with `PlanHost::copies`.
struct Copy {
    BufferId source = 0;
    BufferId target = 0;
    std::uint64_t target_offset = 0;  ///< A multiple of 4, like `bytes`.
    std::uint64_t bytes = 0;
};

/// Fills a buffer with zeros. Only with `PlanHost::clears`.
struct Clear {
    BufferId buffer = 0;
};

/// Steps with no barrier between them may overlap. A layer that tracks each buffer's use by itself
/// can ignore barriers, and one full barrier serves for every kind.
enum class Barrier : std::uint8_t {
    after_draws,     ///< After earlier plans, and the host's use of what they wrote.
    after_depth,     ///< Likewise, and after its writes to the depth images that the plan samples.
    transfers,       ///< Uploads, copies and clears, before any later step.
    dispatches,      ///< Before later dispatches.
    before_shaders,  ///< Before the host's shaders read.
    before_draws,    ///< Before the host's draws and copies too. The depth images go back to it.
    before_read_back,  ///< Likewise, and before what this and earlier plans wrote is read back.
};

}  // namespace steps

using Step = std::variant<steps::Dispatch, steps::Barrier, steps::Copy, steps::Clear>;

/// One phase's work, to be done in the order of these fields. Any of them can be empty. A plan and
/// its uploads' bytes are valid until the culler makes or discards another.
struct Plan {
    std::span<const BufferId> retired{};  ///< Destroy them: nothing in flight uses them.
    std::span<const BufferDesc> created{};
    std::span<const Upload> uploads{};
    std::span<const Step> steps{};
    std::span<const ReadBack> read_backs{};
};

/// The defaults are the least that Vulkan allows, and suit Direct3D 12 and Metal too. The exception
/// is `max_draws`, which Vulkan lets be 65,535, since count draws need it to be larger.
struct DeviceLimits {
    std::uint64_t max_buffer_bytes = 1U << 27;  ///< In one binding.
    std::uint32_t max_workgroups = 65535;       ///< Along x.
    std::uint32_t max_width = 128;              ///< Threads of a workgroup, at least 128.
    bool software = false;                      ///< It runs a few workgroups at a time, on the CPU.
    std::uint32_t max_draws = ~0U;              ///< In one multi-draw.
};

/// For a host with mapped memory, which saves a copy of every upload. The culler then makes its
/// buffers while it plans, and plans list none to create or retire. Neither function may throw.
struct PlanAllocator {
    /// Returns the buffer's first byte, mapped and coherent for as long as it lives. If it returns
    /// null, as it does for `BufferMemory::device`, the buffer gets uploads and read-backs.
    Result<std::byte*> (*create)(void* user, const BufferDesc& buffer) = nullptr;
    /// Nothing in flight uses the buffer. Destroying the culler calls this for all that are left.
    void (*destroy)(void* user, BufferId buffer) = nullptr;
    void* user = nullptr;
};

/// What the host's graphics layer can do. The defaults ask the least of it.
struct PlanHost {
    DeviceLimits limits{};
    GpuFeatures features{};
    /// When the host plans frame n, frame `n - frames_in_flight` must have finished.
    std::uint32_t frames_in_flight = 2;
    /// Its multi-draws take no stride. A range's commands then lie 20 bytes apart, or 16 without
    /// indices, from where its first `DrawCommand` would be. `20 * max_commands` bytes from there,
    /// each has three more words: `first_id`, `mesh` and `part`.
    bool packed_commands = false;
    bool copies = false;  ///< It runs `steps::Copy`. Otherwise a dispatch does that work.
    bool clears = false;  ///< It runs `steps::Clear`. Likewise.
    /// Its clip-space depth runs from 0, as everywhere but in OpenGL. That makes culling tighter in
    /// a view that leaves its range unstated.
    bool depth_from_zero = false;
    /// Sets `ClipConvention::flipped_y` in every view, for a layer that always draws that way.
    bool flipped_y = false;
    /// What a `View::samples` of 0 stands for. 0 leaves it to each `DepthSource`.
    std::uint32_t default_samples = 0;
    PlanAllocator allocator{};  ///< Optional. Give both functions or neither.
};

/// How coarsely a depth image rounds.
enum class DepthBits : std::uint8_t { unorm16, unorm24, float32 };

/// Describes the depth image that a view's early list was drawn into.
struct DepthSource {
    DepthBits bits = DepthBits::float32;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Views with the same number, unless it is 0, read the same image, and can share dispatches.
    std::uint64_t image = 0;
    std::uint32_t samples = 1;
    /// For a view that does not state its own.
    DepthRange range = DepthRange::unstated;
    /// What the ends of the range are stored as: the viewport's least and greatest depth.
    std::array<float, 2> window{0, 1};
};

/// Where the transforms of instances flagged `transform_on_gpu` lie in what the host binds for
/// `transforms_buffer`. The host makes its writes visible to compute shaders before the early
/// phase.
struct PlanTransforms {
    std::uint64_t offset = 0;   ///< Bytes, a multiple of 4.
    std::uint32_t count = 0;    ///< An instance whose id is not below this is always drawn.
    std::uint32_t stride = 64;  ///< Bytes, a multiple of 4.
    /// Each is three rows of four floats. If not, four columns of four, as a GLSL `mat4`.
    bool rows = false;
    DVec3 origin{};  ///< What the translations are relative to.
};

/// The buffers that the lists live in. They can change in each early phase.
struct PlanBuffers {
    BufferId commands = 0;
    BufferId counts = 0;  ///< 32-bit words.
    BufferId ids = 0;     ///< 32-bit ids.
    std::uint64_t command_bytes = 0;
    std::uint64_t count_bytes = 0;
    std::uint64_t id_bytes = 0;
};

/// One indirect draw of a range. Its offsets are in bytes, into the `PlanBuffers`.
struct IndirectDraw {
    std::uint64_t command_offset = 0;
    std::uint32_t commands = 0;  ///< With `GpuFeatures::draw_count`, the most that there can be.
    std::uint32_t stride = 0;
    std::uint64_t count_offset = 0;  ///< For a count draw.
    /// Where to bind the ids, as an attribute of each instance. It is 0 with `first_instance`.
    std::uint64_t id_offset = 0;
};

/// Culls a scene on any graphics layer, by returning each phase's work for the host to run:
///
///     run(*culler.plan_early(views));
///     // Draw the ranges of DrawList::early into the depth image.
///     run(*culler.plan_late(depths));
///     // Draw DrawList::combined, then DrawList::see_through.
///
/// Run every plan once, in order, on one queue. Use a culler from one thread at a time, and its
/// const functions from any.
class PlanCuller {
public:
    /// The culler keeps the scene's contents alive. Destroy it, and then the buffers that it has
    /// not retired, once its frames have finished.
    static Result<PlanCuller> create(const PlanHost& host, const Scene& scene,
                                     const GpuOptions& options = {}) noexcept;

    PlanCuller(PlanCuller&&) noexcept;
    PlanCuller& operator=(PlanCuller&&) noexcept;
    ~PlanCuller();

    /// Every program that its plans can name, whatever the scene comes to hold. It never changes.
    [[nodiscard]] std::span<const PlanProgram> programs() const noexcept;

    /// Those of the host's that it uses.
    [[nodiscard]] GpuFeatures features() const noexcept;

    /// The number that the next early phase gives its frame, from 1.
    [[nodiscard]] std::uint64_t next_frame() const noexcept;

    /// Starts a frame: uploads what changed in the scene, and fills the early lists. A view's
    /// history follows its index. After an error there is nothing to run or to discard.
    Result<Plan> plan_early(std::span<const View> views,
                            const std::optional<PlanTransforms>& transforms = {}) noexcept;

    /// Whether a late phase is due that takes this view's depth.
    [[nodiscard]] bool needs_depth(std::uint32_t view) const noexcept;

    /// Ends the frame, and fills the other lists. It takes one depth for each view, and ignores
    /// those that it does not need. After an error it can be retried.
    Result<Plan> plan_late(std::span<const DepthSource> depths) noexcept;

    /// Sorts the scene's lights into the clusters of a view of this frame, after either phase.
    /// After the late phase, hidden lights are dropped.
    Result<Plan> plan_lights(std::uint32_t view = 0, const LightGridDesc& grid = {}) noexcept;

    /// What the view's last `plan_lights` fills, for lights.glsl. It can change with each call.
    [[nodiscard]] BufferId light_buffer(std::uint32_t view = 0) const noexcept;

    /// Says that the host could not run the last plan, and recorded none of its steps. It can then
    /// be planned again. The next plan repeats its buffers to retire and to create, so ignore a
    /// retired name that you lack, and replace a created one that you have.
    void discard_plan() noexcept;

    /// Likewise for all the plans of the last frame, which will not be submitted. The next frame
    /// uploads the scene again. It does nothing if the frame's early phase failed.
    void discard_frame() noexcept;

    /// By ascending bucket, with the mirrored range second. Valid until the next early phase.
    [[nodiscard]] std::span<const BucketRange> ranges(DrawList list,
                                                      std::uint32_t view = 0) const noexcept;

    [[nodiscard]] PlanBuffers buffers() const noexcept;

    /// The fewest calls that draw a range with the host's features, and each of them.
    [[nodiscard]] std::uint32_t draw_count(const BucketRange& range) const noexcept;
    [[nodiscard]] IndirectDraw draw(const BucketRange& range, std::uint32_t index) const noexcept;

    /// Of the frame `frames_in_flight` before the last early phase. Valid until the next.
    [[nodiscard]] GpuReport report() const noexcept;

    /// The last that has come back of the view's light grids.
    [[nodiscard]] LightReport light_report(std::uint32_t view = 0) const noexcept;

    /// The sum of its buffers' sizes.
    [[nodiscard]] std::uint64_t device_bytes() const noexcept;

private:
    class State;
    explicit PlanCuller(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

}  // namespace sightline
