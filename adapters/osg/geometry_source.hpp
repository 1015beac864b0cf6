#pragma once

#include <osg/Geometry>
#include <osg/observer_ptr>
#include <vector>

#include "common/surface.hpp"

namespace sightline::adapter {

/// Null for a drawable that draws in a way of its own.
const osg::Geometry* as_plain_geometry(const osg::Drawable& drawable);

class GeometrySource final : public Source {
public:
    explicit GeometrySource(const osg::Geometry& geometry) : geometry_(&geometry) {}

    [[nodiscard]] bool is_gone() const override { return !geometry_.valid(); }
    std::uint64_t stamp() override;
    std::uint64_t checksum() override;
    bool read(bool with_triangles, Surface& surface) override;

private:
    osg::observer_ptr<const osg::Geometry> geometry_;
    /// So that no other array can take the address of one that the stamp names.
    std::vector<osg::ref_ptr<const osg::BufferData>> arrays_;
};

}  // namespace sightline::adapter
