// What a frame with one edit costs in a small scene and in a large one.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <utility>

#include "benchmarks.hpp"
#include "support/errors.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

/// Each instance has a mesh of its own. What the view sees is the same at any size.
class Assembly {
public:
    Assembly(std::size_t size, const MakeCuller& make_culler) {
        value_or_throw(scene_.set_bucket(2, {.order = BucketOrder::by_id}));
        const auto reach = static_cast<float>(3 * std::cbrt(size));
        for (Transform transform : scatter(size)) {
            for (double& value : transform.position) value *= reach / world_reach;
            const auto id = static_cast<std::uint32_t>(descs_.size());
            descs_.push_back(
                {value_or_throw(scene_.add_mesh(cube_mesh())), transform, id, id % 2 * 2});
            handles_.push_back(value_or_throw(scene_.add(descs_.back())));
        }
        value_or_throw(scene_.commit());
        cull_ = make_culler(scene_);
        view_.occlusion = true;
    }

    /// Returns the host's time for the edit, the commit and the cull.
    double frame(void (Assembly::*edit)()) {
        view_.origin[0] = 0.01 - view_.origin[0];
        const double editing = time_of([&] {
            (this->*edit)();
            value_or_throw(scene_.commit());
        });
        return editing + cull_(view_);
    }

    void add_or_remove_mesh() {
        if (spare_ == MeshHandle{}) {
            spare_ = value_or_throw(scene_.add_mesh(cube_mesh()));
        } else {
            value_or_throw(scene_.remove_mesh(std::exchange(spare_, {})));
        }
    }

    void change_mesh() { value_or_throw(scene_.set_mesh(descs_[any()].mesh, cube_mesh())); }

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
    TimedCull cull_;
    View view_ = central_view(0.3F, 20);
    std::vector<InstanceDesc> descs_;
    std::vector<InstanceHandle> handles_;
    MeshHandle spare_;
    std::mt19937 engine_{4};
};

}  // namespace

void measure_edits() {
    const MakeCuller make_culler = cpu_culler({.back_off = false});
    std::array sizes{Assembly(4000, make_culler), Assembly(400'000, make_culler)};
    for (int settling = 0; settling < 4; ++settling) {
        for (Assembly& assembly : sizes) assembly.frame(&Assembly::add_or_remove_mesh);
    }
    std::puts("| Edit | Among 4,000 meshes, us | Among 400,000 | Ratio | Worst among 400,000 |");
    for (const auto& [name, edit] :
         {std::pair{"Add or remove a mesh", &Assembly::add_or_remove_mesh},
          {"Change a mesh", &Assembly::change_mesh},
          {"Change an instance's bucket", &Assembly::change_bucket},
          {"Add to a by_id bucket", &Assembly::add_by_id}}) {
        std::array<std::vector<double>, 2> times;
        for (int frame = 0; frame < 30; ++frame) {
            for (std::size_t size = 0; size < sizes.size(); ++size)
                times[size].push_back(sizes[size].frame(edit));
        }
        std::printf("| %s | %.0f | %.0f | %.2f | %.0f |\n", name, median(times[0]),
                    median(times[1]), median(times[1]) / median(times[0]),
                    std::ranges::max(times[1]));
    }
}

}  // namespace sightline::bench
