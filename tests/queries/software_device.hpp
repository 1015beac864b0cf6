#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/occlusion/world.hpp"
#include "rasteriser.hpp"

namespace sightline::test {

/// Draws a World into a depth buffer of its own, and holds the traversal to the device's contract.
class SoftwareDevice final : public QueryDevice {
public:
    explicit SoftwareDevice(const World& world) : world_(world) {}

    Result<TargetPrecision> begin(const View& view) override;
    void draw(DrawStage stage, const InstanceList& list) override;
    void draw_in_query(std::uint32_t query, const InstanceList& list) override;
    void query(std::span<const ProxyQuery> queries, std::span<const ProxyBox> proxies) override;
    bool is_ready(std::uint32_t query) override;
    bool passed(std::uint32_t query) override;
    void end() override;

    /// What wins or ties a sample if all of the world is drawn in the last view. Sorted.
    [[nodiscard]] Ids truly_visible() const;

    /// Of each sample, after the last frame.
    [[nodiscard]] const std::vector<double>& nearness() const { return nearness_; }

    TargetPrecision precision{.depth_bits = 24, .subpixel_bits = 8};
    /// A result is ready after this many further calls.
    std::uint32_t latency = 0;
    /// If set, nothing is rasterised or recorded, and every query passes.
    bool blind = false;

    Ids drawn;                                ///< In the last frame, in order.
    std::vector<std::string> faults;          ///< Breaches of the contract.
    mutable std::size_t own_allocations = 0;  ///< In rasterising.

private:
    struct Query {
        bool pending = false;
        bool passed = false;
        std::uint64_t ready_at = 0;
    };

    void expect(bool holds, const char* fault);
    void record(std::uint32_t query, bool passed);
    bool draw_list(DrawStage stage, const InstanceList& list);
    template <typename Visit>
    void draw_instance(const World::Entry& entry, const Visit& visit) const;
    template <typename Visit>
    void fill(const std::array<ClipVertex, 3>& triangle, const RasterState& state,
              const Visit& visit) const;

    const World& world_;
    View view_;
    bool in_frame_ = false;
    DrawStage stage_ = DrawStage::occluders;
    std::uint64_t calls_ = 0;
    std::vector<double> nearness_;
    std::vector<Query> queries_;
};

}  // namespace sightline::test
