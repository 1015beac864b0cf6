#pragma once

namespace sightline {

/// What drawing costs the host, in nanoseconds of whichever processor limits its frame. A culler
/// weighs its own work against this. Any values give the same picture.
struct DrawCosts {
    /// For each instance that is kept. About 2,000 for a native host with one draw call for each,
    /// 10,000 in a browser, and 300 or less for a host that merges its draws.
    float draw_ns = 2000;
    /// For each of its triangles. About 1 on a discrete GPU, and 5 on an integrated one.
    float triangle_ns = 1;
};

}  // namespace sightline
