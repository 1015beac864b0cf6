// Bittner, Wimmer, Piringer and Purgathofer, "Coherent Hierarchical Culling: Hardware Occlusion
// Queries Made Useful", 2004.

#include "queries/traversal.hpp"

namespace sightline::queries {
namespace {

class Classic final : public Traversal {
public:
    void run(Frame& frame) override {
        to_visit_.clear();
        pending_.clear();
        std::size_t oldest = 0;
        frame.draw_listed();
        push(frame, frame.roots());
        while (!to_visit_.empty() || oldest < pending_.size()) {
            if (oldest < pending_.size()) {
                const bool ready = frame.pool.device.is_ready(pending_[oldest].query);
                if (ready || to_visit_.empty()) {
                    frame.counters.waits += ready ? 0 : 1;
                    take_result(frame, pending_[oldest++]);
                    continue;
                }
            }
            visit(frame, to_visit_.pop());
        }
    }

private:
    struct Pending {
        Place place;
        std::uint32_t query;
        bool drawn;
    };

    void visit(Frame& frame, const Place& place) {
        ++frame.counters.nodes;
        History& history = place.part->history;
        const bool was_visible = history.open && history.visited + 1 == frame.number;
        history = {.visited = frame.number};
        if (was_visible && place.part->whole) {
            draw_and_query(frame, place);
        } else if (was_visible || !query_box(frame, place, false)) {
            traverse(frame, place);
        }
    }

    void draw_and_query(Frame& frame, const Place& place) {
        const std::size_t deferred = frame.lists.deferred_count();
        frame.list(place);
        // What is drawn after the queries cannot answer for itself.
        if (frame.lists.deferred_count() != deferred) {
            frame.draw_listed();
            query_box(frame, place, true);
            return;
        }
        ++frame.counters.draw_calls;
        ++frame.counters.queries;
        frame.pool.device.draw_in_query(start_query(frame, place, true),
                                        frame.lists.take_occluders());
    }

    /// False if the box meets the near plane, and so is visible.
    bool query_box(Frame& frame, const Place& place, bool drawn) {
        proxies_.clear();
        if (!frame.append_proxies(place, BoxChoice::own, proxies_)) {
            pull_up_visibility(place);
            return false;
        }
        const ProxyQuery query{start_query(frame, place, drawn), 0, 1};
        frame.query({&query, 1}, proxies_);
        return true;
    }

    std::uint32_t start_query(Frame& frame, const Place& place, bool drawn) {
        frame.counters.rechecks += drawn ? 1 : 0;
        pending_.push_back({place, frame.pool.take(), drawn});
        return pending_.back().query;
    }

    void take_result(Frame& frame, const Pending& pending) {
        if (!frame.pool.finish(pending.query)) return;
        pull_up_visibility(pending.place);
        if (!pending.drawn) traverse(frame, pending.place);
    }

    void traverse(Frame& frame, const Place& place) {
        if (place.part->whole) {
            frame.list(place);
            frame.draw_listed();
        } else {
            push(frame, frame.children(place));
        }
    }

    void push(const Frame& frame, const Children& children) {
        for (const Place& child : children) to_visit_.push(frame.distance(child), child);
    }

    static void pull_up_visibility(Place place) noexcept {
        for (; place.tree != nullptr && !place.part->history.open; place = Frame::parent(place)) {
            place.part->history.open = true;
        }
    }

    NearestFirst<Place> to_visit_;
    std::vector<Pending> pending_;
    std::vector<ProxyBox> proxies_;
};

}  // namespace

std::unique_ptr<Traversal> make_classic_traversal() {
    return std::make_unique<Classic>();
}

}  // namespace sightline::queries
