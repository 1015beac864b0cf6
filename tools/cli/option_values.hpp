#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "cli/options.hpp"

// Each reads the whole text of one option's value, or throws InputError saying what it expected.
namespace sightline::cli {

double parse_number(std::string_view text);
double parse_positive(std::string_view text);
double parse_fov(std::string_view text);
double parse_share(std::string_view text);
float parse_microseconds_as_ns(std::string_view text);
float parse_pixels(std::string_view text);
std::uint32_t parse_count(std::string_view text);
std::uint32_t parse_frames(std::string_view text);
std::uint32_t parse_random_frames(std::string_view text);
std::uint32_t parse_samples(std::string_view text);
std::uint32_t parse_buckets(std::string_view text);
std::uint32_t parse_threads(std::string_view text);
std::array<std::uint32_t, 2> parse_size(std::string_view text);
std::array<std::uint32_t, 3> parse_tiles(std::string_view text);
tools::Axis parse_axis(std::string_view text);
tools::Method parse_method(std::string_view text);
tools::Ties parse_depth_test(std::string_view text);
tools::DepthFormat parse_depth_bits(std::string_view text);
tools::Pose parse_pose(std::string_view text);
bool parse_switch(std::string_view text);

void add_overlays(std::string_view text, std::vector<Overlay>& overlays);
void add_section(std::string_view text, std::vector<Plane>& sections);
void add_ids(std::string_view text, std::vector<std::uint32_t>& ids);
void turn_off_features(std::string_view text, GpuFeatures& features);

}  // namespace sightline::cli
