#include "host.hpp"

#include <algorithm>
#include <ostream>

namespace sightline::tests {
namespace {

using tools::or_throw;

constexpr std::size_t pixel_count = std::size_t{host_lens.width} * host_lens.height;

void require(bool holds, const char* rule) {
    if (!holds) throw std::logic_error(std::string("the lists break a rule: ") + rule);
}

Ids sorted(Ids ids) {
    std::ranges::sort(ids);
    return ids;
}

std::unique_ptr<Driver> make_driver(const tools::Device& device, const HostDesc& desc) {
#ifdef SIGHTLINE_TEST_SDL
    if (auto driver = make_sdl_driver(device, desc)) return driver;
#endif
    return device.api() == tools::Api::vulkan ? make_vulkan_driver(device, desc)
                                              : make_opengl_driver(device, desc);
}

DrawCommand command_of(const RawLists& raw, const BucketRange& range, std::size_t index) {
    if (raw.packed_commands.empty()) return raw.commands[range.first_command + index];
    const auto words = raw.packed_commands.subspan(std::size_t{range.first_command} * 8);
    const auto head = words.subspan(index * (range.indexed ? 5 : 4));
    const auto tail = words.subspan(std::size_t{range.max_commands} * 5 + index * 3);
    return {head[0], head[1], head[2], {head[3], range.indexed ? head[4] : 0},
            tail[0], tail[1], tail[2]};
}

}  // namespace

float depth_at(const View& view, double distance) {
    const Matrix4& m = view.projection;
    return static_cast<float>((m[14] - m[10] * distance) / (m[15] - m[11] * distance));
}

std::ostream& operator<<(std::ostream& out, const Draw& draw) {
    out << "bucket " << draw.bucket << (draw.mirrored ? " mirrored" : "")
        << (draw.indexed ? "" : " unindexed") << " mesh " << draw.mesh << " part " << draw.part
        << " range " << draw.first << '+' << draw.count << '@' << draw.vertex_offset << " ids";
    for (const std::uint32_t id : draw.ids) out << ' ' << id;
    return out;
}

Ids ids_of(const Draws& draws) {
    Ids ids;
    for (const Draw& draw : draws) ids.insert(ids.end(), draw.ids.begin(), draw.ids.end());
    return ids;
}

Ids Lists::drawn() const {
    Draws all = early;
    all.insert(all.end(), late.begin(), late.end());
    all.insert(all.end(), see_through.begin(), see_through.end());
    return sorted(ids_of(all));
}

Ids Lists::visible() const {
    return sorted(ids_of(combined));
}

Host::Host(const tools::Device& device, const Scene& scene, const HostDesc& desc)
    : driver_(make_driver(device, desc)), frames_(desc.frames_in_flight) {
    or_throw(driver_->create(scene, desc.options));
    set_depths(Depths(pixel_count, 0));
}

void Host::set_depths(const Depths& depths) {
    driver_->set_depths(depths);
}

void Host::set_wall(const View& view, double distance) {
    set_depths(Depths(pixel_count, depth_at(view, distance)));
}

void Host::begin() {
    driver_->begin(submitted_ % frames_.size());
}

void Host::end(std::size_t view_count) {
    const std::size_t slot = submitted_++ % frames_.size();
    Ranges& frame = frames_[slot];
    frame.resize(view_count);
    for (std::uint32_t view = 0; view < view_count; ++view) {
        for (std::size_t list = 0; list < frame[view].size(); ++list) {
            const auto ranges = driver_->ranges(static_cast<DrawList>(list), view);
            frame[view][list].assign(ranges.begin(), ranges.end());
        }
    }
    driver_->end(slot);
}

void Host::submit(std::span<const View> views, const TransformLayout* layout) {
    begin();
    or_throw(early(views, layout));
    or_throw(late(views.size()));
    end(views.size());
}

std::vector<Lists> Host::read(std::uint32_t age) {
    const std::size_t slot = (submitted_ - 1 - age) % frames_.size();
    const RawLists raw = driver_->read(slot);
    std::vector<Lists> views;
    views.reserve(frames_[slot].size());
    for (const auto& [early, late, see_through, combined] : frames_[slot]) {
        views.push_back({decode(raw, early), decode(raw, late), decode(raw, see_through),
                         decode(raw, combined)});
    }
    return views;
}

Ids Host::instance_words(DrawList list, std::uint32_t slots) {
    const std::size_t slot = (submitted_ - 1) % frames_.size();
    const BucketRange& range = frames_[slot][0][static_cast<std::size_t>(list)].at(0);
    const auto words = driver_->read(slot).counts.subspan(range.first_instance_word, slots);
    return {words.begin(), words.end()};
}

Lists Host::frame(const View& view, const TransformLayout* layout) {
    submit({&view, 1}, layout);
    return read().front();
}

Draws Host::decode(const RawLists& raw, std::span<const BucketRange> ranges) const {
    const GpuFeatures features = driver_->features();
    const bool counted = features.draw_count && features.multi_draw && features.first_instance;
    const auto& [commands, counts, ids, packed] = raw;
    const std::size_t room = commands.size() + packed.size_bytes() / sizeof(DrawCommand);
    Draws draws;
    for (const BucketRange& range : ranges) {
        const std::uint32_t count = counts[range.count_index];
        require(range.first_command + range.max_commands <= room, "a range fits");
        require(counted ? count <= range.max_commands : count == range.max_commands,
                "a count is within its range, and all of it without count draws");
        const std::size_t draws_before = draws.size();
        for (std::uint32_t i = 0; i < count; ++i) {
            const DrawCommand command = command_of(raw, range, i);
            require(!counted || command.instance_count != 0, "count draws skip culled commands");
            if (command.instance_count == 0) continue;
            const std::uint32_t first_instance = command.offsets[range.indexed ? 1 : 0];
            require(features.first_instance
                        ? first_instance == command.first_id
                        : first_instance == 0 && command.first_id == range.first_id + i,
                    "the vertex shader finds the command's ids");
            require(command.first_id + std::size_t{command.instance_count} <= ids.size(),
                    "ids fit");
            const auto own = ids.subspan(command.first_id, command.instance_count);
            draws.push_back({range.bucket, range.mirrored, range.indexed, command.mesh,
                             command.part, command.first, command.count,
                             range.indexed ? static_cast<std::int32_t>(command.offsets[0]) : 0,
                             Ids(own.begin(), own.end())});
        }
        require((counts[range.condition_index] != 0) == (draws.size() != draws_before),
                "a range's condition says whether it draws");
    }
    return draws;
}

}  // namespace sightline::tests
