#pragma once

// Each prints a Markdown table.

namespace sightline::bench {

void measure_build();
void measure_ageing();
void measure_changing();
void measure_edits();
void measure_streaming();
void measure_orders();
void measure_frustum();
void measure_split_rules();
void measure_coherence();
void measure_several_views();

}  // namespace sightline::bench
