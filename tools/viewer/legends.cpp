#include <fmt/core.h>

#include <algorithm>

#include "cli/text.hpp"
#include "viewer/actions.hpp"
#include "viewer/false_colour.hpp"
#include "viewer/overlay_lines.hpp"
#include "viewer/panels.hpp"
#include "viewer/widgets.hpp"

namespace sightline::viewer {
namespace {

using cli::grouped;

constexpr float panel_ems = 23;

/// A name from a file may be of any length.
void show_wrapped(std::string_view text, float width = 0) {
    constexpr std::size_t longest = 600;
    ImGui::PushTextWrapPos(width);
    show_text(text.size() > longest ? std::string(text.substr(0, longest)) + "..." : text);
    ImGui::PopTextWrapPos();
}

void draw_selection(Session& session, const Selection& selection) {
    const Edits& edits = session.wanted.culling.edits;
    if (ImGui::Button(edits.hidden.contains(selection.id) ? "Show (H)" : "Hide (H)")) {
        toggle_hidden(session);
    }
    ImGui::SameLine();
    if (ImGui::Button(edits.isolated == selection.id ? "Rejoin (I)" : "Isolate (I)")) {
        toggle_isolated(session);
    }
    ImGui::SameLine();
    if (ImGui::Button("Go to (G)")) frame_selection(session);
    if (ImGui::Button(edits.see_through.contains(selection.id) ? "Opaque (T)"
                                                               : "See through (T)")) {
        toggle_see_through(session);
    }
    ImGui::SameLine();
    if (ImGui::Button("Copy")) {
        std::string all;
        for (const std::string& line : selection.text) all += line + "\n";
        ImGui::SetClipboardText(all.c_str());
    }
    ImGui::SameLine();
    if (ImGui::Button("Close")) session.wanted.selected.reset();
    show_swatch(selection_colour);
    for (const std::string& line : selection.text) show_wrapped(line);
}

void draw_edits(Edits& edits) {
    if (ImGui::Button("Restore all (U)")) edits = {};
    if (!edits.hidden.empty()) show_dim_text(grouped(edits.hidden.size()) + " hidden");
    if (!edits.see_through.empty())
        show_dim_text(grouped(edits.see_through.size()) + " see-through");
    if (edits.isolated) show_dim_text(fmt::format("Instance {} is isolated", *edits.isolated));
}

void draw_reasons(LineChoices& choices, const Lines& lines) {
    const ReasonColours colours = default_reason_colours();
    for (std::size_t index = 0; index < reason_count; ++index) {
        const bool muted = choices.muted_reasons[index];
        if (lines.boxes_by_reason[index] == 0 && !muted) continue;
        const auto reason = static_cast<Reason>(index);
        std::string name = name_of(reason);
        std::ranges::replace(name, '_', ' ');
        show_swatch(muted ? Colour{60, 60, 66} : colours[index]);
        if (ImGui::Selectable(name.c_str())) choices.muted_reasons.flip(index);
        show_tooltip(std::string(describe(reason)) + "\nClick to turn these boxes on or off.");
        ImGui::SameLine(ems(12));
        show_dim_text(muted ? "off" : grouped(lines.boxes_by_reason[index]));
    }
}

void draw_scale(const ColourScale& scale) {
    show_text(scale.title);
    constexpr int steps = 20;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    for (int step = 0; step < steps; ++step) {
        const float from = static_cast<float>(step) / steps;
        const float to = static_cast<float>(step + 1) / steps;
        const ImU32 left = packed(ramp(from));
        const ImU32 right = packed(ramp(to));
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            {corner.x + from * width, corner.y}, {corner.x + to * width, corner.y + ems(0.8F)},
            left, right, right, left);
    }
    ImGui::Dummy({width, ems(0.8F)});
    show_dim_text(scale.low);
    ImGui::SameLine(ImGui::GetWindowContentRegionMax().x -
                    ImGui::CalcTextSize(scale.high.c_str()).x);
    show_dim_text(scale.high);
}

void draw_cascades(const tools::Shadows& shadows) {
    for (std::size_t index = 0; index < shadows.maps.size() && !shadows.maps[index].light;
         ++index) {
        show_swatch(cascade_colour(index));
        show_text(fmt::format("cascade {}", index));
        ImGui::SameLine(ems(12));
        show_dim_text(grouped(shadows.maps[index].draws) + " casters");
    }
}

}  // namespace

void draw_legends(Session& session) {
    const Snapshot& shown = *session.shown();
    Edits& edits = session.wanted.culling.edits;
    if (shown.selection || edits != Edits()) {
        // It scrolls rather than reach the legend.
        const float room = ImGui::GetIO().DisplaySize.y - ems(11);
        begin_panel("Selection", {1, 0}, {ems(panel_ems), std::max(room, ems(10))});
        if (edits != Edits()) draw_edits(edits);
        if (shown.selection && edits != Edits()) ImGui::Separator();
        if (shown.selection) draw_selection(session, *shown.selection);
        ImGui::End();
    }

    // The column has a plainer legend of its own.
    const bool has_reasons =
        shown.request.lines.reasons && (!shown.observed || session.preferences.settings_beside) &&
        (!shown.lines.owners.empty() || shown.request.lines.muted_reasons.any());
    const bool has_cascades = shown.request.culling.false_colour == FalseColour::cascades;
    if (!has_reasons && !has_cascades && !shown.culled->scale && !shown.lines.cluster_scale &&
        !shown.lines.truncated) {
        return;
    }
    begin_panel("Legend", {1, 1}, {ems(panel_ems), 0});
    if (shown.culled->scale) draw_scale(*shown.culled->scale);
    if (shown.lines.cluster_scale) draw_scale(*shown.lines.cluster_scale);
    if (has_cascades) draw_cascades(shown.culled->frame.shadows);
    if (has_reasons) draw_reasons(session.wanted.lines, shown.lines);
    if (shown.lines.truncated) {
        show_dim_text("Only the nearest " + grouped(shown.request.lines.max_boxes) + " are boxed");
    }
    ImGui::End();
}

void draw_notices(Session& session) {
    const float width = std::min(ems(30), ImGui::GetIO().DisplaySize.x - ems(2));
    if (const std::optional<SceneLoad::Progress> progress = session.progress()) {
        begin_panel("Progress", {0.5F, 0.45F}, {width, 0});
        show_wrapped(cli::printable(progress->step));
        ImGui::ProgressBar(static_cast<float>(progress->fraction));
        if (session.ready() && ImGui::Button("Cancel")) session.cancel_load();
        ImGui::End();
    }
    if (session.path.recording) {
        begin_panel("Recording", {0.5F, 0});
        show_swatch({255, 60, 60});
        show_text(fmt::format("Recording frame {} (R stops)", session.path.recording->size()));
        ImGui::End();
    }
    if (session.message && (session.preferences.panels || session.message->is_error)) {
        const ImVec4 background = session.message->is_error
                                      ? ImVec4(0.42F, 0.09F, 0.09F, 0.95F)
                                      : ImGui::GetStyleColorVec4(ImGuiCol_WindowBg);
        ImGui::PushStyleColor(ImGuiCol_WindowBg, background);
        begin_panel("Message", {0.5F, 1});
        show_wrapped(session.message->text, width);
        if (ImGui::SmallButton("Dismiss (Esc)")) session.message.reset();
        ImGui::End();
        ImGui::PopStyleColor();
    }
}

}  // namespace sightline::viewer
