#include "software_device.hpp"

#include <algorithm>
#include <glm/glm.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "core/allocations.hpp"
#include "support/left_handed.hpp"

namespace sightline::test {

void SoftwareDevice::expect(bool holds, const char* fault) {
    ++calls_;
    if (!holds) faults.emplace_back(fault);
}

Result<TargetPrecision> SoftwareDevice::begin(const View& view) {
    expect(!in_frame_, "begin came twice");
    in_frame_ = true;
    view_ = view;
    stage_ = DrawStage::occluders;
    drawn.clear();
    if (!blind) {
        nearness_.assign(std::size_t{view.viewport.width} * view.viewport.height * view.samples, 0);
    }
    return precision;
}

void SoftwareDevice::end() {
    expect(in_frame_, "end came without begin");
    in_frame_ = false;
}

template <typename Visit>
void SoftwareDevice::draw_instance(const World::Entry& entry, const Visit& visit) const {
    const InstanceDesc& desc = entry.desc;
    // In floats, as a vertex shader does it.
    const glm::mat3 basis = glm::make_mat3(desc.transform.basis.data());
    const glm::dvec3 origin = glm::make_vec3(view_.origin.data());
    const glm::vec3 offset(glm::make_vec3(desc.transform.position.data()) - origin);
    const glm::mat4 to_clip =
        glm::make_mat4(view_.projection.data()) * glm::make_mat4(view_.view.data());

    RasterState state{.clamp_depth = !view_.near_plane};
    if (!desc.flags.two_sided && view_.culled_faces != CulledFaces::none) {
        const bool flipped = (glm::determinant(basis) < 0 && view_.flips_mirrored) !=
                             (view_.culled_faces == CulledFaces::front);
        const bool clockwise_fronts = tests::sight_z(view_) > 0;
        state.culled_winding = flipped != clockwise_fronts ? 1 : -1;
    }
    for (std::size_t first = 0; first < entry.shape.indices.size(); first += 3) {
        std::array<ClipVertex, 3> triangle;
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::size_t vertex = entry.shape.indices[first + corner];
            const glm::vec3 point =
                basis * glm::make_vec3(&entry.shape.positions[3 * vertex]) + offset;
            const glm::vec4 clip = to_clip * glm::vec4(point, 1);
            triangle[corner].position = {clip.x, clip.y, clip.z, clip.w};
            if (view_.clip_planes.empty()) continue;
            const Plane& plane = view_.clip_planes[0];
            triangle[corner].clip_distance =
                glm::dot(glm::make_vec3(plane.normal.data()), glm::dvec3(point) + origin) +
                plane.offset;
        }
        fill(triangle, state, visit);
    }
}

template <typename Visit>
void SoftwareDevice::fill(const std::array<ClipVertex, 3>& triangle, const RasterState& state,
                          const Visit& visit) const {
    const std::size_t before = allocations_so_far();
    rasterise(triangle, view_, precision, state, std::cref(visit));
    own_allocations += allocations_so_far() - before;
}

bool SoftwareDevice::draw_list(DrawStage stage, const InstanceList& list) {
    expect(in_frame_ && !list.ids.empty() && list.levels.size() == list.ids.size(), "a bad list");
    expect(stage > stage_ || stage_ == DrawStage::occluders, "a stage came out of order");
    stage_ = stage;
    if (blind) return true;
    bool passed = false;
    for (const std::uint32_t id : list.ids) {
        drawn.push_back(id);
        const InstanceFlags flags = world_.entries[id].desc.flags;
        expect(
            flags.see_through == (stage == DrawStage::see_through) &&
                (flags.never_occludes && !flags.see_through) == (stage == DrawStage::after_queries),
            "an instance is in the wrong stage");
        if (flags.see_through) continue;
        draw_instance(world_.entries[id], [&](std::size_t sample, double nearness) {
            passed |= nearness > nearness_[sample];
            nearness_[sample] = std::max(nearness_[sample], nearness);
        });
    }
    return passed;
}

void SoftwareDevice::draw(DrawStage stage, const InstanceList& list) {
    draw_list(stage, list);
}

void SoftwareDevice::record(std::uint32_t query, bool passed) {
    expect(in_frame_ && stage_ == DrawStage::occluders, "a query came after the occluders");
    if (query >= queries_.size()) queries_.resize(query + 1);
    expect(!queries_[query].pending, "a query was used again before it was read");
    queries_[query] = {true, passed || blind, calls_ + latency};
}

void SoftwareDevice::draw_in_query(std::uint32_t query, const InstanceList& list) {
    record(query, draw_list(DrawStage::occluders, list));
}

void SoftwareDevice::query(std::span<const ProxyQuery> queries, std::span<const ProxyBox> proxies) {
    for (const ProxyQuery& each : queries) {
        expect(each.proxy_count > 0 && each.first_proxy + each.proxy_count <= proxies.size(),
               "a query names no proxies, or some that are not there");
        bool passed = false;
        for (const ProxyBox& proxy : proxies.subspan(each.first_proxy, each.proxy_count)) {
            for (std::size_t first = 0; first < ProxyBox::indices.size(); first += 3) {
                if (passed || blind) break;
                const auto corner = [&](std::size_t at) {
                    return ClipVertex{proxy.corners[ProxyBox::indices[first + at]]};
                };
                fill({corner(0), corner(1), corner(2)}, {.clamp_depth = true},
                     [&](std::size_t sample, double nearness) {
                         passed |= nearness >= nearness_[sample];
                     });
            }
        }
        record(each.query, passed);
    }
}

bool SoftwareDevice::is_ready(std::uint32_t query) {
    expect(queries_.at(query).pending, "a query that was not issued was polled");
    return calls_ >= queries_[query].ready_at;
}

bool SoftwareDevice::passed(std::uint32_t query) {
    expect(queries_.at(query).pending, "a query that was not issued was read");
    queries_[query].pending = false;
    return queries_[query].passed;
}

Ids SoftwareDevice::truly_visible() const {
    const auto is_drawn = [&](const World::Entry& entry) {
        return !entry.desc.flags.hidden && (entry.desc.layers & view_.layers) != 0;
    };
    std::vector<double> nearest(nearness_.size());
    for (const World::Entry& entry : world_.entries) {
        if (!is_drawn(entry) || entry.desc.flags.see_through) continue;
        draw_instance(entry, [&](std::size_t sample, double nearness) {
            nearest[sample] = std::max(nearest[sample], nearness);
        });
    }
    Ids visible;
    for (const World::Entry& entry : world_.entries) {
        if (!is_drawn(entry)) continue;
        bool shows = false;
        draw_instance(entry, [&](std::size_t sample, double nearness) {
            shows |= nearness >= nearest[sample];
        });
        if (shows) visible.push_back(entry.desc.id);
    }
    return visible;
}

}  // namespace sightline::test
