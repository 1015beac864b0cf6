#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "loader/model.hpp"

namespace sightline::tools::ifc {

/// A name for what is made from these bytes.
std::string content_key(std::string_view bytes);

/// Reads the folder that the user's cache holds under `key`. If there is none, or `read` refuses
/// it, `make` fills a new one, which is kept only once it has been read. Several processes may do
/// this at once. Where no cache can be written, the folder is temporary.
Model through_cache(const std::string& key,
                    const std::function<void(const std::filesystem::path& folder)>& make,
                    const std::function<Model(const std::filesystem::path& folder)>& read);

}  // namespace sightline::tools::ifc
