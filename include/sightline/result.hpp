#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

#include "sightline/version.hpp"

namespace sightline {

enum class ErrorCode : std::uint8_t {
    invalid_argument,
    stale_handle,   ///< The mesh or instance was removed, or is another scene's.
    out_of_order,   ///< Another call must come first.
    limit,          ///< Past one of `limits.hpp`, or a limit of the device.
    out_of_memory,  ///< On the host or the device.
    unsupported,    ///< The device or its driver lacks something.
    device,         ///< A call into the graphics API failed.
};

/// Why a call failed. It holds its own text, so reporting one never allocates.
class Error {
public:
    Error(ErrorCode code, const char* message) noexcept;

    [[nodiscard]] ErrorCode code() const noexcept { return code_; }

    /// Names the cause, in English. It lives as long as this error.
    [[nodiscard]] const char* message() const noexcept { return message_.data(); }

    static constexpr std::size_t max_message_size = 255;

private:
    std::array<char, max_message_size> message_;
    ErrorCode code_;
};

namespace detail {

/// Prints the error, or that there is none, to standard error, and aborts.
[[noreturn]] void abort_on_wrong_half(const Error* error) noexcept;

}  // namespace detail

/// A value or an error. Taking the value of one that failed prints its message and aborts, so test
/// it first wherever the program should go on.
template <typename Value>
class [[nodiscard]] Result {
public:
    Result(Value value) noexcept : state_(std::in_place_index<0>, std::move(value)) {}
    Result(const Error& error) noexcept : state_(std::in_place_index<1>, error) {}

    explicit operator bool() const noexcept { return state_.index() == 0; }

    Value& operator*() & noexcept { return const_cast<Value&>(*std::as_const(*this)); }
    const Value& operator*() const& noexcept {
        if (!*this) detail::abort_on_wrong_half(&error());
        return *std::get_if<0>(&state_);
    }
    Value operator*() && noexcept { return std::move(**this); }
    Value* operator->() noexcept { return &**this; }
    const Value* operator->() const noexcept { return &**this; }

    [[nodiscard]] const Error& error() const noexcept {
        const Error* error = std::get_if<1>(&state_);
        if (error == nullptr) detail::abort_on_wrong_half(nullptr);
        return *error;
    }

private:
    std::variant<Value, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() noexcept : error_(std::nullopt) {}
    Result(const Error& error) noexcept : error_(error) {}

    explicit operator bool() const noexcept { return !error_; }

    /// `*scene.commit();` goes on only if the call succeeded.
    void operator*() const noexcept {
        if (error_) detail::abort_on_wrong_half(&*error_);
    }

    [[nodiscard]] const Error& error() const noexcept {
        if (!error_) detail::abort_on_wrong_half(nullptr);
        return *error_;
    }

private:
    std::optional<Error> error_;
};

}  // namespace sightline
