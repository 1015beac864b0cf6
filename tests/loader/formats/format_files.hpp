#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <string>

#include "loader/measure.hpp"
#include "loader/scratch_files.hpp"

namespace sightline::tests {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using tools::Axis;
using tools::Model;

/// With every `from` replaced. There must be one.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    EXPECT_NE(text.find(from), std::string::npos) << from;
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

template <typename Number>
std::string bytes_of(Number number, std::endian order = std::endian::little) {
    auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    if (order != std::endian::native) std::ranges::reverse(bytes);
    return {bytes.begin(), bytes.end()};
}

inline void expect_shape(const Model& model, std::uint64_t triangles, const DVec3& min,
                         const DVec3& max, double tolerance = 1e-5) {
    EXPECT_EQ(tools::triangle_count(model), triangles);
    const tools::WorldBounds bounds = tools::tight_bounds(model).value_or(tools::WorldBounds{});
    EXPECT_THAT(bounds.min, testing::Pointwise(testing::DoubleNear(tolerance), min));
    EXPECT_THAT(bounds.max, testing::Pointwise(testing::DoubleNear(tolerance), max));
}

/// Of a geometry in the XY plane. It equals the polygon's only if no triangle spills or overlaps.
inline double covered_area(const tools::Geometry& geometry) {
    double area = 0;
    for (std::size_t i = 0; i < geometry.indices.size(); i += 3) {
        const Vec3& a = geometry.positions[geometry.indices[i]];
        const Vec3& b = geometry.positions[geometry.indices[i + 1]];
        const Vec3& c = geometry.positions[geometry.indices[i + 2]];
        area += std::abs((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) / 2;
    }
    return area;
}

inline std::vector<std::string> names_of(const Model& model) {
    std::vector<std::string> names;
    names.reserve(model.instances.size());
    for (const auto& instance : model.instances) names.push_back(model.names[instance.name]);
    return names;
}

inline tools::Opacity opacity_of(const Model& model, std::size_t instance) {
    return model.materials[model.instances.at(instance).material].opacity;
}

class FormatFiles : public ScratchFiles {
protected:
    explicit FormatFiles(std::string name) : name_(std::move(name)) {}

    Model load(std::string_view contents, const tools::SpaceOverrides& overrides = {}) {
        return tools::load_model(
            saved(contents), [](double) {}, overrides);
    }

    void expect_refused(std::string_view contents, const std::string& cause) {
        expect_bad_model(saved(contents), cause);
    }

    /// Cuts the file after each byte before the last `spare`.
    void expect_every_cut_refused(const std::string& whole, std::size_t spare) {
        for (std::size_t size = 1; size + spare < whole.size(); ++size) {
            EXPECT_THROW(load(whole.substr(0, size)), tools::InputError) << size << " bytes";
        }
    }

private:
    std::filesystem::path saved(std::string_view contents) {
        // Some file systems flush a file that is truncated and written again.
        std::filesystem::remove(folder / name_);
        return write(name_, contents);
    }

    std::string name_;
};

}  // namespace sightline::tests
