// What single edits cost in small and large scenes, and whether streaming has hitches.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "benchmarks.hpp"
#include "sightline/cpu.hpp"
#include "support/errors.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

constexpr std::array<float, 24> cube_corners{-1, -1, -1, 1, -1, -1, -1, 1, -1, 1, 1, -1,
                                             -1, -1, 1,  1, -1, 1,  -1, 1, 1,  1, 1, 1};
constexpr std::array<std::uint32_t, 36> cube_indices{0, 2, 1, 1, 2, 3, 4, 5, 6, 5, 7, 6,
                                                     0, 1, 4, 1, 5, 4, 2, 6, 3, 3, 6, 7,
                                                     0, 4, 2, 2, 4, 6, 1, 3, 5, 3, 7, 5};
const MeshDesc cube{.triangles = {cube_corners, cube_indices}};

/// Each instance has a mesh of its own. What the view sees is the same at any size.
class Assembly {
public:
    explicit Assembly(std::size_t size) {
        value_or_throw(scene_.set_bucket(2, {.order = BucketOrder::by_id}));
        const auto reach = static_cast<float>(3 * std::cbrt(size));
        for (Transform transform : scatter(size)) {
            for (double& value : transform.position) value *= reach / world_reach;
            const auto id = static_cast<std::uint32_t>(descs_.size());
            descs_.push_back({value_or_throw(scene_.add_mesh(cube)), transform, id, id % 2 * 2});
            handles_.push_back(value_or_throw(scene_.add(descs_.back())));
        }
        view_.occlusion = true;
        frame();
    }

    void frame() {
        value_or_throw(scene_.commit());
        value_or_throw(culler_.cull(view_));
    }

    void add_or_remove_mesh() {
        if (spare_ == MeshHandle{}) {
            spare_ = value_or_throw(scene_.add_mesh(cube));
        } else {
            value_or_throw(scene_.remove_mesh(std::exchange(spare_, {})));
        }
    }

    void change_mesh() { value_or_throw(scene_.set_mesh(descs_[any()].mesh, cube)); }

    void change_bucket() {
        const std::size_t index = any();
        descs_[index].bucket ^= 1;
        value_or_throw(scene_.set(handles_[index], descs_[index]));
    }

    void add_by_id() {
        const std::size_t index = any();
        value_or_throw(scene_.remove(handles_[index]));
        descs_[index].bucket = 2;
        handles_[index] = value_or_throw(scene_.add(descs_[index]));
    }

private:
    std::size_t any() { return engine_() % descs_.size(); }

    Scene scene_ = value_or_throw(Scene::create());
    CpuCuller culler_ = value_or_throw(CpuCuller::create(scene_, {.back_off = false}));
    View view_ = central_view(0.3F, 20);
    std::vector<InstanceDesc> descs_;
    std::vector<InstanceHandle> handles_;
    MeshHandle spare_;
    std::mt19937 engine_{4};
};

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
    MeshHandle mesh_ = value_or_throw(scene.add_mesh(cube));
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

void measure_edits() {
    Assembly small(4000);
    Assembly large(400'000);
    std::puts("| Edit | Among 4,000 meshes, us | Among 400,000 | Ratio |");
    for (const auto& kind : {std::pair{"Add or remove a mesh", &Assembly::add_or_remove_mesh},
                             {"Change a mesh", &Assembly::change_mesh},
                             {"Change an instance's bucket", &Assembly::change_bucket},
                             {"Add to a by_id bucket", &Assembly::add_by_id}}) {
        const auto frame_of = [&](Assembly& assembly) {
            return [&] {
                (assembly.*kind.second)();
                assembly.frame();
            };
        };
        const std::vector<double> times = race({frame_of(small), frame_of(large)}, 20);
        std::printf("| %s | %.1f | %.1f | %.2f |\n", kind.first, times[0], times[1],
                    times[1] / times[0]);
    }
}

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
