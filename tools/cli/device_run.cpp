#include "cli/device_run.hpp"

#include "cli/console.hpp"

namespace sightline::cli {

ExitStatus run_on_device(const Options& options,
                         const std::function<ExitStatus(const tools::VulkanDevice&)>& work) {
    tools::VulkanDevice device({.features = options.features, .validate = options.validate});
    print_note("Device: " + device.name() + (device.is_software() ? ", in software" : ""));
    const ExitStatus status = work(device);
    const std::vector<std::string> messages = device.take_validation_messages();
    for (const std::string& message : messages) print_note(message);
    if (options.validate) print_note("Validation messages: " + grouped(messages.size()));
    return messages.empty() ? status : ExitStatus::check_failed;
}

tools::RendererOptions renderer_options(const Options& options) {
    return {.method = options.method(),
            .gpu = {.reprojection = options.reproject},
            .cpu = {.threads = options.threads},
            .frames_in_flight = 1};
}

}  // namespace sightline::cli
