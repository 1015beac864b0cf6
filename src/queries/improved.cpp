// After Mattausch, Bittner and Wimmer, "CHC++: Coherent Hierarchical Culling Revisited", 2008.
//
// A frame first draws what is open. It then queries what is closed in waves, each of which is read
// whole, so no decision depends on when a result arrives. Hidden parts share queries, as samples
// share a test in Dorfman's group testing: the less likely they are to show, the more of them.

#include <algorithm>
#include <array>
#include <cmath>

#include "queries/rechecks.hpp"
#include "queries/traversal.hpp"

namespace sightline::queries {
namespace {

/// What one more box in a query costs, as a share of the query's own cost.
constexpr float box_share = 1.0F / 16;

/// Parts share a query while this many of them are expected to show.
constexpr float expected_in_a_query = 0.5F;
constexpr std::uint32_t most_in_a_query = 256;

/// A shared query that passes is repeated in at least this many pieces.
constexpr std::uint32_t least_pieces = 4;

/// Below a part that was found visible, this many levels are opened without a query.
constexpr int levels_skipped = 1;
constexpr int all_levels = -1;

/// A wave takes the nearest of the parts that have no history: this many, or a share of those so
/// far. What it finds can then hide the rest, and a frame after a cut still has few waves.
constexpr std::uint32_t least_wave = 64;
constexpr std::uint32_t wave_growth_divisor = 3;

/// The first draw is handed over at this many times the cost of a wait, and each next at twice as
/// much, so that the GPU works while the traversal goes on.
constexpr float first_draw_in_waits = 8;

/// About the longest that half a leaf is drawn without a look inside.
constexpr float frames_coasting = 8;

/// The age of a part that was lately hidden, in frames.
constexpr std::uint8_t lately = 2;

/// A closed part that must be queried or drawn.
struct Candidate {
    Place place;
    std::uint32_t first_proxy;
    std::uint32_t proxy_count;
};

/// Candidates that share a query.
struct Run {
    std::uint32_t first;
    std::uint32_t count;
};

/// What a part costs in each frame while it stays open.
struct Load {
    float cost = 0;
    /// Something below is taken to be visible and has checks of its own.
    bool watched = false;
    /// All of it was drawn, and no check is due for this many frames.
    std::uint32_t quiet_frames = 0;
};

class Improved final : public Traversal {
public:
    void run(Frame& frame) override {
        start(frame);
        // Results that a wait has already covered are there to be read. Any others are left until
        // the GPU has this frame's drawing to do.
        if (waited_ || !frame.options.weigh_costs) rechecks_.collect(frame);
        for (const Place& root : frame.roots()) visit(root, 0);
        hand_over();
        rechecks_.collect(frame);

        share_queries();
        while (!runs_.empty() || !unknown_.empty()) run_wave();
        frame.draw_listed();
        rechecks_.issue(frame);
        waited_ = frame.counters.waits != 0;
    }

private:
    void start(Frame& frame) {
        frame_ = &frame;
        const float weight = frame.options.weigh_costs ? 1 : 0;
        query_cost_ = weight * static_cast<float>(frame.options.query_cost);
        wait_cost_ = weight * static_cast<float>(frame.options.wait_cost);
        box_cost_ = box_share * static_cast<float>(frame.options.query_cost);
        listed_cost_ = 0;
        next_draw_ = first_draw_in_waits * static_cast<float>(frame.options.wait_cost);
        unknown_taken_ = 0;
        proxies_.clear();
        members_.clear();
        runs_.clear();
        unknown_.clear();
        for (std::vector<Candidate>& candidates : hidden_) candidates.clear();
        rechecks_.start(frame, rates_.of(lately));
        if (!rechecks_.at_rest(frame)) rates_.update();
    }

    /// Parts without a history are opened unasked, down to `free_levels` from here.
    Load visit(const Place& place, int free_levels) {
        ++frame_->counters.nodes;
        Part& part = *place.part;
        if (part.history.visited + 1 != frame_->number) part.history = {};
        part.history.visited = frame_->number;
        const int free_below = free_levels > 0 ? free_levels - 1 : free_levels;
        if (part.history.open) return enter(place, free_below);

        const bool is_unknown = part.history.age == 0;
        if (is_unknown && part.cost <= query_cost_) return speculate(place);
        if (free_levels == all_levels || (is_unknown && free_levels > 0 && !part.whole)) {
            return open(place, false, free_below);
        }
        const auto first = static_cast<std::uint32_t>(proxies_.size());
        if (!frame_->append_proxies(place, BoxChoice::tight, proxies_)) return open(place, true, 0);
        const Candidate candidate{place, first,
                                  static_cast<std::uint32_t>(proxies_.size()) - first};
        if (is_unknown || frame_->counters.waits != 0) {
            unknown_.push(frame_->distance(place), candidate);
        } else {
            hidden_[class_of(part.history.age)].push_back(candidate);
        }
        return {box_cost_ * static_cast<float>(candidate.proxy_count), false};
    }

    Load open(const Place& place, bool confirmed, int free_levels) {
        place.part->history = {.visited = frame_->number,
                               .checked = frame_->number,
                               .open = true,
                               .confirmed = confirmed};
        return enter(place, free_levels);
    }

    Load speculate(const Place& place) {
        ++frame_->counters.speculative;
        return open(place, false, all_levels);
    }

    Load enter(const Place& place, int free_levels) {
        History& history = place.part->history;
        if (history.coasting > 0) {
            --history.coasting;
            return {list(place), true};
        }
        Load load{.quiet_frames = ~0U};
        if (place.part->whole) {
            load.cost = list(place);
            load.watched = load.cost > 2 * box_cost_ || !frame_->options.weigh_costs;
            if (load.watched) consider_recheck(place, load);
            return load;
        }
        for (const Place& child : frame_->children(place)) {
            const Load below = visit(child, free_levels);
            load = {load.cost + below.cost, load.watched || below.watched,
                    std::min(load.quiet_frames, below.quiet_frames)};
        }
        if (!load.watched) {
            consider_recheck(place, load);
            load.watched = history.confirmed;
            return load;
        }
        history = {.visited = history.visited, .checked = frame_->number, .open = true};
        if (place.tree->group.is_leaf() && place.part->parent == 0) coast(place, load.quiet_frames);
        return load;
    }

    void consider_recheck(const Place& place, Load& load) {
        load.quiet_frames =
            std::min(load.quiet_frames, rechecks_.consider(*frame_, place, load.cost - box_cost_));
    }

    /// Where all is visible, walking the tree would cost the host more than the drawing does.
    void coast(const Place& place, std::uint32_t quiet_frames) const {
        const auto frames =
            std::min(quiet_frames, static_cast<std::uint32_t>(frames_coasting * stagger(place)));
        if (frames == 0) return;
        place.part->history.coasting = static_cast<std::uint8_t>(frames);
        for (Part& part : place.tree->parts) {
            const bool is_below = &part > place.part && (part.lanes & place.part->lanes) != 0;
            if (is_below && part.history.visited == frame_->number) part.history.visited += frames;
        }
    }

    float list(const Place& place) {
        const float cost = frame_->list(place);
        listed_cost_ += cost;
        if (listed_cost_ > next_draw_) {
            next_draw_ = 2 * listed_cost_;
            hand_over();
        }
        return cost;
    }

    void hand_over() {
        frame_->draw_listed();
        frame_->pool.device.flush();
    }

    /// Makes the first wave's runs, each of neighbours that have been hidden about as long.
    void share_queries() {
        const bool at_rest = rechecks_.at_rest(*frame_);
        float expected = expected_in_a_query;
        for (auto candidates = hidden_.rbegin(); candidates != hidden_.rend(); ++candidates) {
            for (const Candidate& candidate : *candidates) {
                const float chance = at_rest ? 0 : rates_.of(candidate.place.part->history.age);
                expected += chance;
                if (runs_.empty() || expected > expected_in_a_query ||
                    runs_.back().count == most_in_a_query) {
                    runs_.push_back({static_cast<std::uint32_t>(members_.size()), 0});
                    expected = chance;
                }
                members_.push_back(candidate);
                ++runs_.back().count;
            }
        }
    }

    [[nodiscard]] std::span<const Candidate> members_of(const Run& run) const noexcept {
        return std::span(members_).subspan(run.first, run.count);
    }

    [[nodiscard]] double cost_of(const Run& run) const noexcept {
        double cost = 0;
        for (const Candidate& member : members_of(run)) cost += member.place.part->cost;
        return cost;
    }

    void take_unknown(std::size_t most) {
        for (; most > 0 && !unknown_.empty(); --most, ++unknown_taken_) {
            runs_.push_back({static_cast<std::uint32_t>(members_.size()), 1});
            members_.push_back(unknown_.pop());
        }
    }

    void run_wave() {
        take_unknown(std::max(least_wave, unknown_taken_ / wave_growth_divisor));
        wave_.swap(runs_);
        runs_.clear();
        if (unknown_.empty() && is_cheaper_drawn()) return draw_wave();

        frame_->draw_listed();
        issue_wave();
        // They give the GPU something to do while this wave is read.
        if (frame_->counters.waits == 0 && frame_->options.weigh_costs) rechecks_.issue(*frame_);
        ++frame_->counters.waits;
        for (std::size_t index = 0; index < wave_.size(); ++index) {
            take_result(wave_[index], frame_->pool.finish(queries_[index].query));
        }
    }

    [[nodiscard]] bool is_cheaper_drawn() const noexcept {
        double saving = -wait_cost_;
        for (const Run& run : wave_) saving += cost_of(run) - query_cost_;
        return frame_->options.weigh_costs && saving <= 0;
    }

    void draw_wave() {
        for (const Run& run : wave_) {
            for (const Candidate& member : members_of(run)) {
                // A recheck would only close these again, for this to open them.
                if (frame_->counters.waits == 0 && member.place.part->history.age != 0) {
                    ++frame_->counters.speculative;
                    list(member.place);
                } else {
                    speculate(member.place);
                }
            }
        }
    }

    void issue_wave() {
        queries_.clear();
        wave_proxies_.clear();
        for (const Run& run : wave_) {
            const auto first = static_cast<std::uint32_t>(wave_proxies_.size());
            for (const Candidate& member : members_of(run)) {
                const auto own =
                    std::span(proxies_).subspan(member.first_proxy, member.proxy_count);
                wave_proxies_.insert(wave_proxies_.end(), own.begin(), own.end());
            }
            queries_.push_back({frame_->pool.take(), first,
                                static_cast<std::uint32_t>(wave_proxies_.size()) - first});
            frame_->counters.multi_queries += run.count > 1 ? 1 : 0;
        }
        frame_->query(queries_, wave_proxies_);
    }

    void take_result(const Run& run, bool passed) {
        if (passed && run.count > 1) return split(run);
        const bool at_rest = rechecks_.at_rest(*frame_);
        for (const Candidate& member : members_of(run)) {
            History& history = member.place.part->history;
            if (!at_rest) rates_.observe(history.age, 1, passed);
            if (passed) {
                open(member.place, true, levels_skipped);
            } else if (!at_rest || history.age == 0) {
                history.age = older(history.age, 1);
            }
        }
    }

    /// Finds out in the next wave which of a shared query's parts showed.
    void split(const Run& run) {
        const auto root = static_cast<std::uint32_t>(std::sqrt(run.count));
        const std::uint32_t pieces =
            run.count < 2 * least_pieces - 1 ? run.count : std::max(least_pieces, root);
        if (cost_of(run) <= query_cost_ * static_cast<float>(pieces)) {
            rates_.observe(members_[run.first].place.part->history.age, run.count, true);
            for (const Candidate& member : members_of(run)) speculate(member.place);
            return;
        }
        for (std::uint32_t piece = 0; piece < pieces; ++piece) {
            const std::uint32_t first = run.count * piece / pieces;
            runs_.push_back({run.first + first, run.count * (piece + 1) / pieces - first});
        }
    }

    Frame* frame_ = nullptr;
    Rechecks rechecks_;
    FlipRates rates_;  ///< Of hidden parts.
    bool waited_ = false;

    float query_cost_ = 0;  ///< These two are 0 unless costs are weighed.
    float wait_cost_ = 0;
    float box_cost_ = 0;
    float listed_cost_ = 0;
    float next_draw_ = 0;

    std::vector<ProxyBox> proxies_;
    std::array<std::vector<Candidate>, age_classes> hidden_;
    NearestFirst<Candidate> unknown_;
    std::uint32_t unknown_taken_ = 0;
    std::vector<Candidate> members_;
    std::vector<Run> runs_;  ///< Of the next wave.
    std::vector<Run> wave_;
    std::vector<ProxyQuery> queries_;
    std::vector<ProxyBox> wave_proxies_;
};

}  // namespace

std::unique_ptr<Traversal> make_improved_traversal() {
    return std::make_unique<Improved>();
}

}  // namespace sightline::queries
