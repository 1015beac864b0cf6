#pragma once

#include <algorithm>
#include <concepts>

#ifdef __wasm_simd128__
#include <wasm_simd128.h>
#endif

/// `std::min` and `std::max` without a branch, for where it could not be predicted. Browsers
/// compile any choice between two floats to a branch, except in a vector.
namespace sightline {

template <std::floating_point Real>
Real pick_min(Real a, Real b) noexcept {
#ifdef __wasm_simd128__
    if constexpr (sizeof(Real) == sizeof(float)) {
        return wasm_f32x4_extract_lane(wasm_f32x4_pmin(wasm_f32x4_splat(a), wasm_f32x4_splat(b)),
                                       0);
    } else {
        return wasm_f64x2_extract_lane(wasm_f64x2_pmin(wasm_f64x2_splat(a), wasm_f64x2_splat(b)),
                                       0);
    }
#else
    return std::min(a, b);
#endif
}

template <std::floating_point Real>
Real pick_max(Real a, Real b) noexcept {
#ifdef __wasm_simd128__
    if constexpr (sizeof(Real) == sizeof(float)) {
        return wasm_f32x4_extract_lane(wasm_f32x4_pmax(wasm_f32x4_splat(a), wasm_f32x4_splat(b)),
                                       0);
    } else {
        return wasm_f64x2_extract_lane(wasm_f64x2_pmax(wasm_f64x2_splat(a), wasm_f64x2_splat(b)),
                                       0);
    }
#else
    return std::max(a, b);
#endif
}

}  // namespace sightline
