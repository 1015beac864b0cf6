#include "sightline/conformance.hpp"

#include <algorithm>
#include <set>

#include "conformance/answers.hpp"
#include "conformance/stand_ins.hpp"
#include "support/errors.hpp"

namespace sightline::conformance {
namespace {

using steps::Barrier;

constexpr GpuOptions options{.back_off = false, .see_through_back_to_front = true};

enum class Mode : std::uint8_t {
    stand_ins,
    real,
    step_by_step,  ///< With the real shaders, and each step in a plan of its own.
};

/// The kit waits for each plan, and serves an allocator itself.
PlanHost for_the_culler(PlanHost host) {
    if ((host.allocator.create == nullptr) == (host.allocator.destroy == nullptr))
        host.allocator = {};
    host.frames_in_flight = 1;
    return host;
}

/// One play of the known frames, with a culler of its own.
class Trial {
public:
    Trial(const PlanHost& host, ConformanceRunner& runner, Mode mode)
        : mode_(mode),
          flipped_y_(host.flipped_y),
          scene_(value_or_throw(Scene::create())),
          culler_(value_or_throw(PlanCuller::create(for_the_culler(host), scene_, options))),
          session_(host, runner,
                   mode == Mode::stand_ins
                       ? stand_ins_for(culler_.programs())
                       : std::vector(culler_.programs().begin(), culler_.programs().end())),
          rehearsal_(session_, culler_.programs()) {}

    std::optional<Fault> play() {
        try {
            for_each_known_frame(scene_, flipped_y_, [&](const KnownFrame& frame) { run(frame); });
            return std::nullopt;
        } catch (Fault& fault) {
            fault.message = text(place_, ": ", fault.message);
            return fault;
        }
    }

    /// The passes of the frame that failed: those that no right frame has run, or else all.
    [[nodiscard]] std::vector<std::string> suspects(bool only_idle = false) const {
        const auto is_new = [&](std::uint32_t program) { return !proven_.contains(program); };
        const bool has_new = std::ranges::any_of(in_frame_, is_new);
        std::vector<std::string> names;
        for (const std::uint32_t program : in_frame_) {
            const std::string name = session_.program(program).name;
            if ((has_new && !is_new(program)) || (only_idle && have_written_.contains(program)))
                continue;
            if (std::ranges::count(names, name) == 0) names.push_back(name);
        }
        return names;
    }

private:
    void run(const KnownFrame& frame) {
        const std::string name = text("Frame ", culler_.next_frame(), " (", frame.subject, ")");
        std::deque<std::vector<float>> texels;
        std::vector<ConformanceDepth> images;
        std::vector<DepthSource> depths;
        for (std::size_t view = 0; view < frame.views.size(); ++view) {
            const Viewport& size = frame.views[view].viewport;
            images.push_back({size.width, size.height, texels.emplace_back(frame.depths_of(view))});
            depths.push_back({.width = size.width, .height = size.height});
        }
        std::optional<PlanTransforms> transforms;
        if (!frame.matrices.empty()) {
            transforms = {.count = static_cast<std::uint32_t>(frame.matrices.size() / 16)};
        }

        place_ = name + ", early phase";
        OwnPlan early(value_or_throw(culler_.plan_early(frame.views, transforms)));
        if (mode_ != Mode::stand_ins && last_frame_) check_report(culler_.report(), *last_frame_);
        proven_.insert(in_frame_.begin(), in_frame_.end());
        in_frame_.clear();
        if (transforms) upload_transforms(early, frame.matrices);
        run(early, {});

        place_ = name + ", late phase";
        OwnPlan late(value_or_throw(culler_.plan_late(depths)));
        run(late, images);
        place_ = name;
        if (mode_ != Mode::stand_ins) check_lists(session_, culler_, frame);
        last_frame_ = frame;
        if (!frame.grid) return;

        place_ = name + ", light grid";
        OwnPlan lights(value_or_throw(culler_.plan_lights(0, *frame.grid)));
        run(lights, {});
        if (mode_ != Mode::stand_ins) check_lights(session_, culler_, frame);
    }

    void upload_transforms(OwnPlan& plan, std::span<const float> matrices) {
        const BufferId buffer =
            session_.add_buffer(plan, matrices.size(), BufferMemory::upload, true);
        plan.upload(buffer, words_of(std::as_bytes(matrices)));
        for (Step& step : plan.steps) {
            auto* dispatch = std::get_if<steps::Dispatch>(&step);
            if (dispatch != nullptr)
                std::ranges::replace(dispatch->buffers, transforms_buffer, buffer);
        }
    }

    void run(OwnPlan& plan, std::span<const ConformanceDepth> depths) {
        if (mode_ == Mode::stand_ins) return rehearsal_.run(plan, depths);
        for (const Step& step : plan.steps) {
            if (const auto* dispatch = std::get_if<steps::Dispatch>(&step))
                in_frame_.push_back(dispatch->program);
        }
        if (mode_ == Mode::step_by_step) return run_step_by_step(plan, depths);
        session_.run(plan, depths);
        check_uploads(plan);
    }

    void check_uploads(const OwnPlan& plan) {
        std::vector<BufferId> buffers(plan.uploads.size());
        std::ranges::transform(plan.uploads, buffers.begin(), &Upload::buffer);
        const std::vector<Words> found = session_.read(buffers);
        for (std::size_t i = 0; i < buffers.size(); ++i) {
            const Words sent = words_of(plan.uploads[i].bytes);
            if (std::equal(sent.begin(), sent.end(), found[i].begin())) continue;
            Fault fault{{},
                        text("upload ", i, " did not arrive in the buffer \"",
                             session_.buffer(buffers[i]).name, "\"")};
            for (const Step& step : plan.steps) {
                const auto* dispatch = std::get_if<steps::Dispatch>(&step);
                if (dispatch == nullptr || std::ranges::count(dispatch->buffers, buffers[i]) == 0)
                    continue;
                fault.pass = session_.program(dispatch->program).name;
                fault.message += ", which " + fault.pass + " reads";
                break;
            }
            throw Fault(fault);
        }
    }

    void run_step_by_step(OwnPlan& plan, std::span<const ConformanceDepth> depths) {
        const std::vector<Step> all = std::exchange(plan.steps, {Barrier::transfers});
        OwnPlan last;
        last.steps = {Barrier::before_read_back};
        last.read_backs = std::exchange(plan.read_backs, {});
        session_.run(plan);
        for (const Step& step : all) {
            if (std::holds_alternative<Barrier>(step)) continue;
            OwnPlan one;
            const auto* dispatch = std::get_if<steps::Dispatch>(&step);
            if (dispatch == nullptr) {
                one.steps = {Barrier::after_draws, step, Barrier::transfers};
                session_.run(one);
                continue;
            }
            const PlanProgram& program = session_.program(dispatch->program);
            const auto written = std::span(dispatch->buffers)
                                     .subspan(program.read_only_count, program.writable_count);
            std::vector<BufferId> watched;
            std::ranges::copy_if(written, std::back_inserter(watched), [&](BufferId id) {
                return session_.buffer(id).memory != BufferMemory::readback;
            });
            const std::vector<Words> before = session_.read(watched);
            const bool samples = dispatch->depth_view != steps::no_depth;
            one.steps = {samples ? Barrier::after_depth : Barrier::after_draws, step,
                         Barrier::before_draws};
            session_.run(one, depths);
            // A fill can rightly change nothing, and it is the one pass that has nothing to read.
            if (program.read_only_count == 0 || session_.read(watched) != before) {
                have_written_.insert(dispatch->program);
            }
        }
        session_.run(last);
    }

    Mode mode_;
    bool flipped_y_;
    Scene scene_;
    PlanCuller culler_;
    Session session_;
    Rehearsal rehearsal_;
    std::string place_;
    std::optional<KnownFrame> last_frame_;
    std::vector<std::uint32_t> in_frame_;  // Programs, like the next two.
    std::set<std::uint32_t> proven_;
    std::set<std::uint32_t> have_written_;
};

std::string joined(std::span<const std::string> names) {
    std::string all;
    for (const std::string& name : names) all += (all.empty() ? "" : ", ") + name;
    return all;
}

/// The stand-ins passed, so the fault shows only with real shaders. A second play narrows it down.
void blame(Fault& fault, std::vector<std::string> suspects, const PlanHost& host,
           ConformanceRunner& runner) {
    Trial again(host, runner, Mode::step_by_step);
    if (!again.play()) {
        fault.message +=
            ". It is right when each step has a plan of its own, so look at the order and the "
            "barriers";
    } else if (std::vector<std::string> idle = again.suspects(true); !idle.empty()) {
        // What follows a pass that wrote nothing often has nothing to do.
        suspects = {idle.front()};
        fault.message +=
            ". A pass changed none of its buffers, so look at how it is compiled and bound";
    }
    if (suspects.size() == 1) fault.pass = suspects.front();
    fault.message +=
        (suspects.size() == 1 ? ". The pass is " : ". The pass is one of ") + joined(suspects);
}

std::optional<Fault> find_fault(const PlanHost& host, ConformanceRunner& runner) {
    if (std::optional<Fault> fault = Trial(host, runner, Mode::stand_ins).play()) return fault;
    std::optional<Fault> fault;
    std::vector<std::string> suspects;
    {
        Trial real(host, runner, Mode::real);
        fault = real.play();
        suspects = real.suspects();
    }
    if (fault && fault->pass.empty()) blame(*fault, std::move(suspects), host, runner);
    return fault;
}

}  // namespace
}  // namespace sightline::conformance

sightline::Result<sightline::ConformanceReport> sightline::check_conformance(
    const PlanHost& host, ConformanceRunner& runner) noexcept {
    return guarded([&]() -> Result<ConformanceReport> {
        const std::optional<conformance::Fault> fault = conformance::find_fault(host, runner);
        if (!fault) return ConformanceReport{true, {}, "The back end conforms."};
        return ConformanceReport{false, fault->pass, fault->message + "."};
    });
}
