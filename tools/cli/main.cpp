#include <csignal>
#include <exception>
#include <new>
#include <string>

#include "cli/console.hpp"
#include "cli/verbs.hpp"
#include "renderer/errors.hpp"
#include "viewer/viewer.hpp"

namespace sightline::cli {
namespace {

constexpr const char* memory_advice = ". Try a smaller --size or fewer tiles.";

ExitStatus run_verb(const Options& options) {
    switch (options.verb) {
        case Verb::info:
            return run_info(options);
        case Verb::cull:
            return run_cull(options);
        case Verb::verify:
            return run_verify(options);
        case Verb::render:
            return run_render(options);
        case Verb::bench:
            return run_bench(options);
        case Verb::view:
            return viewer::run_viewer(options);
        case Verb::demo:
            break;
    }
    return run_demo();
}

/// What may still work when there is no device. Empty, or it starts with a space.
std::string advise_on_device(const Options& options) {
    if (options.verb == Verb::view) return {};
    // The demo takes no options, and `bench` tries every method unless one is named.
    const bool wants_vulkan = options.method() == tools::Method::vulkan &&
                              options.verb != Verb::demo && options.verb != Verb::bench;
    return std::string(wants_vulkan ? " `--method opengl` and `--method queries` need no Vulkan."
                                    : "") +
           " `info` and `cull --method cpu` need no device.";
}

ExitStatus fail(ExitStatus status, const std::string& message) {
    print_note("sightline: " + message);
    return status;
}

ExitStatus run(int count, const char* const* arguments) {
    std::string scene_prefix;
    std::string device_advice;
    try {
        const std::optional<Options> options = parse_options(count, arguments);
        if (!options) return ExitStatus::done;
        if (options->scene) scene_prefix = options->scene->string() + ": ";
        device_advice = advise_on_device(*options);
        return run_verb(*options);
    } catch (const tools::NoDeviceError& error) {
        return fail(ExitStatus::no_device, error.what() + device_advice);
    } catch (const tools::DeviceError& error) {
        return fail(ExitStatus::no_device, error.what());
    } catch (const tools::LibraryError& error) {
        if (error.code() == ErrorCode::unsupported || error.code() == ErrorCode::device) {
            return fail(ExitStatus::no_device, error.what());
        }
        const bool lacks_memory = error.code() == ErrorCode::out_of_memory;
        return fail(ExitStatus::bad_input,
                    scene_prefix + error.what() + (lacks_memory ? memory_advice : ""));
    } catch (const std::bad_alloc&) {
        return fail(ExitStatus::bad_input, scene_prefix + "out of memory" + memory_advice);
    } catch (const std::exception& error) {
        return fail(ExitStatus::bad_input, error.what());
    }
}

}  // namespace
}  // namespace sightline::cli

int main(int count, char** arguments) {
#ifdef SIGXFSZ
    // Past a limit on the size of files, a write then fails as it does on a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
#endif
    return static_cast<int>(sightline::cli::run(count, arguments));
}
