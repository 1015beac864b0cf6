// Times the GPU cullers on the synthetic workload.
//
//   sightline_bench_gpu [chain|shadows|host] [INSTANCES...]

#include <cstdio>
#include <span>
#include <string>
#include <vector>

#include "benchmarks.hpp"

namespace sightline::bench {
namespace {

void run(std::span<char*> arguments) {
    const std::string first = arguments.empty() ? "" : arguments[0];
    const auto report = first == "shadows" ? report_shadows
                        : first == "host"  ? report_host_time
                                           : report_chain;
    if (report != report_chain || first == "chain") arguments = arguments.subspan(1);
    std::vector<std::uint32_t> sizes;
    for (const char* argument : arguments) {
        sizes.push_back(static_cast<std::uint32_t>(std::stoul(argument)));
    }
    if (sizes.empty()) sizes = {1'000'000};
    if (arguments.empty() && report == report_chain)
        sizes = {10'000, 100'000, 1'000'000, 10'000'000};

    const tools::VulkanDevice device;
    std::printf("%s\n", device.name().c_str());
    for (const std::uint32_t instances : sizes) report(device, instances);
}

}  // namespace
}  // namespace sightline::bench

int main(int count, char** arguments) {
    try {
        sightline::bench::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
