#pragma once

#include <hwy/base.h>

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <utility>

#include "c/twins.hpp"
#include "sightline/c/base.h"
#include "support/errors.hpp"

// What each C function does around its call into C++.
namespace sightline::c {

static_assert(sizeof(SlError::message) == Error::max_message_size);
static_assert(numbered_alike(
    {SL_ERROR_INVALID_ARGUMENT - 1, SL_ERROR_STALE_HANDLE - 1, SL_ERROR_OUT_OF_ORDER - 1,
     SL_ERROR_LIMIT - 1, SL_ERROR_OUT_OF_MEMORY - 1, SL_ERROR_UNSUPPORTED - 1, SL_ERROR_DEVICE - 1},
    {ErrorCode::invalid_argument, ErrorCode::stale_handle, ErrorCode::out_of_order,
     ErrorCode::limit, ErrorCode::out_of_memory, ErrorCode::unsupported, ErrorCode::device}));

inline SlStatus report(const Error& cause, SlError* error) noexcept {
    const auto status = static_cast<SlStatus>(static_cast<int>(cause.code()) + 1);
    if (error != nullptr) {
        error->status = status;
        std::snprintf(error->message, sizeof error->message, "%s", cause.message());
    }
    return status;
}

/// Runs a body that returns a Result<void>, returns nothing, or throws. Left to itself GCC would
/// not inline it, which costs a call for one instance 2%.
template <typename Body>
HWY_INLINE SlStatus call(SlError* error, Body body) noexcept {
    const Result<void> result = guarded([&]() -> Result<void> {
        if constexpr (std::is_void_v<decltype(body())>) {
            body();
            return {};
        } else {
            return body();
        }
    });
    return result ? SL_OK : report(result.error(), error);
}

[[noreturn]] inline void refuse_null(const char* name) {
    throw make_error(ErrorCode::invalid_argument, "%s is NULL", name);
}

template <typename Value>
Value& required(Value* pointer, const char* name) {
    if (pointer == nullptr) refuse_null(name);
    return *pointer;
}

/// In `culler_of(handle).f(handle->x)`, the check comes before the arguments.
template <typename Handle>
auto& culler_of(Handle* handle) {
    return required(handle, "culler").culler;
}

template <typename Value>
std::span<Value> array(Value* first, std::size_t count, const char* name) {
    if (first == nullptr && count != 0) refuse_null(name);
    return {first, count};
}

/// For arrays that are converted, and so read before the C++ function could refuse their size.
template <typename Value>
std::span<Value> array(Value* first, std::size_t count, const char* name, std::uint32_t limit) {
    if (count > limit) {
        throw make_error(ErrorCode::limit, "%llu %s are past the limit of %u",
                         static_cast<unsigned long long>(count), name, limit);
    }
    return array(first, count, name);
}

/// The host's own struct, as its twin. Like `twin_array`, it copies nothing.
template <typename Struct>
const TwinOf<Struct>& twin_at(const Struct* pointer, const char* name) {
    return *twin_pointer(&required(pointer, name));
}

template <typename Struct>
std::span<const TwinOf<Struct>> twin_array(const Struct* first, std::size_t count,
                                           const char* name) {
    return {twin_pointer(array(first, count, name).data()), count};
}

template <typename Struct>
TwinOf<Struct> twin_or_defaults(const Struct* optional) noexcept {
    return optional != nullptr ? twin(*optional) : TwinOf<Struct>{};
}

/// Puts the object that `make` returns into a new handle.
template <typename Handle, typename Make>
SlStatus create(Handle** handle, SlError* error, Make make) noexcept {
    return call(error, [&] {
        required(handle, "the pointer for the result") = nullptr;
        *handle = std::make_unique<Handle>(Handle{value_or_throw(make())}).release();
    });
}

inline SlWords words(std::span<const std::uint32_t> span) noexcept {
    return {span.data(), span.size()};
}

}  // namespace sightline::c
