// The tricks of Assarsson and Möller, "Optimized View Frustum Culling Algorithms for Bounding
// Boxes", 2000, tried on the library's hierarchy. All but the plane masks decide box by box, so
// they run on a scalar walk of the nodes. Leaves are tested as the library tests them.

#include <bit>
#include <cstdio>
#include <glm/common.hpp>

#include "benchmarks.hpp"
#include "frustum/traversal.hpp"
#include "geometry/planes.hpp"
#include "workload.hpp"

namespace sightline::bench {
namespace {

constexpr float turn_per_frame = 0.003F;
constexpr int frames = 100;

struct Tricks {
    const char* name;
    bool masks = true;
    bool last_plane = false;  ///< Try first the plane that last rejected the box.
    bool octant = false;      ///< Of two opposite planes, test the nearer; it may settle both.
    bool small_turn = false;  ///< Skip a box until the camera has turned far enough to reach it.
};

class ScalarWalk {
public:
    ScalarWalk(const SceneData& scene, const Tricks& tricks)
        : scene_(scene), tricks_(tricks), memory_(scene.hierarchy.node_count) {}

    void cull(const ViewFrustum& frustum, IdList& list) {
        turned_ += turn_per_frame;
        walk(frustum, scene_.hierarchy.root, frustum.all_planes, list);
    }

private:
    struct Memory {
        int plane = 0;
        double outside_until = 0;  ///< In radians turned.
    };

    void walk(const ViewFrustum& frustum, std::uint32_t index, PlaneMask planes, IdList& list) {
        const Node& node = scene_.hierarchy.nodes[index];
        for (std::uint32_t lane = 0; lane < node.count; ++lane) {
            const auto at = [&](const auto& rows) {
                return glm::dvec3(rows[0][lane], rows[1][lane], rows[2][lane]);
            };
            PlaneMask crossed = planes;
            if (is_outside(frustum, to_dvec3(node.origin) + at(node.boxes.centre),
                           at(node.boxes.half), memory_[index][lane], crossed)) {
                continue;
            }
            if (!tricks_.masks) crossed = planes;
            if (node.children[lane].is_leaf() || crossed == 0) {
                cull_subtree(scene_, frustum, node.children[lane], crossed, list);
            } else {
                walk(frustum, node.children[lane].index(), crossed, list);
            }
        }
    }

    bool is_outside(const ViewFrustum& frustum, const glm::dvec3& centre, const glm::dvec3& half,
                    Memory& memory, PlaneMask& crossed) const {
        if (tricks_.small_turn && turned_ < memory.outside_until) return true;
        for (PlaneMask rest = crossed; rest != 0;) {
            int index = std::countr_zero(rest);
            if (tricks_.last_plane && (rest >> memory.plane & 1) != 0) index = memory.plane;
            const bool paired = tricks_.octant && (rest >> (index ^ 1) & 1) != 0;
            if (paired) {
                const glm::dvec4 midway = frustum.planes[index] - frustum.planes[index ^ 1];
                if (signed_distance(midway, centre) > 0) index ^= 1;
            }
            const double distance = signed_distance(frustum.planes[index], centre);
            const double radius = glm::dot(glm::abs(glm::dvec3(frustum.planes[index])), half);
            if (distance < -radius) {
                memory.plane = index;
                // The eye is at zero, and a turn moves a point by at most its distance from there.
                if (tricks_.small_turn) {
                    memory.outside_until =
                        turned_ - (distance + radius) / (glm::length(centre) + glm::length(half));
                }
                return true;
            }
            if (distance > radius) crossed &= ~(1U << index);
            if (paired && distance > glm::length(half)) crossed &= ~(1U << (index ^ 1));
            rest &= crossed & ~(1U << index);
        }
        return false;
    }

    const SceneData& scene_;
    Tricks tricks_;
    std::vector<std::array<Memory, node_size>> memory_;
    double turned_ = 0;
};

}  // namespace

void measure_coherence() {
    constexpr std::array<Tricks, 5> variants{
        {{"Scalar nodes, no plane masks", false},
         {"Scalar nodes, plane masks"},
         {"and last plane first", true, true},
         {"and octants", true, false, true},
         {"and skipping by the turn", true, false, false, true}}};
    // There and back, so that the turn stays small when the frames repeat.
    std::vector<ViewFrustum> frusta;
    for (int frame = 0; frame < frames; ++frame) {
        const View view =
            narrow_view(turn_per_frame * static_cast<float>(std::abs(frame - frames / 2)));
        frusta.emplace_back(view, *set_up_view(view));
    }

    std::puts("| Boxes | Traversal | us | Ids a frame |");
    for (const std::size_t count : {10'000, 1'000'000}) {
        const Scene scene = build_scene(scatter(count)).scene;
        const SceneData& data = *share_data(scene);
        std::vector<std::uint32_t> ids(count + leaf_size);
        std::array<std::size_t, variants.size() + 1> totals{};
        std::vector<std::function<void()>> rivals;
        const auto enter = [&](auto cull_frame) {
            rivals.emplace_back([&, cull_frame, &total = totals[rivals.size()]]() mutable {
                total = 0;
                for (const ViewFrustum& frustum : frusta) {
                    IdList list{ids.data()};
                    cull_frame(frustum, list);
                    total += list.count;
                }
            });
        };
        for (const Tricks& tricks : variants) {
            enter([walk = ScalarWalk(data, tricks)](const ViewFrustum& frustum,
                                                    IdList& list) mutable {
                walk.cull(frustum, list);
            });
        }
        enter([&](const ViewFrustum& frustum, IdList& list) { cull_frustum(data, frustum, list); });

        const std::vector<double> times = race(rivals, 1);
        for (std::size_t rival = 0; rival < rivals.size(); ++rival) {
            std::printf("| %zu | %s | %.1f | %zu |\n", count,
                        rival < variants.size() ? variants[rival].name : "Sightline",
                        times[rival] / frames, totals[rival] / frames);
        }
    }
}

}  // namespace sightline::bench
