#include "loader/affine.hpp"

#include <glm/gtc/quaternion.hpp>

#include <cmath>
#include <limits>

#include "loader/refuse.hpp"

namespace sightline::tools {

Affine make_affine(const DVec3& translation, const std::array<double, 4>& rotation,
                   const DVec3& scale) {
    const auto [x, y, z, w] = rotation;
    const glm::dmat3 turn = glm::mat3_cast(glm::dquat(w, x, y, z));
    return {turn[0] * scale[0], turn[1] * scale[1], turn[2] * scale[2],
            glm::dvec3(translation[0], translation[1], translation[2])};
}

Transform to_transform(const Affine& matrix) {
    const auto checked = [](double value) {
        if (!(std::abs(value) <= std::numeric_limits<float>::max())) {
            refuse("a node's world transform holds {}, which is not a finite float", value);
        }
        return value;
    };
    Transform transform;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            transform.basis[3 * column + row] = static_cast<float>(checked(matrix[column][row]));
        }
        transform.position[row] = checked(matrix[3][row]);
    }
    return transform;
}

}  // namespace sightline::tools
