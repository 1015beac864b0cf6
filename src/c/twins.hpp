#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "sightline/c/base.h"
#include "sightline/geometry.hpp"

// Twins are a C struct and a C++ one with the same layout, so that arrays of them cross as they
// are. If an assertion here fails, a C++ struct has changed: change its C struct to match.
namespace sightline::c {

struct FieldShape {
    std::size_t size = 0;
    std::size_t alignment = 0;
    bool is_real = false;
    bool operator==(const FieldShape&) const = default;
};

template <typename... Fields>
constexpr std::array<FieldShape, sizeof...(Fields)> shapes_of(const Fields&... /*fields*/) {
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a pointer's own size is meant.
    return {FieldShape{sizeof(Fields), alignof(Fields), std::is_floating_point_v<Fields>}...};
}

template <typename... Fields>
constexpr std::array<const void*, sizeof...(Fields)> addresses_of(const Fields&... fields) {
    return {&fields...};
}

/// Whether a struct has just these fields, in this order. It takes them by name, through a derived
/// struct, and by position, through a structured binding.
#define SIGHTLINE_HAS_FIELDS(Struct, ...)                                        \
    [] {                                                                         \
        struct Named : Struct {                                                  \
            constexpr auto by_name() const { return addresses_of(__VA_ARGS__); } \
        };                                                                       \
        const Named named{};                                                     \
        const auto& [__VA_ARGS__] = static_cast<const Struct&>(named);           \
        return named.by_name() == addresses_of(__VA_ARGS__);                     \
    }()

#define SIGHTLINE_SHAPES(Struct, ...)         \
    [] {                                      \
        const Struct whole{};                 \
        const auto& [__VA_ARGS__] = whole;    \
        return shapes_of(whole, __VA_ARGS__); \
    }()

template <typename Struct>
struct Twin;

template <typename Struct>
using TwinOf = typename Twin<Struct>::Type;

/// Checks that `Name` and `SlName` both have just these fields, of like types, and pairs them.
#define SIGHTLINE_TWINS(Name, ...)                                                                 \
    static_assert(SIGHTLINE_HAS_FIELDS(Name, __VA_ARGS__));                                        \
    static_assert(SIGHTLINE_HAS_FIELDS(Sl##Name, __VA_ARGS__));                                    \
    static_assert(SIGHTLINE_SHAPES(Name, __VA_ARGS__) == SIGHTLINE_SHAPES(Sl##Name, __VA_ARGS__)); \
    template <>                                                                                    \
    struct Twin<Name> {                                                                            \
        using Type = Sl##Name;                                                                     \
    };                                                                                             \
    template <>                                                                                    \
    struct Twin<Sl##Name> {                                                                        \
        using Type = Name;                                                                         \
    }

template <typename Struct>
TwinOf<Struct> twin(const Struct& value) noexcept {
    return std::bit_cast<TwinOf<Struct>>(value);
}

template <typename Struct>
const TwinOf<Struct>* twin_pointer(const Struct* pointer) noexcept {
    return reinterpret_cast<const TwinOf<Struct>*>(pointer);
}

/// Whether C's constants have the values of these enumerators, so that a cast converts them.
template <typename Enum>
constexpr bool numbered_alike(std::initializer_list<int> constants,
                              std::initializer_list<Enum> enumerators) {
    return std::equal(constants.begin(), constants.end(), enumerators.begin(), enumerators.end(),
                      [](int constant, Enum value) { return constant == static_cast<int>(value); });
}

SIGHTLINE_TWINS(Box, min, max);
SIGHTLINE_TWINS(OrientedBox, centre, half_axes);
SIGHTLINE_TWINS(Sphere, centre, radius);
SIGHTLINE_TWINS(SphereVolume, centre, radius);
SIGHTLINE_TWINS(ConeVolume, apex, direction, range, half_angle);
SIGHTLINE_TWINS(Plane, normal, offset);
SIGHTLINE_TWINS(Transform, basis, position);

}  // namespace sightline::c
