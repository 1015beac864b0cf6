// The program of docs/vtk.md: it culls a crate behind a wall, and checks the frame.

#include <vtkActor.h>
#include <vtkCubeSource.h>
#include <vtkPolyDataMapper.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>

#include <cstdio>
#include <sightline/vtk.hpp>
#include <vector>

int main() {
    const vtkNew<vtkCubeSource> cube;
    const vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputConnection(cube->GetOutputPort());
    const vtkNew<vtkRenderer> renderer;
    const vtkNew<vtkActor> wall, crate;
    for (vtkActor* actor : {wall.Get(), crate.Get()}) {
        actor->SetMapper(mapper);
        renderer->AddActor(actor);
    }
    wall->SetPosition(0, 0, 3);
    wall->SetScale(8, 8, 0.2);
    const vtkNew<vtkRenderWindow> window;
    window->AddRenderer(renderer);

    sightline::VtkCulling culling(*renderer);

    window->SetSize(256, 256);
    const auto draw = [&] {
        window->Render();
        const std::unique_ptr<unsigned char[]> rgb(window->GetPixelData(0, 0, 255, 255, 1));
        return std::vector(rgb.get(), rgb.get() + 256L * 256 * 3);
    };
    draw();  // The first frame sets up the camera.
    const std::vector culled = draw();
    const sightline::AdapterReport report = culling.report();
    culling.set_enabled(false);
    if (draw() != culled) return 1;
    std::printf("The same picture, from %u of %u\n", report.drawn, report.offered);
}
