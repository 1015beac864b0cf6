#include <cmath>

#include "fuzzing.hpp"
#include "loader/camera_path.hpp"
#include "loader/input_error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sightline;
    fuzzing::save("path.csv", fuzzing::as_text(data, size));
    try {
        const std::vector<tools::Pose> poses = tools::read_camera_path("path.csv");
        fuzzing::insist(!poses.empty());
        for (const tools::Pose& pose : poses) {
            fuzzing::insist(pose.eye != pose.target);
            for (const double value : pose.eye) fuzzing::insist(std::isfinite(value));
            for (const double value : pose.target) fuzzing::insist(std::isfinite(value));
        }
    } catch (const tools::InputError& error) {
        fuzzing::insist(std::string_view(error.what()).starts_with("path.csv"));
    }
    return 0;
}
