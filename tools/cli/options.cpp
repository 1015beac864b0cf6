#include "cli/options.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <functional>
#include <string>

#include "cli/option_values.hpp"
#include "loader/input_error.hpp"

namespace sightline::cli {
namespace {

using tools::InputError;

struct VerbEntry {
    Verb verb;
    const char* name;
    const char* purpose;
};

constexpr std::array<VerbEntry, 6> verbs{{
    {Verb::info, "info", "Describe the scene. Needs no GPU"},
    {Verb::cull, "cull", "Cull each frame of the path"},
    {Verb::verify, "verify", "Compare each frame with the unculled one, and name what was lost"},
    {Verb::render, "render", "Play the path up to a frame, and save that frame as a PNG"},
    {Verb::bench, "bench", "Time the methods side by side"},
    {Verb::view, "view", "Open the viewer"},
}};

/// Adds an option with one value. The messages of `take` get the option's name in front.
CLI::Option* add_value(CLI::App& verb, const std::string& name, const char* form, const char* help,
                       const std::function<void(std::string_view)>& take) {
    const auto take_all = [=](const CLI::results_t& values) {
        for (const std::string& value : values) {
            try {
                take(value);
            } catch (const InputError& error) {
                throw InputError(fmt::format("{} {}: {}", name, value, error.what()));
            }
        }
        return true;
    };
    return verb.add_option(name, take_all, help)
        ->type_name(form)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

void add_scene_options(CLI::App& verb, Options& options) {
    CLI::Option* scene = add_value(verb, "SCENE", "FILE",
                                   "glTF, GLB, OBJ, FBX, PLY, STL, DAE or IFC. Default: a city",
                                   [&](auto text) { options.scene = text; })
                             ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
    add_value(verb, "--up", "AXIS",
              "Which stored axis is up: x, y, z, -x, -y or -z. Default: as the file says, or y",
              [&](auto text) { options.space.up = parse_axis(text); })
        ->needs(scene);
    add_value(verb, "--scale", "METRES",
              "The length of one stored unit. Default: as the file says, or 1",
              [&](auto text) { options.space.metres_per_unit = parse_positive(text); })
        ->needs(scene);
    add_value(verb, "--tile", "XxYxZ", "Repeat the scene toward +X, +Y and +Z",
              [&](auto text) { options.tiles = parse_tiles(text); });
}

void add_view_options(CLI::App& verb, Options& options) {
    add_value(verb, "--path", "FILE.csv", "The camera path. Default: a generated tour",
              [&](auto text) { options.path = text; });
    add_value(verb, "--size", "WxH", "In pixels. Default: 1920x1080, and 1280x720 for view",
              [&](auto text) { options.size = parse_size(text); });
    CLI::Option* fov =
        add_value(verb, "--fov", "DEGREES", "The vertical field of view. Default: 60",
                  [&](auto text) { options.fov_degrees = parse_fov(text); });
    add_value(verb, "--ortho", "HEIGHT", "An orthographic view of this height", [&](auto text) {
        options.ortho_height = parse_positive(text);
    })->excludes(fov);
    add_value(verb, "--near", "D", "The near distance. The default suits the scene",
              [&](auto text) { options.near_distance = parse_number(text); });
    add_value(verb, "--far", "D", "The far distance. The default suits the scene",
              [&](auto text) { options.far_distance = parse_number(text); });
    add_value(verb, "--section", "A,B,C,D", "Keep Ax+By+Cz+D >= 0. May be repeated",
              [&](auto text) { add_section(text, options.sections); });
    add_value(verb, "--hide", "ID,...", "Hide these instances",
              [&](auto text) { add_ids(text, options.hidden_ids); });
}

void add_method_options(CLI::App& verb, Options& options) {
    add_value(verb, "--method", "NAME",
              "vulkan (the default), opengl, queries, cpu, frustum or none",
              [&](auto text) { options.chosen_method = parse_method(text); });
    add_value(verb, "--threads", "N", "Threads for cpu and frustum. Default: 1",
              [&](auto text) { options.threads = parse_threads(text); });
    add_value(verb, "--min-pixels", "N", "Lossy: drop instances smaller than this on screen",
              [&](auto text) { options.min_pixels = parse_pixels(text); });
    verb.add_flag("--reproject", options.reproject,
                  "Lossy: cull in one phase, against the last frame's depth");
    add_value(verb, "--without", "FEATURE,...",
              "Leave off the device's draw-count, multi-draw or first-instance",
              [&](auto text) { turn_off_features(text, options.features); });
    add_value(verb, "--draw-cost", "MICROSECONDS",
              "What a draw costs your renderer. The CPU and compute cullers are told, and bench "
              "adds it to the draws of the -each rows",
              [&](auto text) { options.draw_ns = parse_microseconds_as_ns(text); });
    verb.add_flag(
        "--validate", options.validate,
        "Run Vulkan's validation layers or OpenGL's debug output, and fail on any message");
}

void add_host_options(CLI::App& verb, Options& options) {
    add_value(verb, "--depth-test", "TEST", "lequal (the default) or less",
              [&](auto text) { options.ties = parse_depth_test(text); });
    add_value(verb, "--depth-bits", "N", "16, 24, or 32 for floats (the default)",
              [&](auto text) { options.depth_format = parse_depth_bits(text); });
    add_value(verb, "--samples", "N", "In each pixel. Default: 1",
              [&](auto text) { options.samples = parse_samples(text); });
    verb.add_flag("--unstated", options.unstated,
                  "Tell the culler only the matrices and the viewport");
    add_value(verb, "--buckets", "N|each", "Deal the instances out among this many pipelines",
              [&](auto text) { options.buckets = parse_buckets(text); });
}

void add_verify_options(CLI::App& verb, Options& options) {
    verb.add_flag("--both-phases", options.both_phases,
                  "Draw colour in both phases, which can flip a tie, in place of the exact frame");
    verb.add_flag(
        "--check-host", options.check_host,
        "Also check every fiftieth unculled frame's depth against the scene and the view");
    CLI::Option* random =
        add_value(verb, "--random", "FRAMES", "Random cameras at odd sizes, in place of the path",
                  [&](auto text) { options.random_frames = parse_random_frames(text); });
    add_value(verb, "--seed", "N", "Chooses other random cameras. Default: 0", [&](auto text) {
        options.seed = parse_count(text);
    })->needs(random);
}

void add_render_options(CLI::App& verb, Options& options) {
    add_value(verb, "--frame", "N", "The frame to save. Default: 0",
              [&](auto text) { options.frame = parse_count(text); });
    add_value(verb, "-o,--output", "FILE.png", "Where to save it. Default: sightline.png",
              [&](auto text) { options.output = text; });
}

void add_viewer_options(CLI::App& verb, Options& options) {
    verb.preparse_callback([&](std::size_t) { options.size = {1280, 720}; });
    add_value(verb, "--frames", "N", "Close after this many frames of the loaded scene",
              [&](auto text) { options.frames = parse_frames(text); });
    add_value(verb, "--screenshot", "FILE.png", "Save the last frame, with the panels",
              [&](auto text) { options.screenshot = text; });
    add_value(verb, "--overlay", "NAME,...",
              "culled (the default from outside), bounds, hierarchy, clusters, depth, cascades, "
              "heat or none",
              [&](auto text) {
                  add_overlays(text,
                               options.overlays ? *options.overlays : options.overlays.emplace());
              });
    CLI::Option* camera_only =
        verb.add_flag("--camera-only", options.camera_only,
                      "Fill the window with the camera's own view, without the one from outside");
    add_value(verb, "--freeze", "FRAME", "Freeze the culling camera at this frame of the path",
              [&](auto text) { options.frozen_frame = parse_count(text); })
        ->excludes(camera_only);
    add_value(verb, "--outside", "X,Y,Z,X,Y,Z", "The eye and the target of the view from outside",
              [&](auto text) { options.outside_camera = parse_pose(text); })
        ->excludes(camera_only);
    add_value(verb, "--cutaway", "on|off",
              "From outside, leave out what is above the camera. Default: on indoors",
              [&](auto text) { options.cutaway = parse_switch(text); })
        ->excludes(camera_only);
}

void add_options(CLI::App& verb, Verb which, Options& options) {
    add_scene_options(verb, options);
    verb.add_flag("--json", options.json, "Print JSON lines, and nothing else, on standard output");
    if (which == Verb::info) return;
    add_view_options(verb, options);
    add_method_options(verb, options);
    verb.add_flag("--lights", options.lights, "Shade with the file's punctual lights");
    verb.add_flag("--shadows", options.shadows,
                  "Shadows from the sun, and with --lights from the eight nearest other lights");
    if (which != Verb::render) {
        add_value(verb, "--moving", "SHARE", "Move this share of the instances, from 0 to 1",
                  [&](auto text) { options.moving_share = parse_share(text); });
    }
    if (which != Verb::render && which != Verb::view) add_host_options(verb, options);
    if (which == Verb::verify) add_verify_options(verb, options);
    if (which == Verb::cull) {
        add_value(verb, "--explain", "ID,...",
                  "Say why each is kept or dropped, and what covers it",
                  [&](auto text) { add_ids(text, options.explained_ids); });
    }
    if (which == Verb::bench) {
        add_value(verb, "--report", "FILE.html", "Also draw the result as one page",
                  [&](auto text) { options.report = text; });
    }
    if (which == Verb::render) add_render_options(verb, options);
    if (which == Verb::view) add_viewer_options(verb, options);
}

/// Refuses before any long work what would fail after it, or would destroy an input.
void check_output(const std::filesystem::path& file, const Options& options) {
    namespace fs = std::filesystem;
    std::error_code absent;
    if (!file.has_filename() || fs::is_directory(file, absent)) {
        throw InputError(fmt::format("\"{}\" cannot be written: name a file", file.string()));
    }
    if (file.has_parent_path() && !fs::is_directory(file.parent_path(), absent)) {
        throw InputError(file, "cannot be written: its folder does not exist");
    }
    for (const std::optional<fs::path>& input : {options.scene, options.path}) {
        if (input && fs::equivalent(file, *input, absent)) {
            throw InputError(file, "is an input, and would be overwritten: name another file");
        }
    }
}

void check_combination(const Options& options) {
    if (options.reproject && !culls_in_shaders(options.method())) {
        throw InputError("--reproject needs --method vulkan or opengl");
    }
    if (options.min_pixels > 0 && options.method() == tools::Method::none) {
        throw InputError("--min-pixels needs a method that culls");
    }
    if (options.verb == Verb::render) check_output(options.output, options);
    if (options.report) check_output(*options.report, options);
    if (options.screenshot) check_output(*options.screenshot, options);
}

}  // namespace

std::optional<Options> parse_options(int count, const char* const* arguments) {
    Options options;
    CLI::App app("Visibility culling that never changes a pixel. With no verb, runs a demo.",
                 "sightline");
    app.set_version_flag("--version", "sightline " SIGHTLINE_VERSION);
    app.require_subcommand(0, 1);
    app.footer("`sightline VERB --help` lists a verb's options.");
    for (const VerbEntry& entry : verbs) {
        CLI::App& verb = *app.add_subcommand(entry.name, entry.purpose);
        verb.footer("Exit status: 0 done, 1 a check failed, 2 bad input, 3 no usable device.");
        verb.callback([&] { options.verb = entry.verb; });
        add_options(verb, entry.verb, options);
    }
    try {
        app.parse(count, arguments);
    } catch (const CLI::Success& answer) {
        app.exit(answer);
        return std::nullopt;
    } catch (const CLI::ParseError& error) {
        const std::vector<CLI::App*> given = app.get_subcommands();
        if (given.empty()) {
            throw InputError(fmt::format(
                "{} is not a verb. Start with info, cull, verify, render, bench or view.",
                arguments[1]));
        }
        throw InputError(
            fmt::format("{}. See `sightline {} --help`.", error.what(), given.front()->get_name()));
    }
    check_combination(options);
    return options;
}

}  // namespace sightline::cli
