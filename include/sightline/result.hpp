#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>
#include <variant>

namespace sightline {

enum class ErrorCode : std::uint8_t {
    invalid_argument,
    stale_handle,   ///< The mesh or instance was removed, or never existed.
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

/// A value or an error. Test it before taking either.
template <typename Value>
class [[nodiscard]] Result {
public:
    Result(Value value) noexcept : state_(std::in_place_index<0>, std::move(value)) {}
    Result(const Error& error) noexcept : state_(std::in_place_index<1>, error) {}

    explicit operator bool() const noexcept { return state_.index() == 0; }

    Value& operator*() & noexcept { return *std::get_if<0>(&state_); }
    const Value& operator*() const& noexcept { return *std::get_if<0>(&state_); }
    Value operator*() && noexcept { return std::move(**this); }
    Value* operator->() noexcept { return &**this; }
    const Value* operator->() const noexcept { return &**this; }

    [[nodiscard]] const Error& error() const noexcept { return *std::get_if<1>(&state_); }

private:
    std::variant<Value, Error> state_;
};

template <>
class [[nodiscard]] Result<void> {
public:
    Result() noexcept : error_(std::nullopt) {}
    Result(const Error& error) noexcept : error_(error) {}

    explicit operator bool() const noexcept { return !error_; }

    [[nodiscard]] const Error& error() const noexcept { return *error_; }

private:
    std::optional<Error> error_;
};

}  // namespace sightline
