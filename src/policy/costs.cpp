#include "policy/costs.hpp"

#include "support/errors.hpp"

namespace sightline {

void check_costs(const DrawCosts& costs) {
    constexpr float second = 1e9F;
    for (const float cost : {costs.draw_ns, costs.triangle_ns}) {
        if (!(cost >= 0 && cost <= second)) {
            throw Error(ErrorCode::invalid_argument,
                        "costs.draw_ns and costs.triangle_ns must be from 0 to 1e9 nanoseconds");
        }
    }
}

}  // namespace sightline
