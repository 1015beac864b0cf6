#pragma once

#include <string>

#include "cli/bench_result.hpp"
#include "cli/workload.hpp"

namespace sightline::cli {

/// One page of HTML, with no script, that refers to no other file.
std::string write_report(const BenchResult& result, Workload& workload);

}  // namespace sightline::cli
