#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "check/sight.hpp"
#include "sightline/check.hpp"

namespace sightline::check {

inline void add(std::vector<Finding>& findings, Fact fact, std::string message) {
    findings.push_back({.fact = fact, .message = std::move(message)});
}

/// A part, and how much of the picture speaks against it.
struct Suspect {
    const Part* part = nullptr;
    std::uint64_t pixels = 0;
    const char* remedy = "";
};

/// Adds the largest, each as "instance 7 `charge` at about 40 pixels: remedy".
inline void add(std::vector<Finding>& findings, Fact fact, const Sight& sight,
                std::vector<Suspect> suspects, const char* charge) {
    constexpr std::size_t most = 16;
    std::ranges::sort(suspects, [](const Suspect& a, const Suspect& b) {
        return std::pair(b.pixels, a.part->instance) < std::pair(a.pixels, b.part->instance);
    });
    for (const Suspect& suspect : std::span(suspects).first(std::min(most, suspects.size()))) {
        const InstanceRecord& instance = *suspect.part->instance;
        const auto slot = static_cast<std::uint32_t>(&instance - sight.scene.instances.data());
        findings.push_back({fact,
                            {slot, instance.generation},
                            instance.id,
                            "instance " + std::to_string(instance.id) + " " + charge +
                                " at about " + std::to_string(suspect.pixels) +
                                " pixels: " + suspect.remedy});
    }
    if (suspects.size() > most) {
        findings.back().message +=
            ". The same goes for " + std::to_string(suspects.size() - most) + " more";
    }
}

}  // namespace sightline::check
