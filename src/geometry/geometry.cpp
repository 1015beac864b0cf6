#include "sightline/geometry.hpp"

#include <cmath>

#include "geometry/split_point.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

template <typename Scalar>
Result<Transform> read_transform(const Scalar* matrix, MatrixLayout layout) noexcept {
    if (matrix == nullptr) return Error(ErrorCode::invalid_argument, "the matrix is null");
    const bool by_rows = layout == MatrixLayout::rows;
    const auto at = [&](int row, int column) -> double {
        return matrix[by_rows ? 4 * row + column : 4 * column + row];
    };
    // An inverse that was found in floats ends a little off. A NaN passes, to be always drawn.
    constexpr double rounding = 1e-5;
    if (std::abs(at(3, 0)) + std::abs(at(3, 1)) + std::abs(at(3, 2)) + std::abs(at(3, 3) - 1) >
        rounding) {
        return make_error(ErrorCode::invalid_argument,
                          "the transform's last row is %g %g %g %g, not 0 0 0 1; if the matrix is "
                          "transposed, pass MatrixLayout::%s",
                          at(3, 0), at(3, 1), at(3, 2), at(3, 3), by_rows ? "columns" : "rows");
    }
    Transform transform;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            transform.basis[3 * column + row] = static_cast<float>(at(row, column));
        }
        transform.position[row] = at(row, 3);
    }
    return transform;
}

}  // namespace

Result<Transform> Transform::from_matrix(const float* matrix, MatrixLayout layout) noexcept {
    return read_transform(matrix, layout);
}

Result<Transform> Transform::from_matrix(const double* matrix, MatrixLayout layout) noexcept {
    return read_transform(matrix, layout);
}

SplitPosition split_position(const DVec3& position) noexcept {
    const auto [value, residue] = split(position);
    return {{value.x, value.y, value.z}, {residue.x, residue.y, residue.z}};
}

}  // namespace sightline
