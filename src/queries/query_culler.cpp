#include <algorithm>
#include <utility>
#include <vector>

#include "queries/traversal.hpp"
#include "sightline/queries.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

using namespace queries;

void check_options(const QueryOptions& options) {
    if (options.algorithm != QueryAlgorithm::improved &&
        options.algorithm != QueryAlgorithm::classic) {
        throw Error(ErrorCode::invalid_argument, "algorithm must be improved or classic");
    }
    if (options.leaf_size == 0 || options.leaf_size > leaf_size) {
        throw make_error(ErrorCode::invalid_argument, "leaf_size must be from 1 to %u", leaf_size);
    }
    // Far below `unknown_cost`, however many queries a wave has.
    constexpr std::uint32_t greatest_cost = 10'000'000;
    if (std::max({options.query_cost, options.wait_cost, options.instance_cost}) > greatest_cost) {
        throw make_error(ErrorCode::invalid_argument,
                         "query_cost, wait_cost and instance_cost must be at most %u",
                         greatest_cost);
    }
}

void check_precision(const TargetPrecision& precision) {
    const std::uint32_t bits = precision.depth_bits;
    if (bits < 8 || (bits > 24 && bits != 32) || precision.subpixel_bits < 4 ||
        precision.subpixel_bits > 8) {
        throw make_error(ErrorCode::invalid_argument,
                         "the device gave %u depth bits and %u sub-pixel bits, not 8 to 24 or 32 "
                         "and 4 to 8",
                         bits, precision.subpixel_bits);
    }
}

struct ViewState {
    ViewRecord record;
    std::unique_ptr<Traversal> traversal;
    LevelRule levels;
    bool has_results = false;
};

/// From the device's `begin` to its `end`, also if the frame fails.
class DeviceFrame {
public:
    DeviceFrame(QueryDevice& device, bool& drawing, const View& view)
        : precision(value_or_throw(device.begin(view))), device_(device), drawing_(drawing) {
        drawing_ = true;
    }
    DeviceFrame(const DeviceFrame&) = delete;
    DeviceFrame& operator=(const DeviceFrame&) = delete;
    ~DeviceFrame() {
        device_.end();
        drawing_ = false;
    }

    const TargetPrecision precision;

private:
    QueryDevice& device_;
    bool& drawing_;
};

}  // namespace

class QueryCuller::State {
public:
    State(std::shared_ptr<const SceneData> scene, QueryDevice& device, const QueryOptions& options)
        : scene_(std::move(scene)), options_(options), pool_(device) {}

    void draw(const View& view, std::uint32_t index) {
        if (drawing_) throw Error(ErrorCode::out_of_order, "draw was called during a draw");
        ViewState& state = state_of(index);
        state.has_results = false;
        value_or_throw(scene_->check_committed());
        ViewSetup setup = value_or_throw(set_up_view(view));
        if (view.levels_from && *view.levels_from != index) {
            setup.levels = levels_of(*view.levels_from);
        }
        state.levels = setup.levels;

        View completed = view;
        completed.clip.reversed_depth = setup.target.reversed_depth;
        const DeviceFrame device_frame(pool_.device, drawing_, completed);
        check_precision(device_frame.precision);
        state.record.lists.clear();
        state.record.counters = {};
        Frame frame(*scene_, options_, pool_, state.record, view, setup, device_frame.precision);
        if (view.occlusion) {
            frame.list_unbounded();
            state.traversal->run(frame);
        } else {
            frame.list_frustum();
        }
        frame.finish();
        state.has_results = true;
    }

    /// Null unless its last frame was drawn.
    static const ViewRecord* find(const State* state, std::uint32_t index) noexcept {
        const bool found =
            state != nullptr && index < state->views_.size() && state->views_[index].has_results;
        return found ? &state->views_[index].record : nullptr;
    }

private:
    [[nodiscard]] LevelRule levels_of(std::uint32_t index) const {
        if (find(this, index) == nullptr) {
            throw make_error(ErrorCode::invalid_argument,
                             "levels_from is view %u, which has not been drawn", index);
        }
        return views_[index].levels;
    }

    ViewState& state_of(std::uint32_t index) {
        if (index >= limits::views) {
            throw make_error(ErrorCode::limit, "view %u is past the limit of %u views", index,
                             limits::views);
        }
        if (views_.size() <= index) views_.resize(index + 1);
        ViewState& state = views_[index];
        if (!state.traversal) {
            state.traversal = options_.algorithm == QueryAlgorithm::classic
                                  ? make_classic_traversal()
                                  : make_improved_traversal();
        }
        return state;
    }

    std::shared_ptr<const SceneData> scene_;
    QueryOptions options_;
    QueryPool pool_;
    std::vector<ViewState> views_;
    bool drawing_ = false;
};

QueryCuller::QueryCuller(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
QueryCuller::QueryCuller(QueryCuller&&) noexcept = default;
QueryCuller& QueryCuller::operator=(QueryCuller&&) noexcept = default;
QueryCuller::~QueryCuller() = default;

Result<QueryCuller> QueryCuller::create(const Scene& scene, QueryDevice& device,
                                        const QueryOptions& options) noexcept {
    return guarded([&]() -> Result<QueryCuller> {
        std::shared_ptr<const SceneData> data = share_data(scene);
        if (!data) return Error(ErrorCode::invalid_argument, "the scene was moved from");
        check_options(options);
        return QueryCuller(std::make_unique<State>(std::move(data), device, options));
    });
}

Result<void> QueryCuller::draw(const View& view, std::uint32_t index) noexcept {
    if (!state_) return Error(ErrorCode::invalid_argument, "the culler was moved from");
    return guarded([&]() -> Result<void> {
        state_->draw(view, index);
        return {};
    });
}

InstanceList QueryCuller::drawn(std::uint32_t index) const noexcept {
    const ViewRecord* record = State::find(state_.get(), index);
    return record != nullptr ? record->lists.all() : InstanceList{};
}

InstanceList QueryCuller::drawn(DrawStage stage, std::uint32_t index) const noexcept {
    const ViewRecord* record = State::find(state_.get(), index);
    return record != nullptr ? record->lists.stage(stage) : InstanceList{};
}

InstanceList QueryCuller::opaque_by_id(std::uint32_t index) const noexcept {
    const ViewRecord* record = State::find(state_.get(), index);
    return record != nullptr ? record->lists.opaque_by_id() : InstanceList{};
}

QueryCounters QueryCuller::counters(std::uint32_t index) const noexcept {
    const ViewRecord* record = State::find(state_.get(), index);
    return record != nullptr ? record->counters : QueryCounters{};
}

}  // namespace sightline
