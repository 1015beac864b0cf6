#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include "sightline/result.hpp"

namespace sightline::tools {

/// The machine has no device that can do the work.
class NoDeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A call into the graphics API failed.
class DeviceError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// An error that the library returned, or a limit of the renderer in the library's terms.
class LibraryError : public std::runtime_error {
public:
    explicit LibraryError(const Error& error) : LibraryError(error.code(), error.message()) {}
    LibraryError(ErrorCode code, const std::string& message)
        : std::runtime_error(message), code_(code) {}

    [[nodiscard]] ErrorCode code() const { return code_; }

private:
    ErrorCode code_;
};

/// The result's value. Throws LibraryError if it has none.
template <typename Value>
Value or_throw(Result<Value> result) {
    if (!result) throw LibraryError(result.error());
    return *std::move(result);
}

inline void or_throw(const Result<void>& result) {
    if (!result) throw LibraryError(result.error());
}

}  // namespace sightline::tools
