#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "loader/gltf/buffers.hpp"
#include "loader/gltf/document.hpp"

namespace draco {
class PointCloud;
}  // namespace draco

namespace sightline::tools::gltf {

template <std::size_t components>
using Vectors = std::vector<std::array<float, components>>;

/// Decodes a valid document's accessors: quantised, interleaved, sparse or in a Draco stream.
class Accessors {
public:
    /// Both must outlive this.
    Accessors(const Document& document, Buffers& buffers);
    ~Accessors();

    /// Defined for 3, 4 and 16 components.
    template <std::size_t components>
    Vectors<components> vectors(Index accessor);

    /// The primitive must have them. Valid until the next call.
    const std::vector<Vec3>& positions(const Primitive& primitive);

    /// One element for each of the primitive's positions. Defined for 3 and 4 components.
    template <std::size_t components>
    Vectors<components> per_vertex(const Primitive& primitive, const Attribute& attribute);

    struct Indices {
        PrimitiveMode mode;                 ///< A Draco stream has its own.
        std::vector<std::uint32_t> values;  ///< Not yet checked against the positions.
    };
    Indices indices(const Primitive& primitive);

    /// False if only a newer meshoptimizer can decode it.
    [[nodiscard]] bool can_decode(Index accessor) const;

private:
    /// `decoded` stands in for a buffer view, if the accessor has none. A count of up to `believed`
    /// needs no data behind it.
    template <typename Element>
    std::vector<Element> read(Index index, std::vector<Element> decoded = {},
                              std::uint64_t believed = 0);

    template <typename Element>
    std::vector<Element> read_elements(const Elements& elements, std::size_t count);

    /// Empty if the attribute is not in a Draco stream.
    template <std::size_t components>
    Vectors<components> draco_values(const Primitive& primitive, const Attribute& attribute);

    const draco::PointCloud& draco_stream(Index view);
    void count_unstored(Index accessor, std::uint64_t stored);

    const Document& document_;
    Buffers& buffers_;
    std::map<Index, std::vector<Vec3>> positions_;  ///< Many primitives may share one accessor.
    std::uint64_t unstored_elements_ = 0;

    /// Only the latest stream is kept, since a primitive has its own.
    Index draco_view_ = none;
    std::unique_ptr<draco::PointCloud> draco_stream_;
    Index draco_positions_accessor_ = none;
    std::vector<Vec3> draco_positions_;
};

}  // namespace sightline::tools::gltf
