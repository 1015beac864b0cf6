#include "common/mirror.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace sightline::adapter {
namespace {

/// Geometry that changes twice within this many frames is not worth reading each time.
constexpr std::uint64_t frames_to_rest = 8;
constexpr std::uint64_t frames_between_sweeps = 32;
/// What has only left the frustum is likely to come back.
constexpr std::uint64_t frames_to_forget = 2048;

std::uint64_t key_of(const Placement& placement) noexcept {
    std::uint64_t key = std::bit_cast<std::uintptr_t>(placement.shape);
    for (const std::size_t element : {0, 1, 4, 10, 12, 13, 14}) {
        // Round numbers, which are common, must not lie on the edge between two keys.
        const double cell = std::floor(placement.world[element] * 1024 + 0.3183);
        key = mix(key, std::bit_cast<std::uint64_t>(cell));
    }
    return key;
}

bool is_same_place(const Matrix& a, const Matrix& b, double magnitude) noexcept {
    for (std::size_t column = 0; column < 16; column += 4) {
        double size = column == 12 ? magnitude : 0;
        double difference = 0;
        for (std::size_t element = column; element < column + 3; ++element) {
            size += std::abs(a[element]);
            difference += std::abs(a[element] - b[element]);
        }
        if (!(difference <= size * 0x1p-46)) return false;
    }
    return true;
}

bool looks_alike(const Placement& a, const Placement& b) noexcept {
    return a.flags == b.flags && a.margin_pixels == b.margin_pixels;
}

}  // namespace

Mirror::Mirror() : scene_(value_or_throw(Scene::create())) {}

void Mirror::begin_frame() {
    if (++frame_ % frames_between_sweeps == 0) sweep();
}

Shape& Mirror::find_shape(const void* geometry) {
    Shape* shape = last_shape_ != nullptr ? last_shape_->successor : nullptr;
    if (shape == nullptr || shape->geometry != geometry) {
        shape = &shapes_[geometry];
        shape->geometry = geometry;
        if (last_shape_ != nullptr) last_shape_->successor = shape;
    }
    last_shape_ = shape;
    return *shape;
}

void Mirror::refresh(Shape& shape, bool is_new) {
    shape.seen_at = frame_;
    const std::uint64_t stamp = shape.source->stamp();
    const bool has_rested =
        is_new || shape.changed_at == 0 || frame_ - shape.changed_at >= frames_to_rest;
    if (!is_new && stamp == shape.stamp && !(shape.is_restless && has_rested)) return;
    if (!is_new && stamp != shape.stamp) shape.changed_at = frame_;
    shape.stamp = stamp;
    shape.is_restless = !has_rested;
    read(shape);
}

bool Mirror::has_changed_silently(Shape& shape) {
    if (shape.is_restless || std::exchange(shape.summed_at, frame_) == frame_ ||
        shape.source->checksum() == shape.checksum) {
        return false;
    }
    shape.changed_at = frame_;
    shape.is_restless = true;
    read(shape);
    if (!shape.is_understood) throw Error(ErrorCode::unsupported, "a geometry has become invalid");
    return true;
}

void Mirror::read(Shape& shape) {
    Surface surface;
    shape.is_understood = shape.source->read(!shape.is_restless, surface);
    shape.has_lines = surface.has_lines;
    shape.has_points = surface.has_points;
    shape.checksum = shape.is_restless ? 0 : shape.source->checksum();
    shape.summed_at = frame_;
    if (!shape.is_understood) return;

    const MeshDesc desc{.bounds = surface.bounds, .triangles = surface.triangles()};
    if (shape.mesh != MeshHandle{}) {
        shape.is_understood = static_cast<bool>(scene_.set_mesh(shape.mesh, desc));
    } else if (const Result<MeshHandle> mesh = scene_.add_mesh(desc)) {
        shape.mesh = *mesh;
    } else {
        shape.is_understood = false;
    }
}

void Mirror::place(std::span<Placement> placements, double magnitude) {
    strangers_.clear();
    for (Placement& placement : placements) {
        if (placement.shape != nullptr && !claim(placement, magnitude)) {
            strangers_.push_back(&placement);
        }
    }
    // A stranger is most likely one of the last frame's instances, which has moved.
    std::erase_if(shown_, [&](std::uint32_t id) { return instances_[id].seen_at == frame_; });
    for (const std::uint32_t id : shown_) instances_[id].placement.shape->vacated.push_back(id);
    for (Placement* placement : strangers_) settle(*placement);
    for (const std::uint32_t id : shown_) {
        Instance& instance = instances_[id];
        instance.placement.shape->vacated.clear();
        if (instance.seen_at == frame_) continue;
        instance.placement.flags.hidden = true;
        value_or_throw(scene_.set_hidden(instance.handle, true));
    }

    shown_.clear();
    for (const Placement& placement : placements) {
        if (placement.shape != nullptr) shown_.push_back(placement.id);
    }
}

bool Mirror::claim(Placement& placement, double magnitude) {
    if (instances_.empty()) return false;
    const auto fits = [&](std::uint32_t id) {
        const Instance& instance = instances_[id];
        return instance.seen_at != frame_ && instance.placement.shape == placement.shape &&
               is_same_place(instance.placement.world, placement.world, magnitude);
    };
    std::uint32_t& next = instances_[last_id_].successor;
    if (!fits(next)) {
        const auto [first, end] = ids_by_key_.equal_range(key_of(placement));
        const auto found =
            std::find_if(first, end, [&](const auto& entry) { return fits(entry.second); });
        if (found == end) return false;
        next = found->second;
    }
    placement.id = last_id_ = next;
    Instance& instance = instances_[placement.id];
    instance.seen_at = frame_;
    if (!looks_alike(instance.placement, placement)) {
        instance.placement = placement;
        describe(placement.id);
    }
    return true;
}

void Mirror::settle(Placement& placement) {
    std::vector<std::uint32_t>& vacated = placement.shape->vacated;
    const bool has_moved = !vacated.empty();
    if (!has_moved && free_ids_.empty()) {
        free_ids_.push_back(static_cast<std::uint32_t>(instances_.size()));
        instances_.emplace_back();
    }
    std::vector<std::uint32_t>& ids = has_moved ? vacated : free_ids_;
    placement.id = ids.back();
    ids.pop_back();

    Instance& instance = instances_[placement.id];
    const bool only_moved = has_moved && looks_alike(instance.placement, placement);
    if (has_moved) forget_key(placement.id);
    instance = {placement, instance.handle, key_of(placement), frame_};
    ids_by_key_.emplace(instance.key, placement.id);
    if (only_moved) {
        value_or_throw(scene_.move(instance.handle,
                                   value_or_throw(Transform::from_matrix(placement.world.data()))));
    } else {
        describe(placement.id);
    }
}

void Mirror::describe(std::uint32_t id) {
    Instance& instance = instances_[id];
    const Placement& placement = instance.placement;
    const InstanceDesc desc{
        .mesh = placement.shape->mesh,
        .transform = value_or_throw(Transform::from_matrix(placement.world.data())),
        .id = id,
        .flags = placement.flags,
        .margin_pixels = placement.margin_pixels};
    if (instance.handle != InstanceHandle{})
        return value_or_throw(scene_.set(instance.handle, desc));
    instance.handle = value_or_throw(scene_.add(desc));
    ++placement.shape->instances;
}

void Mirror::forget_key(std::uint32_t id) {
    const auto [first, end] = ids_by_key_.equal_range(instances_[id].key);
    ids_by_key_.erase(
        std::find_if(first, end, [&](const auto& entry) { return entry.second == id; }));
}

void Mirror::sweep() {
    const auto is_forgotten = [&](const Shape& shape, std::uint64_t seen_at) {
        return frame_ - seen_at > frames_to_forget ||
               (frame_ - seen_at > 1 && shape.source->is_gone());
    };
    for (std::uint32_t id = 0; id < instances_.size(); ++id) {
        Instance& instance = instances_[id];
        Shape* shape = instance.placement.shape;
        if (shape == nullptr || !instance.placement.flags.hidden ||
            !is_forgotten(*shape, instance.seen_at))
            continue;
        value_or_throw(scene_.remove(instance.handle));
        --shape->instances;
        forget_key(id);
        instance = {};
        free_ids_.push_back(id);
    }
    const std::size_t erased = std::erase_if(shapes_, [&](const auto& entry) {
        const Shape& shape = entry.second;
        if (shape.instances != 0 || !is_forgotten(shape, shape.seen_at)) return false;
        if (shape.mesh != MeshHandle{}) value_or_throw(scene_.remove_mesh(shape.mesh));
        return true;
    });
    if (erased == 0) return;
    last_shape_ = nullptr;
    for (auto& [geometry, shape] : shapes_) shape.successor = nullptr;
}

}  // namespace sightline::adapter
