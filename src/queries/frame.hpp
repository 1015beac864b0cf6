#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "queries/drawn_lists.hpp"
#include "queries/group_tree.hpp"
#include "queries/proxy_maker.hpp"

namespace sightline::queries {

/// The device, and which of its query numbers are free.
class QueryPool {
public:
    explicit QueryPool(QueryDevice& host_device) noexcept : device(host_device) {}

    std::uint32_t take();

    /// Waits for the result, and frees the number.
    bool finish(std::uint32_t query);

    QueryDevice& device;

private:
    std::vector<std::uint32_t> free_;
    std::uint32_t count_ = 0;
};

/// What a view keeps from frame to frame, whatever the algorithm.
struct ViewRecord {
    Forest forest;
    DrawnLists lists;
    QueryCounters counters;
    std::uint32_t frame = 1;  ///< So that no part seems to have been visited before the first.
};

/// The children of a part that are in the frustum, the nearer one first.
struct Children {
    std::array<Place, 2> places{};
    std::uint32_t count = 0;

    [[nodiscard]] const Place* begin() const noexcept { return places.data(); }
    [[nodiscard]] const Place* end() const noexcept { return places.data() + count; }
};

enum class BoxChoice : std::uint8_t {
    own,    ///< The part's one box.
    tight,  ///< Those of its descendants, where they are smaller together.
};

/// One view's frame: the steps that both algorithms are made of.
class Frame {
public:
    Frame(const SceneData& scene, const QueryOptions& options, QueryPool& pool, ViewRecord& record,
          const View& view, const ViewSetup& setup, const TargetPrecision& precision) noexcept;

    /// The first parts of the hierarchy.
    Children roots();

    /// Of a part that is not drawn whole. Ask once a frame.
    Children children(const Place& place);

    /// No tree at the top of the hierarchy.
    static Place parent(const Place& place) noexcept;

    /// Rises with the distance from the eye to the part's box.
    [[nodiscard]] double distance(const Place& place) const noexcept;

    /// Appends the part's proxies. Appends nothing, and is false, if it must count as visible.
    bool append_proxies(const Place& place, BoxChoice choice, std::vector<ProxyBox>& proxies) const;

    void query(std::span<const ProxyQuery> queries, std::span<const ProxyBox> proxies);

    /// Lists the instances of a part of a leaf that are in view, and returns their cost.
    float list(const Place& place);
    /// Lists the instances whose bounds are not trusted, or all in the frustum.
    void list_unbounded();
    void list_frustum();

    /// Draws the occluders that were listed since the last time.
    void draw_listed();

    /// Draws all that is left. No query may follow.
    void finish();

    const SceneData& scene;
    const QueryOptions& options;
    QueryPool& pool;
    DrawnLists& lists;
    QueryCounters& counters;
    const View& view;
    const ViewSetup& setup;
    const std::uint32_t number;

private:
    Children enter(Child group, PlaneMask crossed, const Place& from);
    [[nodiscard]] Children halves(GroupTree& tree, Part& part) const noexcept;
    bool append_boxes(const GroupTree& tree, const Part& part, int splits,
                      std::vector<ProxyBox>& proxies) const;
    /// Returns by how much their levels of detail cost less than their finest.
    float list_special(std::uint32_t leaf, LaneMask lanes);
    void list_leaf(std::uint32_t leaf, PlaneMask crossed);
    void draw(DrawStage stage, const InstanceList& list);

    Forest& forest_;
    ViewFrustum frustum_;
    ProxyMaker proxy_maker_;
    glm::dvec4 depth_plane_;
};

}  // namespace sightline::queries
