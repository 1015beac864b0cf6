#pragma once

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "sightline/geometry.hpp"

namespace sightline::tools {

inline glm::dmat4 to_doubles(const Matrix4& matrix) {
    return glm::make_mat4(matrix.data());
}

inline Matrix4 to_floats(const glm::dmat4& matrix) {
    const glm::mat4 rounded(matrix);
    Matrix4 result{};
    std::copy_n(glm::value_ptr(rounded), result.size(), result.begin());
    return result;
}

}  // namespace sightline::tools
