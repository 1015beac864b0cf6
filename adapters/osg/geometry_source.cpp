#include "osg/geometry_source.hpp"

#include <bit>
#include <numeric>
#include <osg/ShapeDrawable>
#include <string_view>
#include <typeinfo>

namespace sightline::adapter {
namespace {

/// The indices of each of its runs of primitives, or false for a kind that the GPU fills in.
template <typename Visit>
bool for_each_run(const osg::PrimitiveSet& set, const Visit& visit) {
    std::vector<std::uint32_t> run;
    switch (set.getType()) {
        case osg::PrimitiveSet::DrawArrayLengthsPrimitiveType: {
            const auto& lengths = static_cast<const osg::DrawArrayLengths&>(set);
            GLint first = lengths.getFirst();
            for (const GLsizei length : lengths) {
                run.resize(std::max(length, 0));
                std::iota(run.begin(), run.end(), std::exchange(first, first + length));
                visit(run);
            }
            return true;
        }
        case osg::PrimitiveSet::DrawArraysPrimitiveType:
        case osg::PrimitiveSet::DrawElementsUBytePrimitiveType:
        case osg::PrimitiveSet::DrawElementsUShortPrimitiveType:
        case osg::PrimitiveSet::DrawElementsUIntPrimitiveType:
            run.resize(set.getNumIndices());
            for (unsigned at = 0; at < run.size(); ++at) run[at] = set.index(at);
            visit(run);
            return true;
        default:
            return false;
    }
}

void add_run(GLenum mode, std::span<const std::uint32_t> run, Surface& surface) {
    const std::size_t corners = mode == GL_TRIANGLES ? 3 : 4;
    switch (mode) {
        case GL_TRIANGLE_STRIP:
            return surface.add_strip(run);
        case GL_TRIANGLE_FAN:
            return surface.add_fan(run);
        case GL_POLYGON:
            return surface.add_polygon(run);
        case GL_QUAD_STRIP:
            for (; run.size() >= corners; run = run.subspan(2)) {
                surface.add_polygon(std::array{run[0], run[1], run[3], run[2]});
            }
            return;
        case GL_TRIANGLES:
        case GL_QUADS:
            for (; run.size() >= corners; run = run.subspan(corners)) {
                surface.add_polygon(run.first(corners));
            }
            return;
        default:
            return;
    }
}

template <typename Array>
bool read_positions(const osg::Array* vertices, std::vector<Vec3>& positions) {
    const auto* array = dynamic_cast<const Array*>(vertices);
    if (array == nullptr) return false;
    positions.reserve(array->size());
    for (const osg::Vec3f vertex : *array)
        positions.push_back({vertex.x(), vertex.y(), vertex.z()});
    return true;
}

}  // namespace

const osg::Geometry* as_plain_geometry(const osg::Drawable& drawable) {
    const bool is_plain =
        typeid(drawable) == typeid(osg::Geometry) || typeid(drawable) == typeid(osg::ShapeDrawable);
    return is_plain && drawable.getDrawCallback() == nullptr ? drawable.asGeometry() : nullptr;
}

std::uint64_t GeometrySource::stamp() {
    const osg::Geometry& geometry = *geometry_;
    std::uint64_t stamp = geometry.getVertexAttribArray(0) != nullptr ? 1 : 0;
    const auto note = [&](const osg::BufferData& data, std::uint64_t size) {
        stamp = mix(mix(stamp, std::bit_cast<std::uintptr_t>(&data)),
                    size << 32 | data.getModifiedCount());
    };
    if (const osg::Array* vertices = geometry.getVertexArray())
        note(*vertices, vertices->getNumElements());
    for (const osg::ref_ptr<osg::PrimitiveSet>& set : geometry.getPrimitiveSetList()) {
        const unsigned count = set->getNumIndices();
        note(*set, count);
        stamp = mix(stamp, std::uint64_t{set->getMode()} << 32 | (count != 0 ? set->index(0) : 0));
    }
    const osg::BoundingBox& box = geometry.getBoundingBox();
    for (int axis = 0; axis < 3; ++axis) {
        stamp = mix(stamp,
                    std::bit_cast<std::uint64_t>(std::array<float, 2>{
                        static_cast<float>(box._min[axis]), static_cast<float>(box._max[axis])}));
    }
    return stamp;
}

// A buffer object takes a change only through `dirty`, which the stamp has. A display list needs
// only `dirtyGLObjects`, which leaves no trace, and plain vertex arrays need nothing.
std::uint64_t GeometrySource::checksum() {
    if (geometry_->getUseVertexBufferObjects()) return 0;
    std::uint64_t sum = 0;
    for (const osg::ref_ptr<const osg::BufferData>& data : arrays_) {
        const std::string_view bytes(static_cast<const char*>(data->getDataPointer()),
                                     data->getTotalDataSize());
        sum = mix(sum, std::hash<std::string_view>{}(bytes));
    }
    return sum;
}

bool GeometrySource::read(bool with_triangles, Surface& surface) {
    const osg::Geometry& geometry = *geometry_;
    const osg::Array* vertices = geometry.getVertexArray();
    arrays_.clear();
    if (vertices == nullptr) return false;
    arrays_.emplace_back(vertices);
    // Attribute 0 takes the place of the positions.
    if (geometry.getVertexAttribArray(0) != nullptr ||
        (!read_positions<osg::Vec3Array>(vertices, surface.positions) &&
         !read_positions<osg::Vec3dArray>(vertices, surface.positions))) {
        return false;
    }

    osg::BoundingBoxf box;
    bool is_understood = true;
    for (const osg::ref_ptr<osg::PrimitiveSet>& set : geometry.getPrimitiveSetList()) {
        arrays_.emplace_back(set);
        const GLenum mode = set->getMode();
        surface.has_points |= mode == GL_POINTS;
        surface.has_lines |= mode == GL_LINES || mode == GL_LINE_STRIP || mode == GL_LINE_LOOP;
        const bool is_known = for_each_run(*set, [&](std::span<const std::uint32_t> run) {
            for (const std::uint32_t index : run) {
                is_understood &= index < surface.positions.size();
                if (!is_understood) return;
                const Vec3& point = surface.positions[index];
                is_understood &= std::isfinite(point[0] + point[1] + point[2]);
                box.expandBy(point[0], point[1], point[2]);
            }
            if (with_triangles) add_run(mode, run, surface);
        });
        is_understood &= is_known && mode <= GL_POLYGON;
    }
    surface.bounds = {{box.xMin(), box.yMin(), box.zMin()}, {box.xMax(), box.yMax(), box.zMax()}};
    return is_understood && box.valid();
}

}  // namespace sightline::adapter
