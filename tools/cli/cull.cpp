#include <fmt/core.h>

#include "cli/console.hpp"
#include "cli/device_run.hpp"
#include "cli/explanation.hpp"
#include "cli/totals.hpp"
#include "cli/workload.hpp"
#include "renderer/host_culler.hpp"

namespace sightline::cli {
namespace {

using tools::Frame;

/// Follows the instances of `--explain` along the path.
class Inquiry {
public:
    explicit Inquiry(Workload& workload)
        : workload_(workload),
          explainer_(tools::or_throw(Explainer::create(workload.stage().scene()))) {}

    void ask(std::size_t frame, std::span<const std::uint32_t> visible) {
        const Options& options = workload_.options();
        if (options.explained_ids.empty()) return;
        // With all layers, so that what the sections leave nothing of is not just called masked.
        View view = workload_.view(frame);
        view.layers = ~0U;
        view.occlusion = options.method() != tools::Method::frustum;
        tools::or_throw(explainer_.set_view(view, {.ids = visible}));
        earlier_ = std::exchange(stories_, {});
        for (const std::uint32_t id : options.explained_ids) {
            stories_.push_back(explain_instance(explainer_, workload_.stage(), id));
        }
    }

    /// To follow the other members of a frame's object.
    [[nodiscard]] std::string json_member() const {
        std::string text;
        for (const InstanceStory& story : stories_) {
            text += text.empty() ? R"(,"explain":[)" : ",";
            text += json_object(story, workload_.stage().model());
        }
        return text.empty() ? text : text + ']';
    }

    void print_news() const {
        for (std::size_t index = 0; index < stories_.size(); ++index) {
            if (!earlier_.empty() && earlier_[index].is_like(stories_[index])) continue;
            std::size_t indent = 8;
            for (const std::string& line : describe(stories_[index], workload_.stage().model())) {
                print_result(std::string(std::exchange(indent, 10), ' ') + line);
            }
        }
    }

private:
    Workload& workload_;
    Explainer explainer_;
    std::vector<InstanceStory> stories_;
    std::vector<InstanceStory> earlier_;
};

ExitStatus cull_path(Workload& workload, const std::function<Frame(const View&)>& cull) {
    const bool json = workload.options().json;
    if (!json) print_result("Frame   Instances      Triangles   Cull ms");
    Totals totals;
    Inquiry inquiry(workload);
    for (std::size_t index = 0; index < workload.frame_count(); ++index) {
        show_progress("Culling", index, workload.frame_count());
        workload.move_to(index);
        const Frame frame = cull(workload.view(index));
        const std::vector<std::uint32_t> visible = frame.lists.ids();
        totals.add(visible.size(), frame.lists.triangles);
        inquiry.ask(index, visible);
        if (json) {
            print_result(
                fmt::format(R"({{"frame":{},"visible":{},"triangles":{},"cull_ms":{:.6f}{}}})",
                            index, json_array(visible), frame.lists.triangles,
                            frame.times.cull_ms(), inquiry.json_member()));
        } else {
            print_result(fmt::format("{:5} {:>11} {:>14} {:9.3f}", index, grouped(visible.size()),
                                     grouped(frame.lists.triangles), frame.times.cull_ms()));
            inquiry.print_news();
        }
    }
    if (!json) print_result(totals.describe_savings(workload.stage().model()));
    return ExitStatus::done;
}

}  // namespace

ExitStatus run_cull(const Options& options) {
    Workload workload(options);
    tools::RendererOptions settings = renderer_options(workload);
    settings.colour_in_both_phases = true;
    settings.gpu.back_off = false;
    settings.cpu.back_off = false;
    settings.queries.weigh_costs = false;
    if (!api_of(settings.method)) {
        if (settings.states_facts) {
            settings.cpu.depth_bits = bits_of(settings.depth_format);
            settings.cpu.subpixel_bits = 8;  // There is no device to ask, so as desktop GPUs have.
        }
        tools::HostCuller culler(workload.stage(), settings.method, settings.cpu);
        return cull_path(workload, [&](const View& view) {
            const double edit_ms = workload.stage().commit();
            Frame frame = culler.cull(
                settings.states_facts ? view : with_facts_unstated(view, settings.method));
            if (settings.method != tools::Method::none) frame.times.cull_host_ms += edit_ms;
            return frame;
        });
    }
    return run_on_device(options, [&](const tools::Device& device) {
        tools::Renderer renderer(device, workload.stage(), settings);
        return cull_path(workload, [&](const View& view) {
            return renderer.draw(view, tools::Picture::none, tools::ReadBack::lists);
        });
    });
}

}  // namespace sightline::cli
