// Stock VTK and the adapter, on a sample path.
//
//     xvfb-run -a bench_vtk PATH [WIDTH HEIGHT [STRIDE]]

#include "sightline/vtk.hpp"

#include "adapters/vtk_host.hpp"
#include "race.hpp"

using namespace sightline;

int main(int argc, char** argv) try {
    const bench::Course course({argv + 1, argv + argc});
    tests::VtkHost host(course.path.lens);
    host.add(course.path.model);
    VtkCulling culling(*host.renderer);

    const auto drawing = [&](bool culls) {
        return [&, culls](const tools::Pose& pose) {
            culling.set_enabled(culls);
            host.look(pose);
            return host.draw();
        };
    };
    const auto count = [&] { return culling.report().drawn; };
    bench::race(course, {{"stock", drawing(false), count}, {"sightline", drawing(true), count}});
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\nUsage: bench_vtk PATH [WIDTH HEIGHT [STRIDE]]\n", error.what());
    return 2;
}
