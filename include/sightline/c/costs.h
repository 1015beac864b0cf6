// costs.hpp, for C.
#pragma once

typedef struct SlDrawCosts {
    float draw_ns;
    float triangle_ns;
} SlDrawCosts;
