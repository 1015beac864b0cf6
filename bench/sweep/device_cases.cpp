#include <string>

#include "cases.hpp"
#include "renderer/renderer.hpp"

namespace sightline::sweep {

using namespace tools;

void sweep_device(const Site& site, Method method, std::string_view name, const Report& report) {
    const std::unique_ptr<Device> device = open_device(method);
    Model model = site.model;
    for (std::size_t id = 0; id < model.instances.size(); id += 10) {
        model.lights.push_back({.position = model.instances[id].transform.position, .range = 4});
    }
    Stage stage(std::move(model));

    std::uint32_t frame = 0;
    const auto run = [&](const char* suffix, const Lighting& lighting) {
        Renderer renderer(*device, stage, {.method = method, .lighting = lighting});
        const auto draw = [&] {
            ++frame;
            for (std::uint32_t id = 0; site.moves && id < site.model.instances.size(); ++id) {
                stage.move(id, site.transform_at(id, frame));
            }
            return renderer.draw(site.view_at(frame), Picture::none, ReadBack::times)
                .times.cull_ms();
        };
        for (int settling = 0; settling < 3; ++settling) draw();
        const double ms = least_ms(draw);
        report(std::string(name) + suffix, {ms, static_cast<double>(renderer.culler_bytes())});
    };
    run("", {});
    if (method != Method::vulkan) return;
    run(" lights", {.lights = true});
    run(" shadows", {.shadows = true});
}

}  // namespace sightline::sweep
