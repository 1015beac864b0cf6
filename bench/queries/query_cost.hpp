#pragma once

namespace sightline::bench {

/// Prints what occlusion queries cost in the current OpenGL context, and how late they answer.
void report_query_costs(int repeats);

}  // namespace sightline::bench
