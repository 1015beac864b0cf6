#include "adapters/vtk_host.hpp"

#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkMatrix4x4.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkUnsignedCharArray.h>

#include <cstring>

VTK_MODULE_INIT(vtkRenderingOpenGL2)

namespace sightline::tests {

VtkHost::VtkHost(const tools::Lens& lens, int samples)
    : window(vtkSmartPointer<vtkRenderWindow>::New()),
      renderer(vtkSmartPointer<vtkRenderer>::New()) {
    window->SetOffScreenRendering(1);
    window->SetMultiSamples(samples);
    window->SetSize(static_cast<int>(lens.width), static_cast<int>(lens.height));
    window->AddRenderer(renderer);
    renderer->GetActiveCamera()->SetViewAngle(lens.fov_degrees);
    renderer->GetActiveCamera()->SetClippingRange(lens.near_distance, lens.far_distance);
    look({.target = {0, 0, -1}});
}

void VtkHost::add(const tools::Model& model) {
    std::vector<vtkSmartPointer<vtkPolyDataMapper>> mappers;
    mappers.reserve(model.geometries.size());
    for (const tools::Geometry& geometry : model.geometries) {
        mappers.emplace_back(vtkSmartPointer<vtkPolyDataMapper>::New())
            ->SetInputData(to_vtk(geometry));
        mappers.back()->StaticOn();
    }
    std::uint32_t id = 0;
    for (const tools::ModelInstance& instance : model.instances) {
        const vtkSmartPointer<vtkActor> actor =
            make_actor(mappers[instance.geometry], colour_of(id++));
        const vtkNew<vtkMatrix4x4> matrix;
        matrix->DeepCopy(matrix_of(instance.transform).data());
        matrix->Transpose();
        actor->SetUserMatrix(matrix);
        const tools::Material& material = model.materials[instance.material];
        actor->GetProperty()->SetOpacity(material.opacity == tools::Opacity::opaque ? 1 : 0.5);
        actor->GetProperty()->SetBackfaceCulling(material.two_sided ? 0 : 1);
        renderer->AddActor(actor);
    }
}

void VtkHost::look(const tools::Pose& pose) {
    renderer->GetActiveCamera()->SetPosition(pose.eye.data());
    renderer->GetActiveCamera()->SetFocalPoint(pose.target.data());
}

Pixels VtkHost::draw() {
    window->Render();
    const vtkNew<vtkUnsignedCharArray> bytes;
    const int* size = window->GetSize();
    window->GetRGBACharPixelData(0, 0, size[0] - 1, size[1] - 1, 1, bytes);
    Pixels pixels(bytes->GetNumberOfTuples());
    std::memcpy(pixels.data(), bytes->GetPointer(0), 4 * pixels.size());
    return pixels;
}

vtkSmartPointer<vtkPolyData> to_vtk(const tools::Geometry& geometry) {
    const vtkNew<vtkPoints> points;
    for (const Vec3& point : geometry.positions) points->InsertNextPoint(point.data());
    const int corners = 3 - static_cast<int>(geometry.topology);
    const vtkNew<vtkCellArray> cells;
    for (std::size_t at = 0; at < geometry.indices.size(); ++at) {
        if (at % corners == 0) cells->InsertNextCell(corners);
        cells->InsertCellPoint(geometry.indices[at]);
    }
    auto data = vtkSmartPointer<vtkPolyData>::New();
    data->SetPoints(points);
    if (corners == 3) data->SetPolys(cells);
    if (corners == 2) data->SetLines(cells);
    if (corners == 1) data->SetVerts(cells);
    return data;
}

vtkSmartPointer<vtkActor> make_actor(vtkMapper* mapper, const std::array<float, 3>& colour) {
    auto actor = vtkSmartPointer<vtkActor>::New();
    actor->SetMapper(mapper);
    actor->GetProperty()->SetColor(colour[0], colour[1], colour[2]);
    actor->GetProperty()->LightingOff();
    return actor;
}

}  // namespace sightline::tests
