#include <fmt/core.h>

#include <algorithm>

#include "cli/text.hpp"
#include "viewer/panels.hpp"
#include "viewer/widgets.hpp"

namespace sightline::viewer {
namespace {

using cli::grouped;

constexpr Colour cull_colour{255, 170, 60, 255};
constexpr Colour frame_colour{100, 175, 255, 255};

void show_row(const char* label, const std::string& value) {
    show_dim_text(label);
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x - ImGui::CalcTextSize(value.c_str()).x);
    show_text(value);
}

std::string share_of(std::uint64_t part, std::uint64_t whole) {
    const double percent =
        whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole);
    return fmt::format("{} of {}, {:.1f}%", grouped(part), grouped(whole), percent);
}

void show_method_counters(const tools::Counters& counters) {
    if (const auto& gpu = counters.gpu) {
        show_row("Early, late", grouped(gpu->drawn_early) + ", " + grouped(gpu->drawn_late));
        show_row("Tested", grouped(gpu->instances_tested));
        show_row("Out of view", grouped(gpu->culled_by_frustum));
        show_row("Occluded with a group", grouped(gpu->culled_with_group));
        show_row("Occluded alone", grouped(gpu->culled_by_rectangle + gpu->culled_by_faces));
        if (gpu->backed_off) show_row("Occlusion", "suspended");
    }
    if (const auto& queries = counters.queries) {
        show_row("Nodes looked at", grouped(queries->nodes));
        show_row("Queries", grouped(queries->queries));
        show_row("Waits for a result", grouped(queries->waits));
        show_row("Draw calls", grouped(queries->draw_calls));
    }
    if (const auto& cpu = counters.cpu) {
        show_row("Boxes tested", grouped(cpu->boxes_tested));
        show_row("Occluders", grouped(cpu->occluders));
        show_row("Polygons", grouped(cpu->polygons));
        if (cpu->backed_off) show_row("Occlusion", "suspended");
    }
}

/// The top of the plot. A renderer's first frame compiles shaders, and would flatten the rest.
float plot_height_ms(const std::deque<TimeSample>& samples) {
    std::vector<float> times;
    times.reserve(samples.size());
    for (const TimeSample& sample : samples)
        times.push_back(std::max(sample.cull_ms, sample.frame_ms));
    const auto high = times.begin() + (std::ssize(times) - 1) * 9 / 10;
    std::ranges::nth_element(times, high);
    return std::max(1.3F * *high, 1e-3F);
}

void plot_times(const std::deque<TimeSample>& samples) {
    show_swatch(cull_colour);
    show_text(fmt::format("Cull {:.2f} ms", samples.back().cull_ms));
    show_tooltip(
        "The library's time on the host and on the GPU. The CPU culler repeats its last result, at "
        "almost no cost, while nothing changes.");
    ImGui::SameLine(ems(10.5F));
    show_swatch(frame_colour);
    show_text(fmt::format("Frame {:.2f} ms", samples.back().frame_ms));
    show_tooltip("Culling and drawing, without reading the picture back for the window.");

    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, ems(4.5F)};
    const ImVec2 far_corner{corner.x + size.x, corner.y + size.y};
    ImGui::Dummy(size);
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(corner, far_corner, ImGui::GetColorU32(ImGuiCol_FrameBg), 3);
    list.PushClipRect(corner, far_corner, true);
    const float top_ms = plot_height_ms(samples);
    const float step = size.x / static_cast<float>(std::max<std::size_t>(samples.size() - 1, 30));
    const auto at = [&](std::size_t index, float milliseconds) {
        return ImVec2(corner.x + step * static_cast<float>(index),
                      far_corner.y - 2 - size.y * std::min(milliseconds / top_ms, 2.0F));
    };
    const ImU32 dim = ImGui::GetColorU32(ImGuiCol_TextDisabled);
    for (std::size_t index = 1; index < samples.size(); ++index) {
        const TimeSample& from = samples[index - 1];
        const TimeSample& to = samples[index];
        if (from.method != to.method) {
            const float x = at(index, 0).x;
            list.AddLine({x, corner.y}, {x, far_corner.y}, dim);
            const std::string name(cli::name_of(to.method));
            const auto next =
                std::find_if(samples.begin() + static_cast<std::ptrdiff_t>(index), samples.end(),
                             [&](const TimeSample& later) { return later.method != to.method; });
            const float room = at(next - samples.begin(), 0).x - x;
            if (next == samples.end() || room > ImGui::CalcTextSize(name.c_str()).x + 3) {
                list.AddText({x + 3, corner.y + ems(1)}, dim, name.c_str());
            }
            continue;
        }
        list.AddLine(at(index - 1, from.frame_ms), at(index, to.frame_ms), packed(frame_colour));
        list.AddLine(at(index - 1, from.cull_ms), at(index, to.cull_ms), packed(cull_colour));
    }
    list.AddText({corner.x + 3, corner.y}, dim,
                 fmt::format("{:.{}f} ms", top_ms, top_ms < 10 ? 2 : 0).c_str());
    list.PopClipRect();
}

}  // namespace

void draw_statistics(const Session& session) {
    const Snapshot& shown = *session.shown();
    const Culling& culling = shown.request.culling;
    const CulledFrame& culled = *shown.culled;
    const tools::Frame& frame = culled.frame;
    show_row("Drawn", share_of(culled.ids.size(), culling.setup.scene->model().instances.size()));
    show_row("Triangles", grouped(frame.lists.triangles));
    show_method_counters(frame.counters);
    if (culling.lighting.lights) {
        show_row("Lights listed per pixel", fmt::format("{:.2f}", frame.lights.listed_per_pixel));
        show_row("Lights reaching it", fmt::format("{:.2f}", frame.lights.reaching_per_pixel));
    }
    if (culling.lighting.shadows) {
        show_row("Casters", fmt::format("{} in {} maps", grouped(frame.shadows.draws),
                                        frame.shadows.maps.size()));
    }
    if (culled.culler_bytes > 0) {
        show_row("Culler's GPU memory",
                 fmt::format("{:.1f} MiB", static_cast<double>(culled.culler_bytes) / (1 << 20)));
    }
    plot_times(session.times());
    show_dim_text(culled.device);
}

}  // namespace sightline::viewer
