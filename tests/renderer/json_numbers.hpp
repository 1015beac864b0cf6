#pragma once

#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace sightline::tests {

/// The number, or the array of numbers, under `key` in a flat JSON object.
template <typename Number>
std::vector<Number> json_numbers(const std::string& object, const std::string& key) {
    const std::size_t key_start = object.find('"' + key + '"');
    if (key_start == std::string::npos) throw std::runtime_error("no " + key + " in " + object);
    std::size_t start = object.find_first_not_of("\": ", key_start + 1 + key.size());
    const bool is_array = object.at(start) == '[';
    if (is_array) ++start;
    std::string text =
        object.substr(start, object.find_first_of(is_array ? "]" : ",}", start) - start);
    std::ranges::replace(text, ',', ' ');
    std::istringstream numbers(text);
    return {std::istream_iterator<Number>(numbers), std::istream_iterator<Number>()};
}

inline double json_number(const std::string& object, const std::string& key) {
    return json_numbers<double>(object, key).at(0);
}

}  // namespace sightline::tests
