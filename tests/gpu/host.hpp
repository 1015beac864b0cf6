#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <vector>

#include "driver.hpp"

namespace sightline::tests {

using Ids = std::vector<std::uint32_t>;

/// Reversed depths of `host_lens`, row by row.
using Depths = std::vector<float>;

/// The depth of a surface this far before the eye.
float depth_at(const View& view, double distance);

/// A command that has instances, with what its range and the id buffer say about it.
struct Draw {
    std::uint32_t bucket = 0;
    bool mirrored = false;
    bool indexed = true;
    std::uint32_t mesh = 0;
    std::uint32_t part = 0;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::int32_t vertex_offset = 0;
    Ids ids{};

    bool operator==(const Draw&) const = default;
};
using Draws = std::vector<Draw>;

std::ostream& operator<<(std::ostream& out, const Draw& draw);

/// In the order that they are drawn.
Ids ids_of(const Draws& draws);

/// One view's frame.
struct Lists {
    Draws early;
    Draws late;
    Draws see_through;
    Draws combined;

    /// What the first three lists draw, ascending, with any repeats.
    [[nodiscard]] Ids drawn() const;
    /// What the combined list holds, ascending: unlike `drawn`, nothing that only history kept.
    [[nodiscard]] Ids visible() const;
};

/// Culls against a depth image that the test fills, and reads the lists back in place of drawing.
/// Errors and malformed commands are thrown.
class Host {
public:
    Host(const tools::Device& device, const Scene& scene, const HostDesc& desc = {});

    /// It starts with nothing in it.
    void set_depths(const Depths& depths);
    void set_wall(const View& view, double distance);

    /// Starts to record the next frame, once the one whose place it takes has finished.
    void begin();
    Result<void> early(std::span<const View> views, const TransformLayout* layout = nullptr) {
        return driver_->early(views, layout);
    }
    Result<void> early(const View& view, const TransformLayout* layout = nullptr) {
        return early({&view, 1}, layout);
    }
    Result<void> late(std::size_t view_count = 1) { return driver_->late(view_count); }
    /// Submits the frame whose phases have been recorded since `begin`.
    void end(std::size_t view_count = 1);
    /// Begins, records and ends a frame, in which all views share the depth image.
    void submit(std::span<const View> views, const TransformLayout* layout = nullptr);
    /// Waits for the frame that was submitted `age` before the last, and gives each view's lists.
    std::vector<Lists> read(std::uint32_t age = 0);
    /// Of the first view in the last frame, for the first slots.
    Ids instance_words(DrawList list, std::uint32_t slots);
    /// Submits and reads.
    Lists frame(const View& view, const TransformLayout* layout = nullptr);

    [[nodiscard]] Driver& culler() { return *driver_; }

private:
    using Ranges = std::vector<std::array<std::vector<BucketRange>, 4>>;  // By view and list.

    [[nodiscard]] Draws decode(const RawLists& raw, std::span<const BucketRange> ranges) const;

    std::unique_ptr<Driver> driver_;
    std::vector<Ranges> frames_;
    std::size_t submitted_ = 0;
};

}  // namespace sightline::tests
