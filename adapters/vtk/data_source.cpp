#include "vtk/data_source.hpp"

#include <vtkCellArray.h>
#include <vtkCellArrayIterator.h>
#include <vtkMath.h>
#include <vtkPolyData.h>

#include <algorithm>
#include <array>

namespace sightline::adapter {
namespace {

template <typename Visit>
void for_each_cell(vtkCellArray* cells, const Visit& visit) {
    std::vector<std::uint32_t> corners;
    const auto cell = vtk::TakeSmartPointer(cells->NewIterator());
    for (cell->GoToFirstCell(); !cell->IsDoneWithTraversal(); cell->GoToNextCell()) {
        vtkIdType count = 0;
        const vtkIdType* points = nullptr;
        cell->GetCurrentCell(count, points);
        corners.assign(points, points + count);
        visit(corners);
    }
}

}  // namespace

std::uint64_t DataSource::stamp() {
    vtkPolyData* polygons = vtkPolyData::SafeDownCast(data_);
    if (polygons == nullptr) return data_->GetMTime();
    // New scalars alone are no reason to read it again.
    const std::uint64_t ghosts = polygons->GetCellGhostArray() != nullptr ? 1 : 0;
    return 2 * std::max(polygons->GetMeshMTime(), polygons->vtkObject::GetMTime()) + ghosts;
}

bool DataSource::read(bool with_triangles, Surface& surface) {
    vtkPolyData* polygons = vtkPolyData::SafeDownCast(data_);
    std::array<double, 6> bounds{};
    if (polygons != nullptr) {
        polygons->GetCellsBounds(bounds.data());
    } else {
        data_->GetBounds(bounds.data());
    }
    if (vtkMath::AreBoundsInitialized(bounds.data()) == 0) return false;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        surface.bounds.min[axis] = static_cast<float>(bounds[2 * axis]);
        surface.bounds.max[axis] = static_cast<float>(bounds[2 * axis + 1]);
    }
    surface.has_lines = polygons == nullptr || polygons->GetNumberOfLines() != 0;
    surface.has_points = polygons == nullptr || polygons->GetNumberOfVerts() != 0;
    if (polygons == nullptr || !with_triangles || polygons->GetCellGhostArray() != nullptr)
        return true;

    surface.positions.resize(polygons->GetNumberOfPoints());
    for (std::size_t index = 0; index < surface.positions.size(); ++index) {
        std::array<double, 3> point{};
        polygons->GetPoint(static_cast<vtkIdType>(index), point.data());
        for (std::size_t axis = 0; axis < 3; ++axis) {
            surface.positions[index][axis] = static_cast<float>(point[axis]);
        }
    }
    for_each_cell(polygons->GetPolys(), [&](const auto& cell) { surface.add_polygon(cell); });
    for_each_cell(polygons->GetStrips(), [&](const auto& cell) { surface.add_strip(cell); });
    return true;
}

}  // namespace sightline::adapter
