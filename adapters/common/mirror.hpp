#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <unordered_map>
#include <vector>

#include "common/surface.hpp"
#include "sightline/scene.hpp"

namespace sightline::adapter {

/// Column-major, for column vectors.
using Matrix = std::array<double, 16>;

/// A `Source`, and its mesh in the scene.
struct Shape {
    const void* geometry = nullptr;
    Shape* successor = nullptr;  ///< The one that was last asked for after it.
    std::unique_ptr<Source> source;
    MeshHandle mesh{};
    bool is_understood = false;
    bool has_lines = false;
    bool has_points = false;

    bool is_restless = false;  ///< It keeps changing, so only its bounds are read.
    std::uint64_t stamp = 0;
    std::uint64_t checksum = 0;
    std::uint64_t seen_at = 0;
    std::uint64_t changed_at = 0;
    std::uint64_t summed_at = 0;
    std::uint32_t instances = 0;
    std::vector<std::uint32_t> vacated{};
};

/// One draw of a frame.
struct Placement {
    Shape* shape = nullptr;  ///< Null if the scene is not to have it.
    Matrix world{};
    InstanceFlags flags{};
    float margin_pixels = 0;
    std::uint32_t id = 0;  ///< `Mirror::place` sets it.
};

/// Keeps a Scene in step with the draws that a host lists anew in each frame. Draws have no
/// identity there, so an instance is known again by its geometry and its place. Hosts mostly keep
/// their order, so what came next in the last frame is tried before any table. Errors are thrown.
class Mirror {
public:
    Mirror();

    void begin_frame();

    /// `make` returns the `Source` of the geometry at this address.
    template <typename Make>
    Shape& shape_of(const void* geometry, const Make& make) {
        Shape& shape = find_shape(geometry);
        if (shape.seen_at == frame_) return shape;
        const bool is_new = !shape.source || shape.source->is_gone();
        if (is_new) shape.source = make();
        refresh(shape, is_new);
        return shape;
    }

    /// Reads the shape again if its data has changed with no notice, and says whether it had.
    bool has_changed_silently(Shape& shape);

    /// Makes these the scene's only visible instances. The host's matrices may waver by the
    /// rounding of doubles at `magnitude`.
    void place(std::span<Placement> placements, double magnitude);

    [[nodiscard]] Scene& scene() noexcept { return scene_; }
    [[nodiscard]] std::size_t id_count() const noexcept { return instances_.size(); }

private:
    struct Instance {
        Placement placement{};
        InstanceHandle handle{};
        std::uint64_t key = 0;
        std::uint64_t seen_at = 0;
        std::uint32_t successor = 0;
    };

    Shape& find_shape(const void* geometry);
    void refresh(Shape& shape, bool is_new);
    void read(Shape& shape);
    bool claim(Placement& placement, double magnitude);
    void settle(Placement& placement);
    void describe(std::uint32_t id);
    void forget_key(std::uint32_t id);
    void sweep();

    Scene scene_;
    std::uint64_t frame_ = 0;
    std::unordered_map<const void*, Shape> shapes_;
    Shape* last_shape_ = nullptr;
    std::uint32_t last_id_ = 0;
    std::vector<Instance> instances_;  ///< By id.
    std::vector<std::uint32_t> free_ids_;
    std::unordered_multimap<std::uint64_t, std::uint32_t> ids_by_key_;
    std::vector<std::uint32_t> shown_;
    std::vector<Placement*> strangers_;
};

template <typename Value>
Value value_or_throw(Result<Value> result) {
    if (!result) throw Error(result.error());
    return *std::move(result);
}

}  // namespace sightline::adapter
