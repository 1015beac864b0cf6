#include "cpu/occlusion/polygon_memory.hpp"

#include <algorithm>

namespace sightline {
namespace {

/// A polygon that fills only a crack, or a sliver at an outline, is not needed in every frame.
constexpr std::uint8_t full_life = 2;

}  // namespace

void PolygonMemory::reserve() {
    names_.reserve(capacity);
    lives_.reserve(capacity);
    additions_.reserve(capacity);
}

void PolygonMemory::record_replay(std::span<const std::uint8_t> useful) noexcept {
    std::size_t kept = 0;
    for (std::size_t index = 0; index < useful.size(); ++index) {
        const auto life =
            static_cast<std::uint8_t>(useful[index] != 0 ? full_life : lives_[index] - 1);
        names_[kept] = names_[index];
        lives_[kept] = life;
        kept += life != 0 ? 1 : 0;
    }
    names_.resize(kept);
    lives_.resize(kept);
}

void PolygonMemory::record_trials(std::span<const PolygonName> names,
                                  std::span<const std::uint8_t> useful) noexcept {
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (useful[index] != 0 && names_.size() + additions_.size() < capacity) {
            additions_.push_back(names[index]);
        }
    }
}

void PolygonMemory::drop_known(std::uint32_t occluder,
                               std::span<std::uint64_t> polygons) const noexcept {
    const PolygonName end{occluder, static_cast<std::uint32_t>(polygons.size() * 64)};
    for (auto known = std::lower_bound(names_.begin(), names_.end(), PolygonName{occluder, 0});
         known != names_.end() && *known < end; ++known) {
        polygons[known->polygon / 64] &= ~(std::uint64_t{1} << known->polygon % 64);
    }
}

void PolygonMemory::end_frame() noexcept {
    std::sort(additions_.begin(), additions_.end());
    std::size_t old = names_.size();
    std::size_t place = old + additions_.size();
    names_.resize(place);
    lives_.resize(place);
    // Merges from the back, which needs no other memory.
    while (!additions_.empty()) {
        --place;
        if (old != 0 && additions_.back() < names_[old - 1]) {
            names_[place] = names_[--old];
            lives_[place] = lives_[old];
        } else {
            names_[place] = additions_.back();
            lives_[place] = full_life;
            additions_.pop_back();
        }
    }
}

}  // namespace sightline
