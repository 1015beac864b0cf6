#include "viewer/viewer.hpp"

#include "viewer/window.hpp"

namespace sightline::viewer {

cli::ExitStatus run_viewer(const cli::Options& options) {
    Window window(options.size);
    while (!window.closed()) {
        window.begin_frame(1);
        window.draw_panels();
        window.present();
    }
    return cli::ExitStatus::done;
}

}  // namespace sightline::viewer
