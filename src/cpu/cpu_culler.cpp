#include <algorithm>
#include <vector>

#include "cpu/questions.hpp"
#include "cpu/view_culler.hpp"
#include "frustum/light_volumes.hpp"
#include "policy/costs.hpp"
#include "sightline/cpu.hpp"
#include "support/errors.hpp"

namespace sightline {
namespace {

void check_options(const CpuOptions& options) {
    const auto require = [](bool holds, const char* message) {
        if (!holds) throw Error(ErrorCode::invalid_argument, message);
    };
    require(options.order <= ResultOrder::by_id, "order is not a ResultOrder");
    require(options.occluder_share >= 0 && options.occluder_share <= 1,
            "occluder_share must be from 0 to 1");
    const std::uint32_t bits = options.depth_bits;
    require(bits == 0 || bits == 16 || bits == 24 || bits == 32,
            "depth_bits must be 16, 24 or 32, or 0 if unknown");
    require(
        options.subpixel_bits == 0 || (options.subpixel_bits >= 4 && options.subpixel_bits <= 8),
        "subpixel_bits must be from 4 to 8, or 0 if unknown");
    check_costs(options.costs);
    const std::uint32_t threads =
        options.jobs.run != nullptr ? options.jobs.threads : options.threads;
    require(threads != 0, "threads must be 1 or more");
    if (threads > limits::threads) {
        throw make_error(ErrorCode::limit, "%u threads are past the limit of %u", threads,
                         limits::threads);
    }
}

Error moved_from() {
    return {ErrorCode::invalid_argument, "the culler was moved from"};
}

}  // namespace

class CpuCuller::State {
public:
    State(std::shared_ptr<const SceneData> scene, const CpuOptions& options)
        : shared_(std::move(scene), options) {
        if (options.automatic_occluders && shared_.scene->check_committed())
            shared_.prepare_occlusion();
    }

    void cull(std::span<const View> views) {
        view_count_ = 0;
        if (views.size() > limits::views) {
            throw make_error(ErrorCode::limit, "%zu views are past the limit of %u", views.size(),
                             limits::views);
        }
        const SceneData& scene = committed_scene();
        if (views_.size() < views.size()) views_.resize(views.size());
        for (std::size_t index = 0; index < views.size(); ++index) {
            const Result<ViewSetup> setup = set_up_view(views, index);
            if (!setup) throw Error(setup.error());
            views_[index].aim(views[index], *setup, shared_.options);
        }

        // Also while all views are backed off, so that their next test has little to catch up on.
        if (std::ranges::any_of(views, &View::occlusion)) shared_.prepare_occlusion();

        plain_views_.clear();
        plain_frusta_.clear();
        plain_lists_.clear();
        plain_views_.reserve(views.size());
        plain_frusta_.reserve(views.size());
        plain_lists_.reserve(views.size());
        const std::span<ViewCuller> cullers = std::span(views_).first(views.size());
        for (ViewCuller& view : cullers) {
            if (view.is_plain(shared_)) {
                plain_views_.push_back(&view);
                plain_frusta_.push_back(view.frustum());
                plain_lists_.push_back(view.start_plain(scene));
            } else if (!view.tests_readers()) {
                view.cull(shared_, cullers);
            }
        }
        cull_plain_views();
        for (ViewCuller& view : cullers) {
            if (view.tests_readers()) view.cull(shared_, cullers);
        }
        view_count_ = views.size();
    }

    template <typename Volume>
    Result<std::span<const std::uint32_t>> cull(const Volume& volume, std::uint32_t layers) {
        const SceneData& scene = committed_scene();
        IdList list = volume_ids_.start(scene);
        if (const Result<void> done = cull_volume(scene, volume, layers, list); !done) {
            return done.error();
        }
        put_in_order(scene, list, shared_.options.order);
        return volume_ids_.first(list.count);
    }

    void set_occluders(std::span<const Occluder> occluders) {
        shared_.library.set_host_occluders(*shared_.scene, occluders);
    }

    /// Null if the last cull did not have it.
    [[nodiscard]] static const ViewCuller* find(const State* state, std::uint32_t view) noexcept {
        return state != nullptr && view < state->view_count_ ? &state->views_[view] : nullptr;
    }

    /// Checks that the view exists and that the output has the right size, then answers.
    template <typename Needed, typename Answer>
    static Result<void> ask(const State* state, std::uint32_t index, std::size_t room,
                            Needed needed, Answer answer) noexcept {
        const ViewCuller* view = find(state, index);
        if (view == nullptr) {
            return make_error(ErrorCode::out_of_order, "the last cull had no view %u", index);
        }
        if (room != needed(*view)) {
            return make_error(ErrorCode::invalid_argument, "the output holds %zu values, not %zu",
                              room, needed(*view));
        }
        answer(*view);
        return {};
    }

    template <typename Shape>
    static Result<void> test(const State* state, std::span<const Shape> shapes,
                             std::span<std::uint8_t> answers, std::uint32_t index) noexcept {
        return ask(
            state, index, answers.size(), [&](const ViewCuller&) { return shapes.size(); },
            [&](const ViewCuller& view) { test_shapes(view, shapes, answers); });
    }

private:
    [[nodiscard]] const SceneData& committed_scene() const {
        if (const Result<void> committed = shared_.scene->check_committed(); !committed) {
            throw Error(committed.error());
        }
        return *shared_.scene;
    }

    /// Each thread takes a share of the views through the hierarchy in one traversal.
    void cull_plain_views() {
        const std::size_t count = plain_views_.size();
        if (count == 0) return;
        const std::size_t share = (count - 1) / shared_.workers.threads() + 1;
        shared_.workers.for_each_run(count, share, [&](std::size_t first, std::size_t end) {
            cull_frusta(*shared_.scene, std::span(plain_frusta_).subspan(first, end - first),
                        std::span(plain_lists_).subspan(first, end - first));
            for (std::size_t index = first; index < end; ++index) {
                plain_views_[index]->finish_plain(shared_, plain_lists_[index]);
            }
        });
    }

    SharedCullState shared_;
    std::vector<ViewCuller> views_;
    std::size_t view_count_ = 0;
    std::vector<ViewCuller*> plain_views_;
    std::vector<ViewFrustum> plain_frusta_;
    std::vector<IdList> plain_lists_;
    IdBuffer volume_ids_;
};

CpuCuller::CpuCuller(std::unique_ptr<State> state) noexcept : state_(std::move(state)) {}
CpuCuller::CpuCuller(CpuCuller&&) noexcept = default;
CpuCuller& CpuCuller::operator=(CpuCuller&&) noexcept = default;
CpuCuller::~CpuCuller() = default;

Result<CpuCuller> CpuCuller::create(const Scene& scene, const CpuOptions& options) noexcept {
    return guarded([&]() -> Result<CpuCuller> {
        std::shared_ptr<const SceneData> data = share_data(scene);
        if (!data) return Error(ErrorCode::invalid_argument, "the scene was moved from");
        check_options(options);
        return CpuCuller(std::make_unique<State>(std::move(data), options));
    });
}

Result<std::span<const std::uint32_t>> CpuCuller::cull(const View& view) noexcept {
    if (const Result<void> done = cull({&view, 1}); !done) return done.error();
    return visible();
}

Result<void> CpuCuller::cull(std::span<const View> views) noexcept {
    if (!state_) return moved_from();
    return guarded([&]() -> Result<void> {
        state_->cull(views);
        return {};
    });
}

Result<std::span<const std::uint32_t>> CpuCuller::cull(const SphereVolume& sphere,
                                                       std::uint32_t layers) noexcept {
    if (!state_) return moved_from();
    return guarded([&] { return state_->cull(sphere, layers); });
}

Result<std::span<const std::uint32_t>> CpuCuller::cull(const ConeVolume& cone,
                                                       std::uint32_t layers) noexcept {
    if (!state_) return moved_from();
    return guarded([&] { return state_->cull(cone, layers); });
}

std::span<const std::uint32_t> CpuCuller::visible(std::uint32_t view) const noexcept {
    const ViewCuller* found = State::find(state_.get(), view);
    return found != nullptr ? found->results().ids() : std::span<const std::uint32_t>();
}

std::span<const std::uint8_t> CpuCuller::levels(std::uint32_t view) const noexcept {
    const ViewCuller* found = State::find(state_.get(), view);
    return found != nullptr ? found->results().levels() : std::span<const std::uint8_t>();
}

CpuCounters CpuCuller::counters(std::uint32_t view) const noexcept {
    const ViewCuller* found = State::find(state_.get(), view);
    return found != nullptr ? found->counters() : CpuCounters{};
}

Result<void> CpuCuller::set_occluders(std::span<const Occluder> occluders) noexcept {
    if (!state_) return moved_from();
    return guarded([&]() -> Result<void> {
        state_->set_occluders(occluders);
        return {};
    });
}

Result<void> CpuCuller::test(std::span<const Box> boxes, std::span<std::uint8_t> answers,
                             std::uint32_t view) const noexcept {
    return State::test(state_.get(), boxes, answers, view);
}

Result<void> CpuCuller::test(std::span<const Sphere> spheres, std::span<std::uint8_t> answers,
                             std::uint32_t view) const noexcept {
    return State::test(state_.get(), spheres, answers, view);
}

Result<void> CpuCuller::read_depth(std::span<float> depths, std::uint32_t view) const noexcept {
    const auto pixels = [](const ViewCuller& found) {
        return static_cast<std::size_t>(found.screen().width) * found.screen().height;
    };
    return State::ask(state_.get(), view, depths.size(), pixels,
                      [&](const ViewCuller& found) { copy_depth(found, depths); });
}

}  // namespace sightline
