// Opens a model in a VTK window, with occlusion culling. The key C switches it.
//
//     vtk_example [FILE] [--check]
//
// It reads .glb, .gltf, .obj, .vtm, .vtp, .ply and .stl. With no file it shows crates behind a
// wall. --check draws one frame with culling and one without, and exits with 0 if they are the
// same.

#include <vtkActor.h>
#include <vtkCommand.h>
#include <vtkCompositePolyDataMapper2.h>
#include <vtkCubeSource.h>
#include <vtkGLTFImporter.h>
#include <vtkInteractorStyleTrackballCamera.h>
#include <vtkNew.h>
#include <vtkOBJReader.h>
#include <vtkPLYReader.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderWindowInteractor.h>
#include <vtkRenderer.h>
#include <vtkSTLReader.h>
#include <vtkTextActor.h>
#include <vtkTextProperty.h>
#include <vtkUnsignedCharArray.h>
#include <vtkXMLMultiBlockDataReader.h>
#include <vtkXMLPolyDataReader.h>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <sightline/vtk.hpp>
#include <string>
#include <vector>

namespace {

vtkActor& add_actor(vtkRenderer& renderer, vtkMapper* mapper) {
    const vtkNew<vtkActor> actor;
    actor->SetMapper(mapper);
    renderer.AddActor(actor);
    return *actor.Get();
}

void add_yard(vtkRenderer& renderer) {
    const vtkNew<vtkCubeSource> cube;
    const vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputConnection(cube->GetOutputPort());
    vtkActor& wall = add_actor(renderer, mapper);
    wall.SetPosition(0, 0, 12);
    wall.SetScale(20, 20, 0.2);
    for (int z = -9; z <= 9; z += 3) {
        for (int y = -9; y <= 9; y += 3) {
            for (int x = -9; x <= 9; x += 3) {
                vtkActor& crate = add_actor(renderer, mapper);
                crate.SetPosition(x, y, z);
                crate.GetProperty()->SetColor(0.9, 0.6, 0.2);
            }
        }
    }
}

template <typename Reader, typename Mapper = vtkPolyDataMapper>
void add_file(vtkRenderer& renderer, const std::string& file) {
    const vtkNew<Reader> reader;
    reader->SetFileName(file.c_str());
    const vtkNew<Mapper> mapper;
    mapper->SetInputConnection(reader->GetOutputPort());
    add_actor(renderer, mapper);
}

/// False if that gave nothing to draw.
bool open(vtkRenderer& renderer, const std::string& file) {
    std::string kind = std::filesystem::path(file).extension().string();
    std::ranges::transform(kind, kind.begin(),
                           [](unsigned char letter) { return std::tolower(letter); });
    if (!std::filesystem::is_regular_file(file)) return false;
    if (kind == ".glb" || kind == ".gltf") {
        const vtkNew<vtkGLTFImporter> importer;
        importer->SetFileName(file.c_str());
        importer->SetRenderWindow(renderer.GetRenderWindow());
        importer->Update();
    }
    if (kind == ".obj") add_file<vtkOBJReader>(renderer, file);
    if (kind == ".ply") add_file<vtkPLYReader>(renderer, file);
    if (kind == ".stl") add_file<vtkSTLReader>(renderer, file);
    if (kind == ".vtp") add_file<vtkXMLPolyDataReader>(renderer, file);
    if (kind == ".vtm")
        add_file<vtkXMLMultiBlockDataReader, vtkCompositePolyDataMapper2>(renderer, file);
    const double* bounds = renderer.ComputeVisiblePropBounds();
    return bounds[0] <= bounds[1];
}

/// Shows the counts in a layer above the scene, and switches culling.
class Controls {
public:
    Controls(sightline::VtkCulling& culling, vtkRenderer& scene,
             vtkRenderWindowInteractor& interactor)
        : culling_(culling), interactor_(interactor) {
        text_->SetPosition(12, 12);
        text_->GetTextProperty()->SetFontSize(20);
        overlay_->SetLayer(1);
        overlay_->InteractiveOff();
        overlay_->AddActor2D(text_);
        interactor.GetRenderWindow()->SetNumberOfLayers(2);
        interactor.GetRenderWindow()->AddRenderer(overlay_);
        scene.AddObserver(vtkCommand::EndEvent, this, &Controls::show_counts);
        interactor.AddObserver(vtkCommand::CharEvent, this, &Controls::take_key);
    }

private:
    void show_counts() {
        const sightline::AdapterReport report = culling_.report();
        const char* state = !culling_.enabled() ? ", culling off"
                            : report.backed_off ? ", backed off"
                                                : "";
        const std::string counts = "Drawing " + std::to_string(report.drawn) + " of " +
                                   std::to_string(report.offered) + state + ". Press C.";
        text_->SetInput(report.error ? report.error->message() : counts.c_str());
    }

    void take_key() {
        if (interactor_.GetKeyCode() != 'c') return;
        culling_.set_enabled(!culling_.enabled());
        interactor_.Render();
    }

    sightline::VtkCulling& culling_;
    vtkRenderWindowInteractor& interactor_;
    vtkNew<vtkTextActor> text_;
    vtkNew<vtkRenderer> overlay_;
};

int check(vtkRenderWindow& window, sightline::VtkCulling& culling, bool must_cull) {
    window.SetOffScreenRendering(1);
    window.SetSize(320, 240);
    const auto draw = [&] {
        window.Render();
        const vtkNew<vtkUnsignedCharArray> bytes;
        window.GetRGBACharPixelData(0, 0, 319, 239, 1, bytes);
        return std::vector(bytes->GetPointer(0), bytes->GetPointer(0) + bytes->GetNumberOfValues());
    };
    draw();  // The first frame sets up the camera and the lights.
    const std::vector culled = draw();
    const sightline::AdapterReport report = culling.report();
    culling.set_enabled(false);
    const bool is_same = !culled.empty() && culled == draw();
    std::printf("%u of %u drawn, %u left alone, and the picture %s\n", report.drawn, report.offered,
                report.left_alone, is_same ? "is the same" : "differs");
    return is_same && (!must_cull || report.drawn < report.offered / 2) ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
    std::vector<std::string> files(argv + 1, argv + argc);
    const bool only_checks = std::erase(files, "--check") != 0;

    const vtkNew<vtkRenderer> renderer;
    const vtkNew<vtkRenderWindow> window;
    window->AddRenderer(renderer);
    window->SetSize(1280, 720);
    if (files.empty()) {
        add_yard(*renderer);
    } else if (!open(*renderer, files[0])) {
        std::fprintf(stderr, "VTK found nothing to draw in %s\n", files[0].c_str());
        return 2;
    }
    renderer->ResetCamera();
    sightline::VtkCulling culling(*renderer);

    if (only_checks) return check(*window, culling, files.empty());
    const vtkNew<vtkRenderWindowInteractor> interactor;
    interactor->SetRenderWindow(window);
    interactor->SetInteractorStyle(vtkNew<vtkInteractorStyleTrackballCamera>());
    Controls controls(culling, *renderer, *interactor);
    window->Render();
    interactor->Start();
}
