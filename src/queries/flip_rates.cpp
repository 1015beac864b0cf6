#include "queries/flip_rates.hpp"

namespace sightline::queries {
namespace {

/// The share of its evidence that a frame keeps.
constexpr float memory = 0.85F;

/// Without evidence, a part is taken to last about this many times as long as it has so far.
constexpr float assumed_persistence = 4;
/// The weight of that assumption.
constexpr float assumed_flips = 0.25F;

}  // namespace

FlipRates::FlipRates() noexcept {
    update();
}

void FlipRates::observe(std::uint8_t age, std::uint32_t frames, bool flipped) noexcept {
    // On average a flip came halfway through.
    frames_[class_of(age)] += static_cast<float>(flipped ? (frames + 1) / 2 : frames);
    flips_[class_of(age)] += flipped ? 1 : 0;
}

void FlipRates::update() noexcept {
    for (std::uint32_t index = 0; index < age_classes; ++index) {
        const float assumed_life = assumed_persistence * static_cast<float>(1U << index);
        rates_[index] =
            (flips_[index] + assumed_flips) / (frames_[index] + assumed_flips * assumed_life);
        // Rounded down in the end, before they turn denormal and slow.
        flips_[index] = flips_[index] < 1e-3F ? 0 : flips_[index] * memory;
        frames_[index] = frames_[index] < 1e-3F ? 0 : frames_[index] * memory;
    }
}

}  // namespace sightline::queries
