#include "host.hpp"

#include <algorithm>
#include <ostream>

namespace sightline::tests {
namespace {

using tools::or_throw;

constexpr std::size_t pixel_count = std::size_t{host_lens.width} * host_lens.height;

VulkanHost describe(const tools::VulkanDevice& device, const HostDesc& desc) {
    VulkanHost host = device.host(desc.frames_in_flight);
    host.get_instance_proc_addr = desc.loader;
    host.features.draw_count &= desc.features.draw_count;
    host.features.multi_draw &= desc.features.multi_draw;
    host.features.first_instance &= desc.features.first_instance;
    return host;
}

void require(bool holds, const char* rule) {
    if (!holds) throw std::logic_error(std::string("the lists break a rule: ") + rule);
}

Ids sorted(Ids ids) {
    std::ranges::sort(ids);
    return ids;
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

Host::Host(const tools::VulkanDevice& device, const Scene& scene, const HostDesc& desc)
    : device_(device),
      vulkan_(describe(device, desc)),
      depth_(device, {.format = VK_FORMAT_D32_SFLOAT,
                      .extent = {host_lens.width, host_lens.height},
                      .usage = VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT |
                               VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT}),
      culler_(or_throw(VulkanCuller::create(vulkan_, scene, desc.options))) {
    while (frames_.size() < desc.frames_in_flight) {
        frames_.push_back({.recording = tools::CommandBuffer(device)});
    }
    set_depths(Depths(pixel_count, 0));
}

void Host::set_depths(const Depths& depths) {
    const tools::Buffer pixels(device_, pixel_count * sizeof(float), 0, tools::Memory::host);
    std::ranges::copy(depths, pixels.mapped<float>().begin());
    tools::run_and_wait(device_, [&](VkCommandBuffer commands) {
        constexpr VkImageLayout receiving = VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL;
        depth_.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, receiving);
        const VkBufferImageCopy region{.imageSubresource = {VK_IMAGE_ASPECT_DEPTH_BIT, 0, 0, 1},
                                       .imageExtent = {host_lens.width, host_lens.height, 1}};
        vkCmdCopyBufferToImage(commands, pixels.handle(), depth_.handle(), receiving, 1, &region);
        depth_.transition(commands, receiving, depth().layout);
    });
}

void Host::set_wall(const View& view, double distance) {
    set_depths(Depths(pixel_count, depth_at(view, distance)));
}

VkCommandBuffer Host::begin() {
    commands_ = frames_[submitted_ % frames_.size()].recording.begin();
    return commands_;
}

void Host::end(std::size_t view_count) {
    Frame& frame = frames_[submitted_++ % frames_.size()];
    const auto copy = [&](VkBuffer from, tools::Buffer& to, VkDeviceSize bytes) {
        to.reserve(device_, bytes, 0, tools::Memory::host);
        tools::copy_buffer(commands_, from, to, bytes);
        tools::buffer_barrier(commands_, to, tools::transfer_write, tools::host_read);
    };
    const VulkanBuffers lists = culler_.buffers();
    copy(lists.commands, frame.commands, lists.command_bytes);
    copy(lists.counts, frame.counts, lists.count_bytes);
    copy(lists.ids, frame.ids, lists.id_bytes);
    frame.ranges.resize(view_count);
    for (std::uint32_t view = 0; view < view_count; ++view) {
        for (std::size_t list = 0; list < frame.ranges[view].size(); ++list) {
            const auto ranges = culler_.ranges(static_cast<DrawList>(list), view);
            frame.ranges[view][list].assign(ranges.begin(), ranges.end());
        }
    }
    frame.recording.submit();
}

void Host::submit(std::span<const View> views, const VulkanTransforms& transforms) {
    or_throw(culler_.record_early(begin(), views, transforms));
    or_throw(culler_.record_late(commands_, std::vector(views.size(), depth())));
    end(views.size());
}

std::vector<Lists> Host::read(std::uint32_t age) {
    Frame& frame = frames_[(submitted_ - 1 - age) % frames_.size()];
    frame.recording.wait();
    std::vector<Lists> views;
    views.reserve(frame.ranges.size());
    for (const auto& [early, late, see_through, combined] : frame.ranges) {
        views.push_back({decode(frame, early), decode(frame, late), decode(frame, see_through),
                         decode(frame, combined)});
    }
    return views;
}

Lists Host::frame(const View& view, const VulkanTransforms& transforms) {
    submit({&view, 1}, transforms);
    return read().front();
}

Draws Host::decode(const Frame& frame, std::span<const BucketRange> ranges) const {
    const GpuFeatures& features = vulkan_.features;
    const bool counted = features.draw_count && features.multi_draw && features.first_instance;
    const auto commands = frame.commands.mapped<DrawCommand>();
    const auto ids = frame.ids.mapped<std::uint32_t>();
    Draws draws;
    for (const BucketRange& range : ranges) {
        const std::uint32_t count = frame.counts.mapped<std::uint32_t>()[range.count_index];
        require(range.first_command + range.max_commands <= commands.size(), "a range fits");
        require(counted ? count <= range.max_commands : count == range.max_commands,
                "a count is within its range, and all of it without count draws");
        for (std::uint32_t i = 0; i < count; ++i) {
            const DrawCommand& command = commands[range.first_command + i];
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
    }
    return draws;
}

}  // namespace sightline::tests
