#pragma once

#include <map>
#include <utility>

#include "renderer/draw_state.hpp"
#include "renderer/vulkan_bindings.hpp"
#include "renderer/vulkan_targets.hpp"

namespace sightline::tools {

/// Makes each pipeline when it is first wanted.
class Pipelines {
public:
    explicit Pipelines(const VulkanDevice& device) : device_(&device), layout_(device) {}

    [[nodiscard]] const BindingLayout& layout() const { return layout_; }
    VkPipeline get(const DrawState& state, const PassFormat& format, VulkanTargets& targets);

private:
    using Key = std::pair<DrawState, PassFormat>;
    struct ByFields {
        bool operator()(const Key& a, const Key& b) const {
            return std::pair(a.first.fields(), a.second.fields()) <
                   std::pair(b.first.fields(), b.second.fields());
        }
    };

    const VulkanDevice* device_;
    BindingLayout layout_;
    std::map<Key, Owned<VkPipeline>, ByFields> pipelines_;
};

}  // namespace sightline::tools
