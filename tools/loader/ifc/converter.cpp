#include "loader/ifc/converter.hpp"

#include <algorithm>
#include <cctype>
#include <fstream>
#include <thread>
#include <utility>

#include "loader/child_process.hpp"
#include "loader/ifc/step.hpp"
#include "loader/refuse.hpp"

namespace sightline::tools::ifc {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view program_name = "IfcConvert";

fs::path log_of(fs::path output) {
    return output.replace_extension(".log");
}

/// IfcConvert matches each element against each id as a pattern, which is slow for many.
bool suit_a_filter(const std::vector<std::string>& global_ids) {
    constexpr std::size_t most = 256;
    const auto is_plain = [](const std::string& id) {
        return !id.empty() && std::ranges::all_of(id, [](unsigned char letter) {
            return std::isalnum(letter) != 0 || letter == '_' || letter == '$';
        });
    };
    return !global_ids.empty() && global_ids.size() <= most &&
           std::ranges::all_of(global_ids, is_plain);
}

std::vector<std::string> arguments_for(const fs::path& input, const fs::path& output,
                                       const std::vector<std::string>& global_ids) {
    // On one thread it gives up if the first element fails.
    const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 2U, 16U);
    // An absolute path cannot be taken for an option.
    std::vector<std::string> arguments{fs::absolute(input).string(),
                                       fs::absolute(output).string(),
                                       "--yes",
                                       "--use-element-step-ids",
                                       "--no-normals",
                                       "--weld-vertices",
                                       fmt::format("--threads={}", threads),
                                       "--log-file",
                                       fs::absolute(log_of(output)).string()};
    if (output.extension() == ".obj") arguments.insert(arguments.end(), {"--y-up", "--digits=17"});
    if (suit_a_filter(global_ids)) {
        arguments.insert(arguments.end(), {"--include", "attribute", "GlobalId"});
        arguments.insert(arguments.end(), global_ids.begin(), global_ids.end());
    }
    return arguments;
}

/// From the last bar, such as `[###   ]`.
double share_done(std::string_view printed) {
    constexpr std::size_t bar_length = 50;
    const std::size_t start = printed.rfind("\r[");
    if (start == std::string_view::npos) return 0;
    return static_cast<double>(std::ranges::count(printed.substr(start + 2, bar_length), '#')) /
           bar_length;
}

std::string_view last_line(std::string_view text) {
    text = text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
    return text.substr(text.find_last_of("\r\n") + 1);
}

}  // namespace

std::optional<std::string> converter_stamp() {
    const auto program = find_program(program_name);
    if (!program) return std::nullopt;
    std::error_code ignored;
    return fmt::format("{} {}", fs::file_size(*program, ignored),
                       fs::last_write_time(*program, ignored).time_since_epoch().count());
}

void convert(const fs::path& input, const fs::path& output,
             const std::vector<std::string>& global_ids, const Progress& progress) {
    const auto program = find_program(program_name);
    if (!program) {
        refuse(
            "reading IFC needs IfcOpenShell's IfcConvert, which is not on the PATH. Download it "
            "from https://ifcopenshell.org, or run `micromamba create --prefix ~/ifcopenshell "
            "--channel conda-forge ifcopenshell` (3.5 GB) and add ~/ifcopenshell/bin to the end of "
            "the PATH");
    }
    std::error_code missing;
    fs::remove(log_of(output), missing);  // It would be added to.
    constexpr std::size_t kept_size = 1024;
    std::string printed;
    double done = 0;
    const ProgramEnd end =
        run_program(*program, arguments_for(input, output, global_ids), [&](std::string_view more) {
            printed.erase(0, printed.size() - std::min(printed.size(), kept_size)).append(more);
            done = std::max(done, share_done(printed));
            progress(done);
        });
    if (end.signal != 0)
        refuse("IfcConvert crashed on it, or was killed, with signal {}", end.signal);
    if (end.status == 0 && fs::exists(output, missing)) return;
    const std::vector<std::string> errors = logged_errors(output);
    if (!errors.empty()) refuse("IfcConvert could not convert it: {}", errors[0]);
    const std::string_view last = last_line(printed);
    if (last.starts_with("Parsing input file took") ||
        last.find("(0 objects)") != std::string_view::npos)
        refuse("IfcConvert made no surface from any of its elements");
    refuse("IfcConvert could not convert it, and ended with status {} after printing \"{}\"",
           end.status, last);
}

std::vector<std::string> logged_errors(const fs::path& output) {
    constexpr std::size_t longest = 200;
    std::vector<std::string> errors;
    std::ifstream log(log_of(output));
    // [Error] [2027-01-04 17:00:13] {0LV8Pid0X3IA3jJLVDPidY} Failed to convert:
    for (std::string line; std::getline(log, line);) {
        if (!line.starts_with("[Error]")) continue;
        std::size_t start = 0;
        while (line[start] == '[' || line[start] == '{') {
            start = std::min(line.find_first_not_of("]} ", line.find_first_of("]}", start)),
                             line.size());
        }
        std::string message = line.substr(start);
        // The entity at fault is on the next line.
        if (log.peek() == '#' && std::getline(log, line))
            message += ' ' + line.substr(0, line.find('('));
        // It logs one for every material that has no colour, and draws that in grey.
        if (message.ends_with("=IfcMaterial")) continue;
        errors.push_back(message.substr(0, longest));
    }
    return errors;
}

bool lacked_schema(const fs::path& output) {
    return std::ranges::any_of(logged_errors(output), [](const std::string& error) {
        return error.starts_with("No schema named");
    });
}

std::optional<std::uint64_t> element_id(std::string_view name) {
    constexpr std::string_view prefix = "id-";
    if (!name.starts_with(prefix)) return std::nullopt;
    return reference(fmt::format("#{}", name.substr(prefix.size())));
}

}  // namespace sightline::tools::ifc
