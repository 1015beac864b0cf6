#pragma once

#include "c/calls.hpp"
#include "sightline/c/queries.h"
#include "sightline/queries.hpp"

// What the cullers with occlusion queries share.
namespace sightline::c {

SIGHTLINE_TWINS(QueryOptions, algorithm, leaf_size, oriented_boxes, weigh_costs, query_cost,
                wait_cost, instance_cost, back_to_front);
SIGHTLINE_TWINS(QueryCounters, queries, multi_queries, rechecks, proxies, waits, draw_calls,
                speculative, nodes);

inline SlInstanceList to_c(const InstanceList& list) noexcept {
    return {list.ids.data(), list.levels.data(), list.ids.size()};
}

inline void draw_through(SlDrawCallback draw, void* user, DrawStage stage,
                         const InstanceList& list) {
    const SlInstanceList converted = to_c(list);
    draw(user, static_cast<SlDrawStage>(stage), &converted);
}

}  // namespace sightline::c
