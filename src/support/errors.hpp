#pragma once

#include <array>
#include <cstdio>
#include <new>
#include <type_traits>

#include "sightline/result.hpp"

namespace sightline {

/// An error with a message formatted as by printf.
template <typename... Arguments>
Error make_error(ErrorCode code, const char* format, Arguments... arguments) noexcept {
    std::array<char, Error::max_message_size> message{};
    std::snprintf(message.data(), message.size(), format, arguments...);
    return {code, message.data()};
}

/// The same, for `ErrorCode::invalid_argument`.
template <typename... Arguments>
Error bad_argument(const char* format, Arguments... arguments) noexcept {
    return make_error(ErrorCode::invalid_argument, format, arguments...);
}

/// Runs the body of a public function, so that no exception crosses the interface.
template <typename Body>
auto guarded(Body&& body) noexcept -> decltype(body()) {
    try {
        return body();
    } catch (const Error& error) {
        return error;
    } catch (const std::bad_alloc&) {
        return Error(ErrorCode::out_of_memory, "out of host memory");
    }
}

/// For use below `guarded`: the result's value, or its error thrown.
template <typename Value>
Value value_or_throw(Result<Value> result) {
    if (!result) throw Error(result.error());
    if constexpr (!std::is_void_v<Value>) return *std::move(result);
}

}  // namespace sightline
