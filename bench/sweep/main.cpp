// Times each feature through each interface, from 100 instances up by factors of ten, and marks
// each step that costs more than 12 times the time or the memory.
//
//   sightline_sweep forest|pipes|point|mesh|moving LARGEST_SIZE PART...
//
// A part is cpp, c, vulkan, opengl, queries, or the path of the command line.

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <map>

#include "cases.hpp"

namespace sightline::sweep {
namespace {

constexpr unsigned patience_seconds = 60;  // For one size of one part.

/// What child processes have measured. It lies in memory that they share with their parent.
struct Ledger {
    struct Entry {
        std::array<char, 32> name{};
        Cost cost;
    };

    void add(std::string_view name, const Cost& cost) {
        Entry& entry = entries.at(count++) = {.cost = cost};
        name.copy(entry.name.data(), entry.name.size() - 1);
    }

    std::array<Entry, 64> entries{};
    std::size_t count = 0;
};

/// Each case gets a process, and with it a fresh heap and a peak of its own. Returns that peak.
double in_child(const std::function<void()>& work) {
    std::fflush(stdout);
    const pid_t child = fork();
    if (child == 0) {
        alarm(patience_seconds);
        try {
            work();
        } catch (const std::exception& error) {
            fmt::print(stderr, "{}\n", error.what());
            _exit(1);
        }
        _exit(0);
    }
    int status = 0;
    rusage usage{};
    if (wait4(child, &status, 0, &usage) != child || status != 0) {
        throw std::runtime_error(WTERMSIG(status) == SIGALRM ? "ran out of time" : "failed");
    }
    return 1024 * static_cast<double>(usage.ru_maxrss);
}

void sweep_command_line(const std::string& program, const Kind& kind, std::uint32_t size,
                        Ledger& ledger) {
    const std::string stem =
        std::filesystem::temp_directory_path() / fmt::format("sweep-{}", getpid());
    const std::string scene = stem + ".glb";
    const std::string path = stem + ".csv";
    in_child([&] { save(kind.make(size), scene, path); });
    for (const char* method : {"", "frustum", "cpu", "vulkan"}) {
        const bool culls = *method != '\0';
        std::vector arguments{program.c_str(), culls ? "cull" : "info", scene.c_str(), "--json"};
        if (culls) arguments.insert(arguments.end(), {"--path", path.c_str(), "--method", method});
        arguments.push_back(nullptr);
        const auto run_program = [&] {
            if (std::freopen("/dev/null", "w", stdout) != nullptr) {
                execvp(arguments[0], const_cast<char* const*>(arguments.data()));
            }
            throw std::runtime_error("cannot run " + program);
        };
        double peak = 0;
        const double ms = least_ms([&] {
            const tools::Stopwatch stopwatch;
            peak = in_child(run_program);
            return stopwatch.milliseconds();
        });
        ledger.add(fmt::format("sightline {} {}", arguments[1], method), {ms, peak});
    }
    std::filesystem::remove(scene);
    std::filesystem::remove(path);
}

void sweep_part(const std::string& part, const Kind& kind, std::uint32_t size, Ledger& ledger) {
    if (part.ends_with("sightline")) return sweep_command_line(part, kind, size, ledger);
    const std::map<std::string, tools::Method> methods{{"vulkan", tools::Method::vulkan},
                                                       {"opengl", tools::Method::opengl},
                                                       {"queries", tools::Method::queries}};
    in_child([&] {
        const Report report = [&](std::string_view name, const Cost& cost) {
            ledger.add(name, cost);
        };
        const Site site = kind.make(size);
        if (part == "cpp") return sweep_cpp(site, report);
        if (part == "c") return sweep_c(site, report);
        sweep_device(site, methods.at(part), part, report);
    });
}

void print_row(std::string_view kind, std::string_view name, std::span<const Cost> costs) {
    // Below these, a step shows only the clock's and the allocator's grain.
    constexpr Cost least{.ms = 0.01, .bytes = 65536};
    constexpr double most_growth = 12;
    fmt::print("{:7}{:23}", kind, name);
    Cost worst;
    for (std::size_t i = 0; i < costs.size(); ++i) {
        fmt::print("{:10.3f} ms{:8.1f} MB", costs[i].ms, costs[i].bytes / 1e6);
        if (i == 0) continue;
        worst.ms = std::max(worst.ms, costs[i].ms / std::max(costs[i - 1].ms, least.ms));
        worst.bytes =
            std::max(worst.bytes, costs[i].bytes / std::max(costs[i - 1].bytes, least.bytes));
    }
    fmt::print("  worst step: time x{:.1f}, memory x{:.1f}{}\n", worst.ms, worst.bytes,
               std::max(worst.ms, worst.bytes) > most_growth ? " !" : "");
}

void run(std::span<char*> arguments) {
    const auto kind =
        std::ranges::find(kinds(), arguments.size() < 3 ? "" : arguments[0], &Kind::name);
    if (kind == kinds().end()) {
        throw std::runtime_error(
            "Usage: sightline_sweep forest|pipes|point|mesh|moving LARGEST_SIZE PART...");
    }
    const std::uint64_t largest = std::stoul(arguments[1]);
    void* shared =
        mmap(nullptr, sizeof(Ledger), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    for (const char* part : arguments.subspan(2)) {
        Ledger& ledger = *new (shared) Ledger;
        std::uint32_t size = 100;
        try {
            for (; size <= largest; size *= 10) sweep_part(part, *kind, size, ledger);
        } catch (const std::runtime_error& error) {
            fmt::print("{:7}{} {} at {}\n", kind->name, part, error.what(), size);
        }
        std::map<std::string_view, std::vector<Cost>> rows;
        for (const auto& [name, cost] : std::span(ledger.entries).first(ledger.count)) {
            rows[name.data()].push_back(cost);
        }
        for (const auto& [name, costs] : rows) print_row(kind->name, name, costs);
    }
}

}  // namespace
}  // namespace sightline::sweep

int main(int count, char** arguments) {
    try {
        sightline::sweep::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
