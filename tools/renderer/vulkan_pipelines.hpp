#pragma once

#include <cstdint>
#include <map>
#include <tuple>

#include "renderer/stage.hpp"
#include "renderer/vulkan_bindings.hpp"
#include "renderer/vulkan_targets.hpp"

namespace sightline::tools {

inline constexpr std::uint32_t position_binding = 0;
inline constexpr std::uint32_t id_binding = 1;

/// What a draw tests and writes.
enum class Pass : std::uint8_t {
    depth,
    ids,              ///< And depth. A tie goes to the later draw.
    ids_over,         ///< Likewise, but leaves the depth as it is.
    lowest_tied_ids,  ///< Where the depth equals the finished depth.
    hashes,           ///< Adds to the see-through sums.
    glass,            ///< Adds to the see-through colours.
};

Attachment attachment_of(Pass pass);

/// All that tells one graphics pipeline from another.
struct DrawState {
    /// For unmirrored, one-sided triangles.
    DrawState(Pass drawn_pass, const View& view);

    [[nodiscard]] DrawState for_range(const BucketRange& range) const;
    [[nodiscard]] auto fields() const {
        return std::tie(pass, bucket, culled_faces, clockwise, reversed_depth, clamps_depth,
                        has_clip_planes, samples);
    }
    bool operator<(const DrawState& other) const { return fields() < other.fields(); }

    Pass pass;
    Bucket bucket = Bucket::one_sided;
    CulledFaces culled_faces;
    bool clockwise;
    bool reversed_depth;
    bool clamps_depth;
    bool has_clip_planes;
    std::uint32_t samples;
};

enum class Kernel : std::uint8_t { shade, shade_multisampled, spread_samples };

/// Makes each pipeline when it is first wanted. All targets must have one depth format.
class Pipelines {
public:
    explicit Pipelines(const VulkanDevice& device) : device_(&device), layout_(device) {}

    [[nodiscard]] const BindingLayout& layout() const { return layout_; }
    VkPipeline graphics(const DrawState& state, Targets& targets);
    VkPipeline compute(Kernel kernel);

private:
    const VulkanDevice* device_;
    BindingLayout layout_;
    std::map<DrawState, Owned<VkPipeline>> graphics_;
    std::map<Kernel, Owned<VkPipeline>> compute_;
};

}  // namespace sightline::tools
