#include <array>
#include <cstdio>
#include <string_view>

#include "benchmarks.hpp"
#include "sightline/result.hpp"

int main(int argc, char** argv) {
    using namespace sightline::bench;
    struct Benchmark {
        const char* name;
        void (*run)();
    };
    constexpr auto benchmarks = std::to_array<Benchmark>({{"build", measure_build},
                                                          {"ageing", measure_ageing},
                                                          {"changing", measure_changing},
                                                          {"edits", measure_edits},
                                                          {"streaming", measure_streaming},
                                                          {"orders", measure_orders},
                                                          {"frustum", measure_frustum},
                                                          {"rules", measure_split_rules},
                                                          {"coherence", measure_coherence},
                                                          {"views", measure_several_views}});
    for (const Benchmark& benchmark : benchmarks) {
        if (argc != 2 || std::string_view(argv[1]) != benchmark.name) continue;
        try {
            benchmark.run();
            return 0;
        } catch (const sightline::Error& error) {
            std::fprintf(stderr, "%s\n", error.message());
            return 1;
        }
    }
    std::fputs("Name one benchmark:", stderr);
    for (const Benchmark& benchmark : benchmarks) std::fprintf(stderr, " %s", benchmark.name);
    std::fputs("\n", stderr);
    return 2;
}
