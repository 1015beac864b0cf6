#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "renderer/stage.hpp"
#include "sightline/explain.hpp"

namespace sightline::cli {

/// All that there is to say of one instance in one frame.
struct InstanceStory {
    Explanation explanation;
    /// As in Covering. They are looked for only if the instance is in view.
    std::uint32_t points = 0;
    std::uint32_t uncovered = 0;
    std::vector<Cover> covers;

    /// Whether the reason and the chief cover are the same.
    [[nodiscard]] bool is_like(const InstanceStory& other) const;
};

InstanceStory explain_instance(Explainer& explainer, const tools::Stage& stage, std::uint32_t id);

/// Printable lines: the instance and the reason, then what covers it.
std::vector<std::string> describe(const InstanceStory& story, const tools::Model& model);

std::string json_object(const InstanceStory& story, const tools::Model& model);

}  // namespace sightline::cli
