// Whether streaming has hitches.

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "benchmarks.hpp"
#include "sightline/cpu.hpp"
#include "support/errors.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

/// A million instances on flat ground, in square tiles. The window of tiles slides along, so that
/// the oldest goes as a new one comes. Above them fly some more.
class Landscape {
public:
    Landscape(std::uint32_t tile_size, std::uint32_t flyers)
        : tile_size_(tile_size),
          tiles_(size / tile_size),
          across_(static_cast<std::uint32_t>(std::sqrt(tiles_.size()))) {
        value_or_throw(scene.reserve(size + flyers));
        for (std::vector<InstanceHandle>& tile : tiles_) {
            tile.resize(tile_size);
            make_next_tile();
            value_or_throw(scene.add(descs_, tile));
        }
        for (std::uint32_t index = 0; index < flyers; ++index) {
            flights_.push_back(
                {.position = {width() * share_(engine_), 10, width() * share_(engine_)}});
            flyers_.push_back(value_or_throw(scene.add({mesh_, flights_.back(), size + index})));
        }
        value_or_throw(scene.commit());
    }

    /// Returns the library's time.
    double frame(bool streams, CpuCuller& culler, View view) {
        std::vector<InstanceHandle>& oldest = tiles_[made_ % tiles_.size()];
        if (streams) make_next_tile();
        const double middle = tile_side() * made_ / across_ - width() / 2;
        for (Transform& flight : flights_) {
            flight.position[0] += flight.position[0] < middle - width() / 2 ? width() : -0.3;
        }
        view.origin = {middle, 2, width() / 2 + 0.01 * ++frames_};
        return time_of([&] {
            if (streams) {
                value_or_throw(scene.remove(oldest));
                value_or_throw(scene.add(descs_, oldest));
            }
            value_or_throw(scene.move(flyers_, flights_));
            value_or_throw(scene.commit());
            value_or_throw(culler.cull(view));
        });
    }

    Scene scene = value_or_throw(Scene::create());

private:
    static constexpr std::uint32_t size = 1'000'000;

    [[nodiscard]] double tile_side() const { return 6 * std::sqrt(tile_size_); }
    [[nodiscard]] double width() const { return tile_side() * across_; }

    void make_next_tile() {
        const std::uint32_t column = made_ / across_;
        const std::uint32_t row = made_ % across_;
        auto id = static_cast<std::uint32_t>(made_++ % tiles_.size() * tile_size_);
        descs_.resize(tile_size_);
        for (InstanceDesc& desc : descs_) {
            desc = {mesh_,
                    {.position = {(column + share_(engine_)) * tile_side(), 1,
                                  (row + share_(engine_)) * tile_side()}},
                    id++};
        }
    }

    std::uint32_t tile_size_;
    std::vector<std::vector<InstanceHandle>> tiles_;
    std::uint32_t across_;
    std::uint32_t made_ = 0;
    std::uint32_t frames_ = 0;
    MeshHandle mesh_ = value_or_throw(scene.add_mesh(cube_mesh()));
    std::vector<InstanceDesc> descs_;
    std::vector<InstanceHandle> flyers_;
    std::vector<Transform> flights_;
    std::mt19937 engine_{5};
    std::uniform_real_distribution<double> share_{0, 1};
};

struct Stream {
    std::uint32_t tile_size;
    std::uint32_t frames_a_tile;  ///< 0 for no streaming.
    bool occlusion;
    std::uint32_t flyers = 10'000;
};

void measure(const Stream& stream) {
    constexpr std::size_t settling = 10;
    // Every run does the same work, so the least of each frame's times leaves out other programs'.
    std::vector<double> times(settling + 2000, HUGE_VAL);
    std::array<std::size_t, 3> bytes{};
    for (int run = 0; run < 3; ++run) {
        Landscape land(stream.tile_size, stream.flyers);
        CpuCuller culler = value_or_throw(CpuCuller::create(land.scene));
        View view = central_view(0.3F, 2000);
        view.occlusion = stream.occlusion;
        for (std::size_t frame = 0; frame < times.size(); ++frame) {
            times[frame] = std::min(times[frame], land.frame(stream.frames_a_tile != 0 &&
                                                                 frame % stream.frames_a_tile == 0,
                                                             culler, view));
            if (frame % 1000 == settling - 1) bytes[frame / 1000] = land.scene.bytes();
        }
    }
    times.erase(times.begin(), times.begin() + settling);
    const double worst = std::ranges::max(times);
    const auto megabytes = [&](int at) { return static_cast<double>(bytes[at]) / 1e6; };
    std::printf("| %u | %u | %u | %s | %.0f | %.0f | %.1f | %.1f, %.1f, %.1f |\n", stream.flyers,
                stream.tile_size, stream.frames_a_tile, stream.occlusion ? "On" : "Off",
                median(times), worst, worst / median(times), megabytes(0), megabytes(1),
                megabytes(2));
}

}  // namespace

void measure_streaming() {
    std::puts(
        "| Moving | Instances a tile | Frames a tile | Occlusion | Median frame, us | Worst | "
        "Ratio | MB at "
        "frames 0, 1,000 and 2,000 |");
    for (const Stream& stream : {Stream{1000, 1, false},
                                 {1000, 10, false},
                                 {4000, 10, false},
                                 {1000, 1, true},
                                 {4000, 10, true},
                                 {1000, 0, true, 1}})
        measure(stream);
}

}  // namespace sightline::bench
