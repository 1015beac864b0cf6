#pragma once

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <string_view>

#include "loader/gltf/document.hpp"
#include "loader/gltf/json_walk.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::gltf {

inline std::string_view text(Json value) {
    return value.get_string();
}

/// The nearest double. simdjson 3.0 misreads numbers of more than 19 digits.
inline double number(Json value) {
    const std::string_view token = value.raw_json_token();  // With the spaces that follow it.
    const char* const last = token.data() + token.size();
    // Older versions of fast_float call overflow a success, and newer ones call underflow an error.
    // All store the nearest double.
    double result = 0;
    const char* const end = fast_float::from_chars(token.data(), last, result).ptr;
    if (end == token.data() || (end != last && static_cast<unsigned char>(*end) > ' ') ||
        !std::isfinite(result)) {
        throw simdjson::simdjson_error(simdjson::NUMBER_ERROR);
    }
    return result;
}

/// Some exporters write 3 as 3.0.
inline std::uint64_t whole_number(Json json) {
    constexpr double largest = 1e15;  // Leaves room to multiply by a stride.
    const double value = number(json);
    if (value < 0 || value > largest || value != std::floor(value)) {
        refuse("{} is out of range for an index, a count or a size", value);
    }
    return static_cast<std::uint64_t>(value);
}

inline Index index(Json json) {
    const std::uint64_t value = whole_number(json);
    if (value >= none) refuse("index {} is out of range", value);
    return static_cast<Index>(value);
}

template <std::size_t size>
std::array<double, size> numbers(Key key, Json array) {
    std::array<double, size> values{};
    std::size_t count = 0;
    for (const Json element : array.get_array()) {
        if (count < size) values[count] = number(element);
        ++count;
    }
    if (count != size) refuse("a \"{}\" has {} numbers, and needs {}", key, count, size);
    return values;
}

}  // namespace sightline::tools::gltf
