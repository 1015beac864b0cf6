#pragma once

#include <string>
#include <vector>

#include "cli/bench_result.hpp"

namespace sightline::cli {

/// What suits the scene, for one kind of host.
struct Advice {
    Host host = Host::merged_draws;
    /// The fastest first, and then those that tie with it. `frustum` if occlusion does not pay.
    std::vector<tools::Method> methods{};
    std::string choice{};                ///< The methods in words, as in "cpu or queries (a tie)".
    std::vector<std::string> reasons{};  ///< Sentences. The last names the pages to read next.
};

/// One for each kind of host on which a method that culls by occlusion was run.
std::vector<Advice> advise(const BenchResult& result);

/// As in "a renderer that issues one draw for each instance".
const char* describe(Host host);

}  // namespace sightline::cli
