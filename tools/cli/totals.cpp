#include "cli/totals.hpp"

#include <fmt/core.h>

#include "cli/console.hpp"
#include "loader/measure.hpp"

namespace sightline::cli {

void Totals::add(const tools::Frame& frame) {
    ++frames;
    instances += frame.lists.ids().size();
    triangles += frame.lists.triangles;
    times.cull_host_ms += frame.times.cull_host_ms;
    times.cull_gpu_ms += frame.times.cull_gpu_ms;
    times.frame_gpu_ms += frame.times.frame_gpu_ms;
}

std::string Totals::describe_savings(const tools::Model& model) const {
    return fmt::format("The mean frame drew {} of {} instances, and {} of {} triangles.",
                       grouped_mean(instances, frames), grouped(model.instances.size()),
                       grouped_mean(triangles, frames), grouped(tools::triangle_count(model)));
}

}  // namespace sightline::cli
