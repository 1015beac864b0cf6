#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "loader/gltf/document.hpp"

namespace sightline::tools::gltf {

/// The bytes of a valid document's buffer views. Each is read and decoded when first asked for, so
/// files that hold only images or animations may be missing.
class Buffers {
public:
    /// `document` and a GLB's `binary_chunk` must outlive this.
    Buffers(const Document& document, std::filesystem::path folder, std::string_view binary_chunk);

    /// At least as long as the view says. Valid for as long as this lives.
    std::string_view view(Index index);

    /// Whether the view has meshopt's colour filter, and this build's meshoptimizer does not.
    [[nodiscard]] bool lacks_filter(Index index) const;

private:
    std::string_view bytes(const ByteRange& range);

    const Document& document_;
    std::filesystem::path folder_;
    std::string_view binary_chunk_;
    std::map<Index, std::string> loaded_buffers_;
    std::map<Index, std::string> decoded_views_;
};

}  // namespace sightline::tools::gltf
