#include "fitting/convex_hull.hpp"

#include <libqhull_r/qhull_ra.h>

#include <algorithm>
#include <cstdio>
#include <glm/geometric.hpp>
#include <memory>
#include <string>
#include <tuple>

#include "support/errors.hpp"

namespace sightline {
namespace {

/// One run of Qhull.
class Qhull {
public:
    Qhull(std::vector<double>& coordinates, std::string options) : state_(std::make_unique<qhT>()) {
        qh_zero(state_.get(), messages_);
        status_ = qh_new_qhull(state_.get(), 3, static_cast<int>(coordinates.size() / 3),
                               coordinates.data(), False, options.data(), nullptr, messages_);
    }

    ~Qhull() {
        int blocks = 0;
        int bytes = 0;
        qh_freeqhull(state_.get(), False);
        qh_memfreeshort(state_.get(), &blocks, &bytes);
        if (messages_ != nullptr) std::fclose(messages_);
    }

    Qhull(const Qhull&) = delete;
    Qhull& operator=(const Qhull&) = delete;

    [[nodiscard]] int status() const noexcept { return status_; }

    /// Qhull's lists end in a sentinel.
    [[nodiscard]] ConvexHull hull_of(PointSpan points) const {
        const auto point_of = [&](void* vertex) {
            return points[qh_pointid(state_.get(), static_cast<vertexT*>(vertex)->point)];
        };
        ConvexHull hull;
        for (vertexT* vertex = state_->vertex_list; vertex->next != nullptr;
             vertex = vertex->next) {
            hull.vertices.push_back(point_of(vertex));
        }
        for (facetT* facet = state_->facet_list; facet->next != nullptr; facet = facet->next) {
            const setelemT* corners = facet->vertices->e;
            hull.faces.push_back(
                {point_of(corners[0].p), point_of(corners[1].p), point_of(corners[2].p)});
        }
        return hull;
    }

private:
#ifdef _WIN32
    static constexpr const char* null_device = "NUL";
#else
    static constexpr const char* null_device = "/dev/null";
#endif

    std::unique_ptr<qhT> state_;
    std::FILE* messages_ = std::fopen(null_device, "w");  ///< Or it would write to stderr.
    int status_ = 0;
};

ConvexHull solid_hull(PointSpan points, const FramedBox& principal) {
    // Stretching the points to fill a cube keeps their hull, and spares Qhull thin input.
    std::vector<double> coordinates;
    coordinates.reserve(3 * points.size());
    for (const glm::dvec3& point : points) {
        const glm::dvec3 unit = (point * principal.axes - principal.low) / principal.size();
        coordinates.insert(coordinates.end(), {unit.x, unit.y, unit.z});
    }
    // Where merging near-coplanar faces fails, moving each point a little does not.
    int status = 0;
    for (const char* options : {"qhull Qt Pp", "qhull QJ Pp"}) {
        const Qhull qhull(coordinates, options);
        status = qhull.status();
        if (status == qh_ERRnone) return qhull.hull_of(points);
        if (status == qh_ERRmem) throw std::bad_alloc();
    }
    throw make_error(ErrorCode::invalid_argument,
                     "Qhull found no hull (status %d): use BoxFit::covariance", status);
}

ConvexHull flat_hull(PointSpan points, const FramedBox& principal) {
    ConvexHull hull;
    for (const glm::dvec2& corner : outline(points, principal.axes)) {
        hull.vertices.push_back(principal.axes * glm::dvec3(principal.low.x, corner));
    }
    for (std::size_t last = 2; last < hull.vertices.size(); ++last) {
        hull.faces.push_back({hull.vertices[0], hull.vertices[last - 1], hull.vertices[last]});
    }
    return hull;
}

}  // namespace

ConvexHull convex_hull(PointSpan points, const FramedBox& principal) {
    const glm::dvec3 size = principal.size();
    const double rounding = (glm::length(size) + glm::length(principal.centre())) * 0x1p-30;
    return size.x > rounding ? solid_hull(points, principal) : flat_hull(points, principal);
}

/// Andrew's monotone chain. It runs once for each direction that a search tries, which is too often
/// to set up Qhull, and takes collinear points.
std::vector<glm::dvec2> outline(PointSpan points, const glm::dmat3& frame) {
    std::vector<glm::dvec2> sorted(points.size());
    std::ranges::transform(points, sorted.begin(), [&](const glm::dvec3& point) {
        return glm::dvec2(glm::dot(point, frame[1]), glm::dot(point, frame[2]));
    });
    std::ranges::sort(sorted, [](const glm::dvec2& a, const glm::dvec2& b) {
        return std::tie(a.x, a.y) < std::tie(b.x, b.y);
    });
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
    if (sorted.size() < 3) return sorted;

    std::vector<glm::dvec2> corners;
    for (int chain = 0; chain < 2; ++chain) {
        const std::size_t start = corners.size();
        for (const glm::dvec2& point : sorted) {
            while (corners.size() >= start + 2) {
                const glm::dvec2 edge = corners.back() - corners[corners.size() - 2];
                const glm::dvec2 next = point - corners.back();
                if (edge.x * next.y > edge.y * next.x) break;
                corners.pop_back();
            }
            corners.push_back(point);
        }
        corners.pop_back();  // It starts the other chain.
        std::ranges::reverse(sorted);
    }
    return corners;
}

}  // namespace sightline
