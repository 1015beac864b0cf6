#pragma once

#include <sys/wait.h>

#include <cstdlib>
#include <sstream>
#include <string>
#include <vector>

#include "cli/little_house.hpp"
#include "renderer/json_numbers.hpp"

namespace sightline::tests {

inline const std::string walk = " house.gltf --path walk.csv --size 160x90 ";
inline const std::string without_vulkan =
    "VK_ICD_FILENAMES=absent.json VK_DRIVER_FILES=absent.json ";
inline const std::string without_opengl = "__EGL_VENDOR_LIBRARY_FILENAMES=absent.json ";
inline const std::string without_drivers = without_vulkan + without_opengl;

struct Outcome {
    int status = 0;
    std::vector<std::string> lines;  ///< Of standard output.
    std::string errors;

    [[nodiscard]] std::vector<int> last(const std::string& key) const {
        return json_numbers<int>(lines.at(lines.size() - 1), key);
    }
};

class CommandLine : public LittleHouse {
protected:
    Outcome shell(const std::string& command) {
        const int status =
            std::system(("cd '" + folder.string() + "' && " + command + " >out 2>err").c_str());
        Outcome outcome{.status = WEXITSTATUS(status), .errors = read("err")};
        std::istringstream output(read("out"));
        for (std::string line; std::getline(output, line);) outcome.lines.push_back(line);
        return outcome;
    }

    Outcome run(const std::string& arguments, const std::string& environment = "") {
        return shell(environment + " '" SIGHTLINE_EXECUTABLE "' " + arguments);
    }

    Outcome run_well(const std::string& arguments, const std::string& environment = "") {
        Outcome outcome = run(arguments, environment);
        EXPECT_EQ(outcome.status, 0) << arguments << "\n" << outcome.errors;
        return outcome;
    }
};

}  // namespace sightline::tests
