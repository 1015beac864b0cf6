#include "renderer/frame_reader.hpp"

#include <algorithm>

namespace sightline::tools {
namespace {

template <typename Element>
std::span<const Element> elements(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const Element*>(bytes.data()), bytes.size() / sizeof(Element)};
}

/// One component of each of an image's first `count` texels.
template <typename Number>
std::vector<Number> component(std::span<const std::byte> image, std::size_t count,
                              std::size_t first = 0, std::size_t stride = 1) {
    const std::span<const float> values = elements<float>(image);
    std::vector<Number> numbers(count);
    for (std::size_t index = 0; index < count; ++index) {
        numbers[index] = static_cast<Number>(values[first + index * stride]);
    }
    return numbers;
}

LightCounts count_lights(std::span<const std::byte> image, std::size_t pixels) {
    LightCounts counts{.listed = component<std::uint32_t>(image, pixels, 0, 2)};
    double covered = 0;
    for (const auto [listed, reaching] : elements<std::array<float, 2>>(image).first(pixels)) {
        if (reaching < 0) continue;
        ++covered;
        counts.listed_per_pixel += listed;
        counts.reaching_per_pixel += reaching;
    }
    counts.listed_per_pixel /= std::max(covered, 1.0);
    counts.reaching_per_pixel /= std::max(covered, 1.0);
    return counts;
}

bool reads_lists(const FramePlan& plan) {
    return plan.culls_in_shaders && plan.read_back != ReadBack::times;
}

}  // namespace

void FrameReader::fetch(Backend& backend, const FramePlan& plan) {
    if (reads_lists(plan)) {
        ranges_.resize(plan.views.size());
        for (std::uint32_t view = 0; view < ranges_.size(); ++view) {
            for (std::size_t list = 0; list < ranges_[view].size(); ++list) {
                const std::span ranges = backend.ranges(static_cast<DrawList>(list), view);
                ranges_[view][list].assign(ranges.begin(), ranges.end());
            }
        }
        for (const Store store :
             {Store::culled_commands, Store::culled_counts, Store::culled_ids}) {
            backend.fetch(store);
        }
    }
    if (!plan.reads_picture()) return;

    const Viewport& area = plan.camera().viewport;
    const Viewport output{0, 0, area.width, area.height};
    if (plan.is_shaded()) backend.fetch(Target::shaded, output);
    if (plan.counts_lights) backend.fetch(Target::light_counts, output);
    if (plan.has_hashes()) backend.fetch(Store::seen_bits);
    if (plan.spreads_samples()) {
        backend.fetch(Target::samples, {0, 0, area.width * plan.camera().samples, area.height});
        return;
    }
    if (plan.reads_ids()) backend.fetch(Target::ids, area);
    if (plan.has_hashes()) backend.fetch(Target::hashes, area);
    if (plan.reads_depths()) backend.fetch(Target::depth, area);
}

void FrameReader::read_lists(Backend& backend, std::uint32_t slot, Frame& frame) const {
    const CulledDraws draws{elements<DrawCommand>(backend.fetched(slot, Store::culled_commands)),
                            elements<std::uint32_t>(backend.fetched(slot, Store::culled_counts)),
                            elements<std::uint32_t>(backend.fetched(slot, Store::culled_ids))};
    DrawnLists& lists = frame.lists;
    const auto read_list = [&](std::size_t view, DrawList list, std::vector<std::uint32_t>& ids) {
        return draws.read(ranges_[view][static_cast<std::size_t>(list)], ids, lists.levels);
    };
    lists.triangles += read_list(0, DrawList::early, lists.early);
    lists.triangles += read_list(0, DrawList::late, lists.late);
    lists.triangles += read_list(0, DrawList::see_through, lists.see_through);
    read_list(0, DrawList::combined, lists.combined);
    for (std::size_t view = 1; view < ranges_.size(); ++view) {
        std::vector<std::uint32_t> casters;
        read_list(view, DrawList::early, casters);
        frame.shadows.maps[view - 1].draws = sorted_once_each(std::move(casters)).size();
    }
}

void FrameReader::read(Backend& backend, std::uint32_t slot, const FramePlan& plan,
                       Frame& frame) const {
    if (reads_lists(plan)) read_lists(backend, slot, frame);
    if (!plan.reads_picture()) return;

    const View& camera = plan.camera();
    const std::size_t pixels = std::size_t{camera.viewport.width} * camera.viewport.height;
    const auto image = [&](Target target) { return backend.fetched(slot, target); };
    if (plan.is_shaded()) {
        const std::span bytes = elements<std::uint8_t>(image(Target::shaded)).first(4 * pixels);
        frame.rgba.assign(bytes.begin(), bytes.end());
    }
    if (plan.counts_lights) frame.lights = count_lights(image(Target::light_counts), pixels);
    if (!plan.reads_ids()) return;

    const auto of_each_sample = [&]<typename Number>(Target target, std::size_t place,
                                                     std::vector<Number>& numbers) {
        numbers = plan.spreads_samples()
                      ? component<Number>(image(Target::samples), pixels * camera.samples, place,
                                          plan.reads_depths() ? 4 : 2)
                      : component<Number>(image(target), pixels);
    };
    frame.picture.samples_per_pixel = camera.samples;
    of_each_sample(Target::ids, 0, frame.picture.ids);
    if (plan.has_hashes()) {
        of_each_sample(Target::hashes, 1, frame.picture.see_through_sums);
        frame.picture.see_through_ids =
            set_bits(elements<std::uint32_t>(backend.fetched(slot, Store::seen_bits))
                         .first(plan.seen_words));
    }
    if (plan.reads_depths()) of_each_sample(Target::depth, 2, frame.depths);
}

}  // namespace sightline::tools
