#include "cli/device_run.hpp"

#include "cli/console.hpp"

namespace sightline::cli {

tools::DeviceOptions device_options(const Options& options) {
    return {.features = options.features, .validate = options.validate};
}

ExitStatus run_on_device(const Options& options, tools::Device& device, const DeviceWork& work) {
    print_note("Device: " + device.name() + (device.is_software() ? ", in software" : ""));
    const ExitStatus status = work(device);
    const std::vector<std::string> messages = device.take_validation_messages();
    for (const std::string& message : messages) print_note(message);
    if (options.validate) print_note("Validation messages: " + grouped(messages.size()));
    return messages.empty() ? status : ExitStatus::check_failed;
}

ExitStatus run_on_device(const Options& options, const DeviceWork& work) {
    return run_on_device(options, *open_device(options.method(), device_options(options)), work);
}

tools::RendererOptions renderer_options(const Options& options) {
    tools::RendererOptions settings{
        .method = options.method(),
        .gpu = {.reprojection = options.reproject},
        .cpu = {.threads = options.threads},
        .frames_in_flight = 1,
        .colour_in_both_phases = options.both_phases,
        .states_facts = !options.unstated,
        .depth_format = options.depth_format,
        .lighting = {.lights = options.lights, .shadows = options.shadows}};
    // These two show the same picture with every method.
    if (options.verb != Verb::render && options.verb != Verb::view) settings.ties = options.ties;
    if (options.draw_ns) settings.cpu.costs.draw_ns = settings.gpu.costs.draw_ns = *options.draw_ns;
    return settings;
}

tools::RendererOptions renderer_options(const Workload& workload) {
    tools::RendererOptions settings = renderer_options(workload.options());
    settings.haze_distance = workload.haze_distance();
    return settings;
}

}  // namespace sightline::cli
