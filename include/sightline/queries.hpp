#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "sightline/result.hpp"
#include "sightline/scene.hpp"
#include "sightline/view.hpp"

// Coherent hierarchical culling with occlusion queries, for any graphics API. OpenGL hosts use
// opengl_queries.hpp, which has the device.

namespace sightline {

enum class QueryAlgorithm : std::uint8_t {
    /// Batches its queries, covers many hidden nodes with one, and seldom checks what is visible.
    /// What it draws does not depend on how late results arrive.
    improved,
    /// Bittner and others, 2004: a query for each visible leaf and each hidden node. A baseline.
    classic,
};

struct QueryOptions {
    QueryAlgorithm algorithm = QueryAlgorithm::improved;

    /// Groups of up to this many instances are drawn or culled together. From 1 to 64.
    std::uint32_t leaf_size = 1;

    /// Off to query a single instance by its axis-aligned box in the world.
    bool oriented_boxes = true;

    /// Off to cull all that queries can, whatever it costs: no query is skipped, and all that is
    /// drawn is checked in every frame. A still view then settles on its second frame.
    bool weigh_costs = true;

    /// What a query, a wait for a result, and an instance apart from its triangles cost, each as
    /// the number of triangles that could be drawn in that time.
    std::uint32_t query_cost = 1200;
    std::uint32_t wait_cost = 23000;
    std::uint32_t instance_cost = 100;

    /// Off to draw see-through instances by ascending id.
    bool back_to_front = false;
};

/// The parts of a frame, in their order.
enum class DrawStage : std::uint8_t {
    occluders,      ///< Opaque, roughly from front to back, in any number of calls. Write depth.
    after_queries,  ///< Opaque, and flagged `never_occludes`. At most one call.
    see_through,    ///< At most one call.
};

/// Instances to draw, and for each its level of detail. 0 is the finest.
struct InstanceList {
    std::span<const std::uint32_t> ids{};
    std::span<const std::uint8_t> levels{};
};

/// The three faces of a box that are turned to the eye, in the view's own clip space. They lie
/// behind the near plane, and are already widened for rounding, margins and `depth_tolerance`.
struct ProxyBox {
    /// Six triangles, of either winding.
    static constexpr std::array<std::uint8_t, 18> indices{0, 1, 2, 0, 2, 3, 0, 3, 4,
                                                          0, 4, 5, 0, 5, 6, 0, 6, 1};
    std::array<std::array<float, 4>, 7> corners;
};

/// One query around a run of proxies.
struct ProxyQuery {
    std::uint32_t query = 0;
    std::uint32_t first_proxy = 0;
    std::uint32_t proxy_count = 0;
};

/// Of the target that a view is drawn to. The defaults are safe for any.
struct TargetPrecision {
    /// From 8 to 24, or 32 for floats. A depth range that uses half the buffer has one bit less.
    std::uint32_t depth_bits = 16;
    std::uint32_t subpixel_bits = 4;  ///< From 4 to 8.
};

/// What the traversal needs of a graphics API. The work must run in the order of the calls, and no
/// call may throw. Spans are valid during the call.
///
/// Queries have small numbers, which can index an array. A number is used again only after its
/// result was read, which may be in a later frame.
class QueryDevice {
public:
    virtual ~QueryDevice() = default;

    /// Starts a view's frame. Its `reversed_depth` is set wherever its projection shows it. An
    /// error ends the cull, with nothing drawn.
    virtual Result<TargetPrecision> begin(const View& view) = 0;

    /// The list is never empty.
    virtual void draw(DrawStage stage, const InstanceList& list) = 0;

    /// Draws occluders inside a query. Only the classic algorithm calls it.
    virtual void draw_in_query(std::uint32_t query, const InstanceList& list) = 0;

    /// Draws each query's proxies inside it: filled, from both sides, without clip planes, with
    /// depth clamped and a test that passes ties, and writing nothing.
    virtual void query(std::span<const ProxyQuery> queries, std::span<const ProxyBox> proxies) = 0;

    /// Whether `passed` would return at once. Only the classic algorithm calls it.
    virtual bool is_ready(std::uint32_t query) = 0;

    /// Waits for the query, and says whether any sample passed. If that cannot be known, true.
    virtual bool passed(std::uint32_t query) = 0;

    /// A good moment to hand the work so far to the GPU.
    virtual void flush() {}

    /// Ends the frame that `begin` started.
    virtual void end() {}
};

/// One view's frame.
struct QueryCounters {
    std::uint32_t queries = 0;        ///< Of all kinds.
    std::uint32_t multi_queries = 0;  ///< Those that covered several hidden nodes.
    std::uint32_t rechecks = 0;       ///< Those on what was drawn without waiting for them.
    std::uint32_t proxies = 0;        ///< Boxes drawn in queries.
    std::uint32_t waits = 0;          ///< Times that the traversal could only wait for a result.
    std::uint32_t draw_calls = 0;     ///< Calls to draw a list.
    std::uint32_t speculative = 0;    ///< Nodes drawn because asking would have cost more.
    std::uint32_t nodes = 0;          ///< Nodes in the frustum that were looked at.
};

/// Draws a scene through a device, and leaves out what its queries show to be hidden. Whatever is
/// visible is drawn in the same frame.
///
///     QueryCuller culler = *QueryCuller::create(scene, device);
///     // Each frame, with the depth buffer cleared:
///     scene.commit();
///     culler.draw(view);
///
/// Use it from one thread at a time.
class QueryCuller {
public:
    /// The culler keeps the scene's contents alive. The device must outlive it, and serve no other.
    static Result<QueryCuller> create(const Scene& scene, QueryDevice& device,
                                      const QueryOptions& options = {}) noexcept;

    QueryCuller(QueryCuller&&) noexcept;
    QueryCuller& operator=(QueryCuller&&) noexcept;
    ~QueryCuller();

    /// Culls and draws one view. Its history follows `index`, which is below `limits::views`.
    /// `View::levels_from` is the index of a view that was drawn before. A shadow view is culled by
    /// what its light sees, whatever its readers. The device must not edit the scene.
    Result<void> draw(const View& view, std::uint32_t index = 0) noexcept;

    /// What the view last drew, once each and in the order of drawing. Valid until it is next
    /// drawn. Empty after an error, and for a view that was never drawn.
    [[nodiscard]] InstanceList drawn(std::uint32_t index = 0) const noexcept;
    [[nodiscard]] InstanceList drawn(DrawStage stage, std::uint32_t index = 0) const noexcept;

    /// The opaque instances of `drawn`, by ascending id. For a picture that no tie in depth can
    /// change, draw only depth in the stages. Then draw colour from this list, and from
    /// `drawn(DrawStage::see_through)` after it.
    [[nodiscard]] InstanceList opaque_by_id(std::uint32_t index = 0) const noexcept;

    [[nodiscard]] QueryCounters counters(std::uint32_t index = 0) const noexcept;

private:
    class State;
    explicit QueryCuller(std::unique_ptr<State> state) noexcept;

    std::unique_ptr<State> state_;
};

}  // namespace sightline
