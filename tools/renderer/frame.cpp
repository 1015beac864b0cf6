#include "renderer/frame.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <stdexcept>

namespace sightline::tools {
namespace {

/// Neighbouring samples mostly share an id, so skipping repeats keeps the list short.
void note_owner(std::vector<std::uint32_t>& owners, std::uint32_t id) {
    if (id != IdPicture::background && (owners.empty() || owners.back() != id)) {
        owners.push_back(id);
    }
}

/// Of ranges that have one size. Most pictures are the same, and this finds it far sooner.
bool same_bytes(const auto& a, const auto& b) {
    return a.empty() || std::memcmp(a.data(), b.data(), std::span(a).size_bytes()) == 0;
}

Difference compare_pixels(const IdPicture& picture, const IdPicture& reference,
                          std::span<const std::uint8_t> rgba,
                          std::span<const std::uint8_t> reference_rgba) {
    if (picture.ids.size() != reference.ids.size() || rgba.size() != reference_rgba.size() ||
        picture.see_through_sums.size() != reference.see_through_sums.size()) {
        throw std::invalid_argument("pictures of different sizes or kinds cannot be compared");
    }
    Difference difference;
    const bool is_same = same_bytes(picture.ids, reference.ids) &&
                         same_bytes(rgba, reference_rgba) &&
                         same_bytes(picture.see_through_sums, reference.see_through_sums);
    const bool has_sums = !reference.see_through_sums.empty();
    const std::size_t samples = reference.ids.empty() ? 0 : reference.samples_per_pixel;
    const std::size_t pixels = samples == 0 ? rgba.size() / 4 : reference.ids.size() / samples;
    for (std::size_t pixel = 0; !is_same && pixel < pixels; ++pixel) {
        bool differs = !rgba.empty() && !std::ranges::equal(rgba.subspan(pixel * 4, 4),
                                                            reference_rgba.subspan(pixel * 4, 4));
        for (std::size_t at = pixel * samples; at < (pixel + 1) * samples; ++at) {
            if (picture.ids[at] != reference.ids[at]) {
                differs = true;
                note_owner(difference.lost, reference.ids[at]);
            }
            differs |= has_sums && picture.see_through_sums[at] != reference.see_through_sums[at];
        }
        difference.pixels += differs ? 1 : 0;
    }
    std::ranges::set_difference(reference.see_through_ids, picture.see_through_ids,
                                std::back_inserter(difference.lost));
    difference.lost = sorted_once_each(std::move(difference.lost));
    return difference;
}

}  // namespace

std::vector<std::uint32_t> set_bits(std::span<const std::uint32_t> words) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t word = 0; word < words.size(); ++word) {
        for (std::uint32_t bits = words[word]; bits != 0; bits &= bits - 1) {
            indices.push_back(word * 32 + std::countr_zero(bits));
        }
    }
    return indices;
}

std::vector<std::uint32_t> sorted_once_each(std::vector<std::uint32_t> ids) {
    if (ids.empty()) return ids;
    const std::size_t words = std::ranges::max(ids) / 32 + 1;
    if (words > 8 * ids.size()) {
        std::ranges::sort(ids);
        ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
        return ids;
    }
    std::vector<std::uint32_t> bits(words);
    for (const std::uint32_t id : ids) bits[id / 32] |= 1U << id % 32;
    return set_bits(bits);
}

void note_levels(std::span<const std::uint32_t> ids, std::span<const std::uint8_t> chosen,
                 LevelChoices& levels) {
    for (std::size_t index = 0; index < chosen.size(); ++index) {
        if (chosen[index] != 0) levels[ids[index]] = chosen[index];
    }
}

void DrawnLists::erase(std::uint32_t id) {
    for (auto* list : {&early, &late, &see_through, &combined}) std::erase(*list, id);
}

std::vector<std::uint32_t> DrawnLists::ids() const {
    std::vector<std::uint32_t> all = early;
    all.insert(all.end(), late.begin(), late.end());
    all.insert(all.end(), see_through.begin(), see_through.end());
    return sorted_once_each(std::move(all));
}

std::vector<std::uint32_t> IdPicture::visible_ids() const {
    std::vector<std::uint32_t> owners = see_through_ids;
    for (const std::uint32_t id : ids) note_owner(owners, id);
    return sorted_once_each(std::move(owners));
}

Difference compare(const IdPicture& picture, const IdPicture& reference) {
    return compare_pixels(picture, reference, {}, {});
}

Difference compare(const Frame& frame, const Frame& reference) {
    return compare_pixels(frame.picture, reference.picture, frame.rgba, reference.rgba);
}

}  // namespace sightline::tools
