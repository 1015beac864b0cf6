#include "streaming.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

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
    double frame(bool streams, const TimedCull& cull, View view) {
        std::vector<InstanceHandle>& oldest = tiles_[made_ % tiles_.size()];
        if (streams) make_next_tile();
        const double middle = tile_side() * made_ / across_ - width() / 2;
        for (Transform& flight : flights_) {
            flight.position[0] += flight.position[0] < middle - width() / 2 ? width() : -0.3;
        }
        view.origin = {middle, 1.5, width() / 2 + 0.01 * ++frames_};
        const double editing = time_of([&] {
            if (streams) {
                value_or_throw(scene.remove(oldest));
                value_or_throw(scene.add(descs_, oldest));
            }
            value_or_throw(scene.move(flyers_, flights_));
            value_or_throw(scene.commit());
        });
        return editing + cull(view);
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

}  // namespace

void measure_stream(const Stream& stream, const MakeCuller& make_culler) {
    constexpr std::size_t settling = 10;
    // Every run does the same work, so the least of each frame's times leaves out other programs'.
    std::vector<double> times(settling + stream.frames, HUGE_VAL);
    const std::size_t half = (stream.frames + 1) / 2;
    std::array<std::size_t, 3> bytes{};
    for (int run = 0; run < stream.runs; ++run) {
        Landscape land(stream.tile_size, stream.flyers);
        const TimedCull cull = make_culler(land.scene);
        View view = central_view(0.3F, 2000);
        view.occlusion = stream.occlusion;
        for (std::size_t frame = 0; frame < times.size(); ++frame) {
            times[frame] = std::min(times[frame], land.frame(stream.frames_a_tile != 0 &&
                                                                 frame % stream.frames_a_tile == 0,
                                                             cull, view));
            if (frame + 1 >= settling && (frame + 1 - settling) % half == 0)
                bytes[(frame + 1 - settling) / half] = land.scene.bytes();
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

}  // namespace sightline::bench
