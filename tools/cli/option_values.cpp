#include "cli/option_values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>

#include "loader/input_error.hpp"
#include "renderer/stage.hpp"
#include "sightline/limits.hpp"

namespace sightline::cli {
namespace {

using tools::InputError;

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
    std::vector<std::string_view> parts;
    for (;;) {
        const std::size_t end = text.find_first_of(separators);
        parts.push_back(text.substr(0, end));
        if (end == std::string_view::npos) return parts;
        text.remove_prefix(end + 1);
    }
}

template <typename Number>
std::optional<Number> read_all(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" +"), text.size()));
    Number value{};
    const char* const end = text.data() + text.size();
    const auto [stop, error] = std::from_chars(text.data(), end, value);
    return error == std::errc() && stop == end ? std::optional(value) : std::nullopt;
}

template <std::size_t Count>
std::array<std::uint32_t, Count> parse_dimensions(std::string_view text, const char* example) {
    const std::vector<std::string_view> parts = split(text, "xX");
    std::array<std::uint32_t, Count> values{};
    if (parts.size() == Count) {
        std::ranges::transform(parts, values.begin(), [](std::string_view part) {
            // Saturating lets the caller name its own limit.
            return static_cast<std::uint32_t>(
                std::min<std::uint64_t>(read_all<std::uint64_t>(part).value_or(0),
                                        std::numeric_limits<std::uint32_t>::max()));
        });
    }
    if (std::ranges::count(values, 0U) > 0) {
        throw InputError(fmt::format("expected {} whole numbers from 1, as in {}", Count, example));
    }
    return values;
}

std::uint32_t parse_up_to(std::uint32_t most, std::string_view text, const char* things) {
    const std::uint32_t count = read_all<std::uint32_t>(text).value_or(0);
    if (count == 0 || count > most) {
        throw InputError(fmt::format("expected from 1 to {} {}", most, things));
    }
    return count;
}

}  // namespace

double parse_number(std::string_view text) {
    const std::optional<double> value = read_all<double>(text);
    if (!value || !std::isfinite(*value)) throw InputError("expected a finite number");
    return *value;
}

double parse_positive(std::string_view text) {
    const double value = parse_number(text);
    if (value <= 0) throw InputError("expected a number above 0");
    return value;
}

double parse_fov(std::string_view text) {
    const double degrees = parse_number(text);
    if (degrees <= 0 || degrees >= 180) throw InputError("expected degrees between 0 and 180");
    return degrees;
}

double parse_share(std::string_view text) {
    const double share = parse_number(text);
    if (share < 0 || share > 1) throw InputError("expected a share from 0 to 1, as in 0.1");
    return share;
}

float parse_microseconds_as_ns(std::string_view text) {
    const double time = parse_number(text);
    if (time < 0 || time > 1e6) throw InputError("expected from 0 to 1000000 microseconds");
    return static_cast<float>(1000 * time);
}

float parse_pixels(std::string_view text) {
    const double pixels = parse_number(text);
    if (pixels < 0 || pixels > limits::pixels) {
        throw InputError(fmt::format("expected from 0 to {} pixels", limits::pixels));
    }
    return static_cast<float>(pixels);
}

std::uint32_t parse_count(std::string_view text) {
    const std::optional<std::uint32_t> value = read_all<std::uint32_t>(text);
    if (!value) throw InputError("expected a whole number from 0 to 4294967295");
    return *value;
}

std::uint32_t parse_frames(std::string_view text) {
    const std::uint32_t frames = read_all<std::uint32_t>(text).value_or(0);
    if (frames == 0) throw InputError("expected a whole number from 1 to 4294967295");
    return frames;
}

std::uint32_t parse_random_frames(std::string_view text) {
    return parse_up_to(1'000'000, text, "frames");
}

std::uint32_t parse_samples(std::string_view text) {
    const std::uint32_t samples = read_all<std::uint32_t>(text).value_or(0);
    if (!std::has_single_bit(samples) || samples > 8) throw InputError("expected 1, 2, 4 or 8");
    return samples;
}

std::uint32_t parse_buckets(std::string_view text) {
    if (text == "each") return tools::max_material_buckets;
    return parse_up_to(tools::max_material_buckets, text, "buckets, or \"each\"");
}

std::uint32_t parse_threads(std::string_view text) {
    return parse_up_to(256, text, "threads");
}

std::array<std::uint32_t, 2> parse_size(std::string_view text) {
    const auto size = parse_dimensions<2>(text, "1920x1080");
    if (std::ranges::max(size) > limits::pixels) {
        throw InputError(fmt::format("the limit is {} pixels a side", limits::pixels));
    }
    return size;
}

std::array<std::uint32_t, 3> parse_tiles(std::string_view text) {
    const auto tiles = parse_dimensions<3>(text, "10x1x10");
    // No scene would fit, so there is no need to wait for it to load.
    if (1.0 * tiles[0] * tiles[1] * tiles[2] > limits::instances) {
        throw InputError(fmt::format("the limit is {} instances", limits::instances));
    }
    return tiles;
}

tools::Method parse_method(std::string_view text) {
    const auto found = std::ranges::find(method_names, text);
    if (found == method_names.end()) {
        throw InputError("expected vulkan, opengl, queries, cpu, frustum or none");
    }
    return static_cast<tools::Method>(found - method_names.begin());
}

tools::Axis parse_axis(std::string_view text) {
    const bool negative = text.starts_with('-');
    if (negative || text.starts_with('+')) text.remove_prefix(1);
    const std::size_t letter = std::string_view("xyzXYZ").find(text);
    if (text.size() != 1 || letter == std::string_view::npos) {
        throw InputError("expected x, y, z, -x, -y or -z");
    }
    return static_cast<tools::Axis>(letter % 3 + (negative ? 3 : 0));
}

tools::Ties parse_depth_test(std::string_view text) {
    if (text != "less" && text != "lequal") throw InputError("expected less or lequal");
    return text == "less" ? tools::Ties::first_drawn : tools::Ties::last_drawn;
}

tools::DepthFormat parse_depth_bits(std::string_view text) {
    using enum tools::DepthFormat;
    for (const tools::DepthFormat format : {unorm16, unorm24, float32}) {
        if (read_all<std::uint32_t>(text) == bits_of(format)) return format;
    }
    throw InputError("expected 16, 24 or 32");
}

tools::Pose parse_pose(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ",");
    if (parts.size() != 6)
        throw InputError("expected six numbers: the eye's X,Y,Z, then the target's");
    tools::Pose pose;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        pose.eye[axis] = parse_number(parts[axis]);
        pose.target[axis] = parse_number(parts[3 + axis]);
    }
    if (pose.eye == pose.target) throw InputError("the eye and the target are the same point");
    return pose;
}

bool parse_switch(std::string_view text) {
    if (text != "on" && text != "off") throw InputError("expected on or off");
    return text == "on";
}

void add_overlays(std::string_view text, std::vector<Overlay>& overlays) {
    if (text == "none") return;
    for (const std::string_view name : split(text, ",")) {
        const auto found = std::ranges::find(overlay_names, name);
        if (found == overlay_names.end()) {
            throw InputError(
                fmt::format("expected none, or some of {}", fmt::join(overlay_names, ", ")));
        }
        const auto overlay = static_cast<Overlay>(found - overlay_names.begin());
        if (std::ranges::count(overlays, overlay) == 0) overlays.push_back(overlay);
    }
    if (std::ranges::count_if(overlays, [](Overlay each) { return each >= Overlay::depth; }) > 1) {
        throw InputError("depth, cascades and heat each recolour the picture: choose one");
    }
}

void add_section(std::string_view text, std::vector<Plane>& sections) {
    const std::vector<std::string_view> parts = split(text, ",");
    if (parts.size() != 4) throw InputError("expected four numbers, as in --section=0,-1,0,2.5");
    Plane plane{{parse_number(parts[0]), parse_number(parts[1]), parse_number(parts[2])},
                parse_number(parts[3])};
    if (plane.normal == DVec3{}) throw InputError("A, B and C cannot all be 0");
    // A power of two changes no digit, and keeps the normal's length from overflowing or vanishing.
    const int exponent = std::ilogb(std::max(
        {std::abs(plane.normal[0]), std::abs(plane.normal[1]), std::abs(plane.normal[2])}));
    for (double& part : plane.normal) part = std::scalbn(part, -exponent);
    plane.offset = std::scalbn(plane.offset, -exponent);
    if (std::abs(plane.offset) > std::numeric_limits<float>::max()) {
        throw InputError("the plane is too far from zero: D is too large for this A, B and C");
    }
    if (sections.size() == limits::clip_planes) {
        throw InputError(fmt::format("the limit is {} sections", limits::clip_planes));
    }
    sections.push_back(plane);
}

void add_ids(std::string_view text, std::vector<std::uint32_t>& ids) {
    for (const std::string_view part : split(text, ",")) ids.push_back(parse_count(part));
}

void turn_off_features(std::string_view text, GpuFeatures& features) {
    for (const std::string_view name : split(text, ",")) {
        if (name == "draw-count") {
            features.draw_count = false;
        } else if (name == "multi-draw") {
            features.multi_draw = false;
        } else if (name == "first-instance") {
            features.first_instance = false;
        } else {
            throw InputError("expected draw-count, multi-draw or first-instance");
        }
    }
}

}  // namespace sightline::cli
