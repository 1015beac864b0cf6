#include "geometry/view_faults.hpp"

#include <algorithm>
#include <cmath>
#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "geometry/caster_volume.hpp"
#include "geometry/target_facts.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

/// Matrices that were multiplied or inverted in floats are this far from their ideal form.
constexpr double rounding = 1e-5;

Error invalid(const char* message) noexcept {
    return {ErrorCode::invalid_argument, message};
}

bool all_finite(std::span<const float> values) noexcept {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

bool all_finite(const DVec3& values) noexcept {
    return std::isfinite(values[0] + values[1] + values[2]);
}

bool is_affine(const glm::dmat4& matrix) noexcept {
    return glm::length(glm::row(matrix, 3) - glm::dvec4(0, 0, 0, 1)) <= rounding;
}

/// As in nearly every perspective projection, with or without its view matrix.
bool w_is_distance(const glm::dmat4& matrix) noexcept {
    return std::abs(glm::length(glm::dvec3(glm::row(matrix, 3))) - 1) <= rounding;
}

bool is_plain_perspective(const glm::dmat4& matrix) noexcept {
    const glm::dvec3 z(glm::row(matrix, 2));
    const glm::dvec3 w(glm::row(matrix, 3));
    return w_is_distance(matrix) && glm::length(glm::cross(z, w)) <= rounding * glm::length(z);
}

/// Any invertible matrix is some projection. So this asks whether its transpose is a usual one,
/// while it is not.
bool is_transposed_projection(const glm::dmat4& matrix) noexcept {
    if (glm::dvec3(glm::row(matrix, 3)) == glm::dvec3(0)) return false;
    if (matrix[3] == glm::dvec4(0, 0, 0, 1)) return true;
    return !w_is_distance(matrix) && is_plain_perspective(glm::transpose(matrix));
}

/// An orthographic projection in the place of the view matrix scales each axis by itself, and the
/// view matrix in the place of the projection only turns and moves.
bool is_swapped_parallel_view(const glm::dmat4& to_eye, const glm::dmat4& projection) noexcept {
    if (!is_affine(projection) || projection == glm::dmat4(1)) return false;
    const glm::dmat3 turn(projection);
    const glm::dmat3 squares = glm::transpose(turn) * turn;
    const glm::dvec3 scales(to_eye[0].x, to_eye[1].y, to_eye[2].z);
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 unit = glm::dmat3(1)[axis];
        if (glm::length(squares[axis] - unit) > rounding) return false;
        if (glm::dvec3(to_eye[axis]) != unit * scales[axis]) return false;
    }
    return glm::determinant(turn) > 0 && glm::abs(scales) != glm::dvec3(std::abs(scales.x));
}

std::optional<Error> find_matrix_fault(const View& view) noexcept {
    if (!all_finite(view.view)) return invalid("the view matrix is not finite");
    if (!all_finite(view.projection)) return invalid("the projection matrix is not finite");
    const glm::dmat4 to_eye(glm::make_mat4(view.view.data()));
    const glm::dmat4 projection(glm::make_mat4(view.projection.data()));
    if (glm::determinant(to_eye) == 0) return invalid("the view matrix is singular");
    if (glm::determinant(projection) == 0) return invalid("the projection matrix is singular");

    if (!is_affine(to_eye) && is_affine(glm::transpose(to_eye))) {
        return invalid(
            "View::view is transposed: pass both matrices column-major, with the translation in "
            "elements 12 to 14");
    }
    if (!is_affine(to_eye) || is_swapped_parallel_view(to_eye, projection)) {
        return invalid(
            "View::view holds a projection: view and projection may be swapped, and a combined "
            "matrix belongs in View::projection");
    }
    if (is_transposed_projection(projection)) {
        return invalid(
            "View::projection is transposed: pass both matrices column-major, so that a "
            "perspective has its 1 or -1 in element 11");
    }
    if (view.clip.reversed_depth && !find_target_facts(view).reversed_depth) {
        return invalid(
            "View::clip.reversed_depth is set, but the projection gives the near plane the least "
            "depth: clear it, or pass the reversed projection");
    }
    return std::nullopt;
}

std::optional<Error> find_viewport_fault(const Viewport& viewport) noexcept {
    const std::uint32_t side = std::max(viewport.width, viewport.height);
    if (side == Viewport::unstated) {
        return invalid("the view has no viewport: set View::viewport, as in {0, 0, width, height}");
    }
    if (side <= limits::pixels) return std::nullopt;
    return make_error(ErrorCode::limit, "a viewport of %ux%u is past the limit of %u a side",
                      viewport.width, viewport.height, limits::pixels);
}

}  // namespace

std::optional<Error> find_view_fault(const View& view) noexcept {
    if (std::optional<Error> fault = find_matrix_fault(view)) return fault;
    if (std::optional<Error> fault = find_viewport_fault(view.viewport)) return fault;
    if (view.clip.depth_range > DepthRange::unstated) {
        return invalid("View::clip.depth_range is not a DepthRange");
    }
    if (view.culled_faces > CulledFaces::unstated) {
        return invalid("View::culled_faces is not a CulledFaces");
    }
    if (view.clip_planes.size() > limits::clip_planes) {
        return make_error(ErrorCode::limit, "%zu clip planes are past the limit of %u",
                          view.clip_planes.size(), limits::clip_planes);
    }
    if (!all_finite(view.origin)) return invalid("the view's origin is not finite");
    for (const Plane& plane : view.clip_planes) {
        if (!all_finite(plane.normal) || !std::isfinite(plane.offset) || plane.normal == DVec3{}) {
            return invalid("a clip plane is not finite or has no normal");
        }
    }
    for (const float value : {view.depth_tolerance, view.level_error_pixels, view.min_pixels}) {
        if (!std::isfinite(value) || value < 0) {
            return invalid(
                "depth_tolerance, level_error_pixels and min_pixels must be finite, and 0 or more");
        }
    }
    if (view.samples > 64) return invalid("samples must be from 1 to 64, or 0 if unknown");
    if (view.bucket_groups.size() > limits::buckets ||
        std::ranges::any_of(view.bucket_groups,
                            [](std::uint32_t group) { return group >= limits::buckets; })) {
        return make_error(ErrorCode::limit, "bucket_groups goes past the limit of %u buckets",
                          limits::buckets);
    }
    return view.shadow ? find_shadow_fault(*view.shadow) : std::nullopt;
}

}  // namespace sightline
