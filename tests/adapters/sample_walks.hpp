#pragma once

#include <gmock/gmock.h>

#include "adapters/pixels.hpp"
#include "renderer/sample_paths.hpp"
#include "sightline/cpu.hpp"
#include "support/full_run.hpp"
#include "support/shared_files.hpp"

namespace sightline::tests {

inline constexpr tools::Lens tiny_lens{.width = 160, .height = 90};

/// A culler that had backed off would pass without culling.
inline constexpr CpuOptions always_culling{.back_off = false};

/// Draws a frame with culling and without, expects one picture, and returns the adapter's report.
template <typename Host, typename Culling>
auto expect_stock_picture(Host& host, Culling& culling, Pixels& stock) {
    const Pixels culled = host.draw();
    const auto report = culling.report();
    culling.set_enabled(false);
    stock = host.draw();
    culling.set_enabled(true);
    EXPECT_EQ(count_differences(culled, stock), 0U);
    return report;
}

/// The same for several frames, since the culler does not look again at all that was visible in
/// each. Returns the last report.
template <typename Host, typename Culling>
auto settle(Host& host, Culling& culling, Pixels& stock) {
    for (int frame = 0; frame < 4; ++frame) expect_stock_picture(host, culling, stock);
    return expect_stock_picture(host, culling, stock);
}

class SampleWalk : public testing::TestWithParam<std::string> {
protected:
    void SetUp() override { SIGHTLINE_REQUIRE_SHARED(); }

    static SamplePath load() {
        SamplePath path(GetParam());
        path.lens.width = 480;
        path.lens.height = 270;
        return path;
    }

    template <typename Host, typename Culling>
    static void walk(const SamplePath& path, Host& host, Culling& culling) {
        std::uint64_t offered = 0;
        std::uint64_t drawn = 0;
        Pixels stock;
        for (std::size_t frame = 20; frame < path.poses.size(); frame += full_run() ? 15 : 90) {
            SCOPED_TRACE(frame);
            host.look(path.poses[frame]);
            const auto report = expect_stock_picture(host, culling, stock);
            EXPECT_FALSE(report.error);
            offered += report.offered;
            drawn += report.drawn;
        }
        EXPECT_TRUE(has_red(stock));
        EXPECT_LT(drawn, offered * 9 / 10);
    }
};

inline auto sample_walks() {
    return testing::Values("clinic_walk", "schependomlaan_walk", "castle_walk",
                           "oa_sanctuary_walk");
}

}  // namespace sightline::tests
