#include "fitting/principal_axes.hpp"

#include <Eigen/Eigenvalues>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

namespace sightline {
namespace {

/// Sums weighted points about one of them, so that points far from zero lose no precision.
class Moments {
public:
    explicit Moments(const glm::dvec3& origin) noexcept : origin_(origin) {}

    void add(const glm::dvec3& point, double weight) noexcept {
        const glm::dvec3 offset = point - origin_;
        weight_ += weight;
        first_ += offset * weight;
        second_ += glm::outerProduct(offset, offset) * weight;
    }

    [[nodiscard]] bool has_weight() const noexcept { return weight_ > 0; }

    [[nodiscard]] glm::dmat3 axes() const {
        const glm::dmat3 covariance = second_ - glm::outerProduct(first_, first_) / weight_;
        const Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver(
            Eigen::Matrix3d{glm::value_ptr(covariance)});
        return glm::make_mat3(solver.eigenvectors().data());
    }

private:
    glm::dvec3 origin_;
    double weight_ = 0;
    glm::dvec3 first_{0};
    glm::dmat3 second_{0};
};

}  // namespace

glm::dmat3 axes_of_points(PointSpan points) {
    Moments moments(points[0]);
    for (const glm::dvec3& point : points) moments.add(point, 1);
    return moments.axes();
}

glm::dmat3 axes_of_surface(const ConvexHull& hull) {
    Moments moments(hull.vertices[0]);
    for (const auto& [a, b, c] : hull.faces) {
        // The midpoints of its edges have the same first and second moments as a whole triangle.
        const double area = glm::length(glm::cross(b - a, c - a));
        for (const glm::dvec3& twice : {a + b, b + c, c + a}) moments.add(twice * 0.5, area);
    }
    return moments.has_weight() ? moments.axes() : axes_of_points(hull.vertices);
}

}  // namespace sightline
