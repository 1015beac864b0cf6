// Fits each volume to every mesh of a scene file, and prints the time and the surface area.

#include "sightline/fitting.hpp"

#include <cmath>
#include <cstdio>
#include <exception>
#include <numbers>

#include "geometry/conversions.hpp"
#include "loader/load_model.hpp"
#include "support/errors.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

double area_of(const OrientedBox& box) {
    const auto half = [&](int axis) {
        return double{
            std::hypot(box.half_axes[axis][0], box.half_axes[axis][1], box.half_axes[axis][2])};
    };
    return 8 * (half(0) * half(1) + half(1) * half(2) + half(2) * half(0));
}

double aligned_area(const Points& points) {
    return area_of(to_oriented(value_or_throw(fit_box(points))));
}

double sphere_area(const Points& points) {
    return 4 * std::numbers::pi * std::pow(value_or_throw(fit_sphere(points)).radius, 2);
}

void measure_fits(const tools::Model& model) {
    std::vector<Points> meshes;
    std::vector<double> aligned_areas;
    for (const tools::Geometry& geometry : model.geometries) {
        if (geometry.positions.empty()) continue;
        const Points points{{geometry.positions[0].data(), 3 * geometry.positions.size()}};
        if (const double area = aligned_area(points); area > 0) {
            meshes.push_back(points);
            aligned_areas.push_back(area);
        }
    }
    std::printf("%zu meshes\n| Fit | ms | Area against the aligned box, geometric mean |\n",
                meshes.size());
    const auto measure = [&](const char* name, const std::function<double(const Points&)>& area) {
        double logarithms = 0;
        const double time = time_of([&] {
            for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
                logarithms += std::log(area(meshes[mesh]) / aligned_areas[mesh]);
            }
        });
        std::printf("| %s | %.2f | %.3f |\n", name, time / 1000,
                    std::exp(logarithms / static_cast<double>(meshes.size())));
    };
    const auto oriented = [](FitDesc desc) {
        return [desc](const Points& points) {
            return area_of(value_or_throw(fit_oriented_box(points, desc)));
        };
    };
    measure("aligned box", aligned_area);
    measure("sphere", sphere_area);
    measure("covariance", oriented({BoxFit::covariance}));
    measure("hull_covariance", oriented({BoxFit::hull_covariance}));
    measure("hull_area_covariance", oriented({BoxFit::hull_area_covariance}));
    measure("minimum, quality 1", oriented({.quality = 1}));
    measure("minimum, quality 16", oriented({.quality = 16}));
    measure("minimum, quality 128", oriented({.quality = 128}));
}

}  // namespace
}  // namespace sightline::bench

int main(int argc, char** argv) {
    if (argc != 2) {
        std::fputs("Name one scene file.\n", stderr);
        return 2;
    }
    try {
        sightline::bench::measure_fits(sightline::tools::load_model(argv[1]));
        return 0;
    } catch (const sightline::Error& error) {
        std::fprintf(stderr, "%s\n", error.message());
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
    }
    return 1;
}
