#include "cli/totals.hpp"

#include <fmt/core.h>

#include "cli/text.hpp"
#include "loader/measure.hpp"

namespace sightline::cli {

std::string Totals::describe_savings(const tools::Model& model) const {
    return fmt::format("The mean frame drew {} of {} instances, and {} of {} triangles.",
                       grouped_mean(instances, frames), grouped(model.instances.size()),
                       grouped_mean(triangles, frames), grouped(tools::triangle_count(model)));
}

}  // namespace sightline::cli
