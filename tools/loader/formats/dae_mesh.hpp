#pragma once

#include <string_view>
#include <vector>

#include "loader/formats/dae_document.hpp"
#include "loader/formats/model_builder.hpp"

namespace sightline::tools::formats::dae {

/// What a mesh draws with one material, which each of its instances binds to the symbol.
struct Part {
    std::string_view material_symbol;
    std::vector<Piece> pieces;
};

/// Reads a `<geometry>`. No part is empty.
std::vector<Part> read_geometry(Element geometry, ModelBuilder& builder);

}  // namespace sightline::tools::formats::dae
