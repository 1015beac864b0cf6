#include "c/calls.hpp"

namespace sightline::c {

SIGHTLINE_TWINS(SplitPosition, value, residue);
static_assert(numbered_alike({SL_MATRIX_COLUMNS, SL_MATRIX_ROWS},
                             {MatrixLayout::columns, MatrixLayout::rows}));

namespace {

template <typename Scalar>
SlStatus read_matrix(const Scalar* matrix, SlMatrixLayout layout, SlTransform* transform,
                     SlError* error) noexcept {
    return call(error, [&] {
        required(transform, "transform") = twin(value_or_throw(
            Transform::from_matrix(&required(matrix, "matrix"), MatrixLayout{layout})));
    });
}

}  // namespace
}  // namespace sightline::c

SlStatus sl_transform_from_floats(const float* matrix, SlMatrixLayout layout,
                                  SlTransform* transform, SlError* error) {
    return sightline::c::read_matrix(matrix, layout, transform, error);
}

SlStatus sl_transform_from_doubles(const double* matrix, SlMatrixLayout layout,
                                   SlTransform* transform, SlError* error) {
    return sightline::c::read_matrix(matrix, layout, transform, error);
}

SlSplitPosition sl_split_position(double x, double y, double z) {
    return sightline::c::twin(sightline::split_position({x, y, z}));
}

const char* sl_version() {
    return sightline::version();
}
