#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "loader/model.hpp"

// Text from a file or an argument stays text wherever it is written.

namespace sightline::cli {

/// For a terminal: control characters and invalid UTF-8 are shown as `\xNN`.
std::string printable(std::string_view text);

/// With its quotes. Invalid UTF-8 becomes U+FFFD.
std::string json_string(std::string_view text);

/// For the content of an element or of a quoted attribute. It is also `printable`.
std::string html_text(std::string_view text);

/// The name of the instance's node, which may be empty.
const std::string& node_name(std::uint32_t id, const tools::Model& model);

/// A long name is cut short.
std::string shortened(std::string_view name);

/// As in `12 "door"`. It is `printable`.
std::string name_instance(std::uint32_t id, const tools::Model& model);

/// 1234567 as "1,234,567".
std::string grouped(std::uint64_t number);
std::string grouped_mean(std::uint64_t total, std::size_t count);

std::string json_array(std::span<const std::uint32_t> numbers);

}  // namespace sightline::cli
