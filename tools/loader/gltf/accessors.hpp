#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "loader/gltf/buffers.hpp"
#include "loader/gltf/document.hpp"

namespace sightline::tools::gltf {

/// Decodes a valid document's accessors: quantised, interleaved, sparse or in a Draco stream.
class Accessors {
public:
    /// Both must outlive this.
    Accessors(const Document& document, Buffers& buffers)
        : document_(document), buffers_(buffers) {}

    /// Defined for 3 and 4 components.
    template <std::size_t components>
    std::vector<std::array<float, components>> vectors(Index accessor);

    /// Without positions, it is empty.
    Geometry geometry(const Primitive& primitive);

private:
    /// `decoded` stands in for a buffer view, if the accessor has none.
    template <typename Element>
    std::vector<Element> read(Index index, std::vector<Element> decoded = {});

    template <typename Element>
    std::vector<Element> read_elements(const Elements& elements, std::size_t count);

    Geometry draco_geometry(const Primitive& primitive);
    void count_unstored(Index accessor, std::uint64_t stored);

    const Document& document_;
    Buffers& buffers_;
    std::map<Index, std::vector<Vec3>> positions_;  ///< Many primitives may share one accessor.
    std::uint64_t unstored_elements_ = 0;
};

}  // namespace sightline::tools::gltf
