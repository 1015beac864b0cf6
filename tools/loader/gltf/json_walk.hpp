#pragma once

#include <fmt/core.h>
#include <simdjson.h>

#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "loader/input_error.hpp"

namespace sightline::tools::gltf {

using Json = simdjson::ondemand::value;
using Key = std::string_view;

/// What is wrong with a value. Its path is gathered on the way out, so a good file pays nothing.
struct JsonFault : InputError {
    JsonFault(const char* cause, std::string step, bool malformed)
        : InputError(cause), path(std::move(step)), is_malformed(malformed) {}

    std::string path;   ///< As in `.nodes[3].scale`.
    bool is_malformed;  ///< Whether it was simdjson that objected.
};

/// Call it in a handler. Any exception that is not about the file passes through unchanged.
[[noreturn]] inline void rethrow_within(const std::string& step) {
    try {
        throw;
    } catch (JsonFault& fault) {
        fault.path.insert(0, step);
        throw;
    } catch (const InputError& error) {
        throw JsonFault(error.what(), step, false);
    } catch (const simdjson::simdjson_error& error) {
        if (error.error() == simdjson::MEMALLOC) throw std::bad_alloc();
        throw JsonFault(error.what(), step, true);
    }
}

template <typename Object, typename Visit>
void each_member(Object& object, const Visit& visit) {
    for (simdjson::ondemand::field field : object.get_object()) {
        const Key key = field.unescaped_key();
        try {
            visit(key, field.value());
        } catch (...) {
            rethrow_within(fmt::format(".{}", key));
        }
    }
}

template <typename Visit>
void member(Json object, Key wanted, const Visit& visit) {
    each_member(object, [&](Key key, Json value) {
        if (key == wanted) visit(value);
    });
}

template <typename Container, typename Read>
void append_each(Json array, Container& container, const Read& read) {
    const std::size_t first = container.size();
    for (Json element : array.get_array()) {
        try {
            container.push_back(read(element));
        } catch (...) {
            rethrow_within(fmt::format("[{}]", container.size() - first));
        }
    }
}

}  // namespace sightline::tools::gltf
