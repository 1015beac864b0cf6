#include "renderer/vulkan_picture.hpp"

#include <algorithm>
#include <bit>

#include "renderer/vulkan_commands.hpp"

namespace sightline::tools {
namespace {

constexpr VkImageLayout sampled = VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
constexpr VkImageLayout copied = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
constexpr VkImageLayout drawn = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
constexpr std::uint32_t group_side = 8;  // As in shaders/targets.glsl.
constexpr std::size_t texel_size = 4;
constexpr Access fragment_update{VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
                                 VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};

void copy_area(VkCommandBuffer commands, const Image& from, const Viewport& area, const Buffer& to,
               VkDeviceSize offset) {
    const VkBufferImageCopy copy{
        .bufferOffset = offset,
        .imageSubresource = {.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT, .layerCount = 1},
        .imageOffset = {static_cast<std::int32_t>(area.x), static_cast<std::int32_t>(area.y), 0},
        .imageExtent = {area.width, area.height, 1}};
    vkCmdCopyImageToBuffer(commands, from.handle(), copied, to.handle(), 1, &copy);
}

std::vector<std::uint32_t> whole_numbers(std::span<const float> values) {
    std::vector<std::uint32_t> numbers(values.size());
    std::ranges::transform(values, numbers.begin(),
                           [](float value) { return static_cast<std::uint32_t>(value); });
    return numbers;
}

std::vector<std::uint32_t> set_bits(std::span<const std::uint32_t> words) {
    std::vector<std::uint32_t> indices;
    for (std::uint32_t word = 0; word < words.size(); ++word) {
        for (std::uint32_t bits = words[word]; bits != 0; bits &= bits - 1) {
            indices.push_back(word * 32 + std::countr_zero(bits));
        }
    }
    return indices;
}

}  // namespace

std::optional<Kernel> PictureReader::kernel() const {
    if (picture_ == Picture::shaded) {
        return samples_ > 1 ? Kernel::shade_multisampled : Kernel::shade;
    }
    return samples_ > 1 ? std::optional(Kernel::spread_samples) : std::nullopt;
}

Attachment PictureReader::see_through_attachment() const {
    return picture_ == Picture::shaded ? Attachment::glass : Attachment::hashes;
}

std::size_t PictureReader::sample_count() const {
    return std::size_t{viewport_.width} * viewport_.height *
           (picture_ == Picture::shaded ? 1 : samples_);
}

void PictureReader::prepare(VkCommandBuffer commands, Picture picture, const View& view,
                            std::size_t instance_count, Targets& targets, Bindings& bindings) {
    picture_ = picture;
    viewport_ = view.viewport;
    samples_ = view.samples;
    if (picture == Picture::ids) {
        seen_bits_.reserve(*device_, (instance_count / 32 + 1) * sizeof(std::uint32_t),
                           VK_BUFFER_USAGE_STORAGE_BUFFER_BIT, Memory::device);
        bindings.set(Binding::seen_bits, seen_bits_);
        vkCmdFillBuffer(commands, seen_bits_.handle(), 0, VK_WHOLE_SIZE, 0);
        buffer_barrier(commands, seen_bits_, transfer_write, fragment_update);
    }
    if (picture == Picture::none || !kernel()) return;

    ImageDesc output{.format = VK_FORMAT_R8G8B8A8_UNORM,
                     .extent = {viewport_.width, viewport_.height},
                     .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT};
    if (picture != Picture::shaded) {
        output.format = VK_FORMAT_R32_SFLOAT;
        output.extent = {viewport_.width * samples_, viewport_.height * 2};
    }
    kernel_output_ = Image(*device_, output);
    bindings.set(Binding::output, kernel_output_, VK_IMAGE_LAYOUT_GENERAL);
    bindings.set(Binding::ids, targets.colour(Attachment::ids), sampled);
    bindings.set(Binding::see_through, targets.colour(see_through_attachment()), sampled);
    bindings.set(Binding::depths, targets.depth(), sampled);
}

void PictureReader::copy_target(VkCommandBuffer commands, const Image& image,
                                VkDeviceSize offset) const {
    image.transition(commands, drawn, copied);
    copy_area(commands, image, viewport_, host_pixels_, offset);
    image.transition(commands, copied, drawn);
}

void PictureReader::copy_through_kernel(VkCommandBuffer commands, VkPipeline pipeline,
                                        Targets& targets, const Bindings& bindings) const {
    const std::array<std::pair<const Image*, VkImageLayout>, 3> inputs{
        {{&targets.colour(Attachment::ids), drawn},
         {&targets.colour(see_through_attachment()), drawn},
         {&targets.depth(), VK_IMAGE_LAYOUT_DEPTH_STENCIL_ATTACHMENT_OPTIMAL}}};
    for (const auto& [image, layout] : inputs) image->transition(commands, layout, sampled);
    kernel_output_.transition(commands, VK_IMAGE_LAYOUT_UNDEFINED, VK_IMAGE_LAYOUT_GENERAL);

    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    bindings.bind(commands, VK_PIPELINE_BIND_POINT_COMPUTE);
    vkCmdDispatch(commands, (viewport_.width + group_side - 1) / group_side,
                  (viewport_.height + group_side - 1) / group_side, 1);

    for (const auto& [image, layout] : inputs) image->transition(commands, sampled, layout);
    kernel_output_.transition(commands, VK_IMAGE_LAYOUT_GENERAL, copied);
    const VkExtent2D extent = kernel_output_.desc().extent;
    copy_area(commands, kernel_output_, {0, 0, extent.width, extent.height}, host_pixels_, 0);
}

void PictureReader::record(VkCommandBuffer commands, Targets& targets, Pipelines& pipelines,
                           const Bindings& bindings) {
    if (picture_ == Picture::none) return;
    const VkDeviceSize layer_size = sample_count() * texel_size;
    host_pixels_.reserve(*device_, layer_size * (picture_ == Picture::shaded ? 1 : 2), 0,
                         Memory::host);
    if (const std::optional<Kernel> needed = kernel()) {
        copy_through_kernel(commands, pipelines.compute(*needed), targets, bindings);
    } else {
        copy_target(commands, targets.colour(Attachment::ids), 0);
        if (picture_ == Picture::ids) {
            copy_target(commands, targets.colour(Attachment::hashes), layer_size);
        }
    }
    if (picture_ == Picture::ids) {
        host_seen_bits_.reserve(*device_, seen_bits_.size(), 0, Memory::host);
        buffer_barrier(commands, seen_bits_, fragment_update, transfer_read);
        copy_buffer(commands, seen_bits_.handle(), host_seen_bits_, seen_bits_.size());
    }
    memory_barrier(commands, transfer_write, host_read);
}

void PictureReader::read(Frame& frame) const {
    if (picture_ == Picture::none) return;
    const std::size_t count = sample_count();
    if (picture_ == Picture::shaded) {
        const auto bytes = host_pixels_.mapped<const std::uint8_t>().first(count * texel_size);
        frame.rgba.assign(bytes.begin(), bytes.end());
        return;
    }
    const auto values = host_pixels_.mapped<const float>();
    frame.picture = {.samples_per_pixel = samples_, .ids = whole_numbers(values.first(count))};
    if (picture_ == Picture::ids) {
        frame.picture.see_through_sums = whole_numbers(values.subspan(count, count));
        frame.picture.see_through_ids =
            set_bits(host_seen_bits_.mapped<const std::uint32_t>().first(
                static_cast<std::size_t>(seen_bits_.size() / sizeof(std::uint32_t))));
    }
}

}  // namespace sightline::tools
