#pragma once

#include <vtkActor.h>
#include <vtkNew.h>
#include <vtkPolyData.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>
#include <vtkSmartPointer.h>

#include "adapters/pixels.hpp"
#include "renderer/camera.hpp"

namespace sightline::tests {

/// Stock VTK, off screen.
class VtkHost {
public:
    explicit VtkHost(const tools::Lens& lens, int samples = 0);

    /// An actor for each instance, over mappers that they share.
    void add(const tools::Model& model);
    void look(const tools::Pose& pose);
    Pixels draw();

    const vtkSmartPointer<vtkRenderWindow> window;
    const vtkSmartPointer<vtkRenderer> renderer;
};

vtkSmartPointer<vtkPolyData> to_vtk(const tools::Geometry& geometry);

/// Unlit.
vtkSmartPointer<vtkActor> make_actor(vtkMapper* mapper, const std::array<float, 3>& colour);

}  // namespace sightline::tests
