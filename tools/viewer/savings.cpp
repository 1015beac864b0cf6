#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "cli/text.hpp"
#include "viewer/actions.hpp"
#include "viewer/layout.hpp"
#include "viewer/panels.hpp"

namespace sightline::viewer {
namespace {

using cli::grouped;

constexpr ImU32 ground = IM_COL32(18, 20, 26, 255);

/// What became of some of the scene.
struct Fate {
    const char* words;
    Colour colour;
    Amount amount;
};

using Fates = std::array<Fate, 3>;

Amount less(const Amount& whole, const Amount& part) {
    return {whole.instances - std::min(part.instances, whole.instances),
            whole.triangles - std::min(part.triangles, whole.triangles)};
}

/// As the faces of the boxes show it.
Colour box_colour(Reason reason) {
    Colour colour = default_reason_colours()[static_cast<std::size_t>(reason)];
    for (std::uint8_t& channel : colour)
        channel = static_cast<std::uint8_t>((9 * channel + 255) / 10);
    return colour;
}

Fates fates_of(const Snapshot& shown, const Amount& in_frustum, const Amount& whole) {
    const Amount drawn{shown.culled->ids.size(), shown.culled->frame.lists.triangles};
    const Amount occluded = less(in_frustum, drawn);
    const Culling& culling = shown.request.culling;
    const bool only_by_view = culling.edits == Edits() && culling.sections.empty() &&
                              culling.setup.scene->options.min_pixels == 0;
    return {{{"Drawn, in their own colours", {235, 235, 235, 255}, drawn},
             {"Skipped: hidden behind others", box_colour(Reason::occluded), occluded},
             {only_by_view ? "Skipped: out of view" : "Skipped: out of view or left out",
              box_colour(Reason::outside_plane), less(less(whole, drawn), occluded)}}};
}

double share_of(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// Rounded down, so that 100% means all.
std::string percentage(std::uint64_t part, std::uint64_t whole) {
    return fmt::format("{:g}%", std::floor(1000 * share_of(part, whole)) / 10);
}

void draw_bar(const Fates& fates, std::uint64_t whole) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, ems(1.4F)};
    for (const Fate& fate : fates) {
        const float end =
            corner.x + size.x * static_cast<float>(share_of(fate.amount.instances, whole));
        ImGui::GetWindowDrawList()->AddRectFilled(corner, {end, corner.y + size.y},
                                                  packed(fate.colour));
        corner.x = end;
    }
    ImGui::Dummy(size);
}

void draw_table(const Fates& fates) {
    const float right = ImGui::GetWindowContentRegionMax().x;
    const bool has_triangles = right > ems(33);
    const auto show_columns = [&](const std::string& objects, const std::string& triangles) {
        ImGui::SameLine(right - (has_triangles ? ems(8) : 0) -
                        ImGui::CalcTextSize(objects.c_str()).x);
        show_text(objects);
        if (!has_triangles) return;
        ImGui::SameLine(right - ImGui::CalcTextSize(triangles.c_str()).x);
        show_text(triangles);
    };
    ImGui::PushStyleColor(ImGuiCol_Text, ImGui::GetStyleColorVec4(ImGuiCol_TextDisabled));
    show_text(" ");
    show_columns("Objects", "Triangles");
    ImGui::PopStyleColor();
    for (const Fate& fate : fates) {
        show_swatch(fate.colour);
        show_text(fate.words);
        show_columns(grouped(fate.amount.instances), grouped(fate.amount.triangles));
    }
}

std::string describe_picture(std::uint64_t drawn, std::uint64_t whole, bool is_lossy) {
    if (drawn == whole) return "Every object was drawn. Culling pays where some hide others.";
    return fmt::format("The picture above was drawn from only {} of {} objects. {}", grouped(drawn),
                       grouped(whole),
                       is_lossy ? "A lossy option is on, so it may lack some."
                                : "Drawing the rest would not change a pixel.");
}

void draw_counts(const Snapshot& shown, const Amount& in_frustum) {
    const Setup& setup = shown.request.culling.setup;
    const Amount whole{setup.scene->model().instances.size(), setup.scene->triangles};
    const Fates fates = fates_of(shown, in_frustum, whole);
    const std::uint64_t drawn = fates.front().amount.instances;
    ImGui::PushTextWrapPos();
    show_large_text(fmt::format("Culling skipped {} of this scene",
                                percentage(whole.instances - drawn, whole.instances)));
    show_text(describe_picture(drawn, whole.instances, setup.scene->options.is_lossy()));
    ImGui::PopTextWrapPos();
    ImGui::Spacing();
    draw_bar(fates, whole.instances);
    draw_table(fates);
    ImGui::Spacing();
    ImGui::PushTextWrapPos();
    show_text(fmt::format("Frustum culling alone would draw {} objects, or {:.1f} times as many.",
                          grouped(in_frustum.instances),
                          drawn == 0 ? 1 : share_of(in_frustum.instances, drawn)));
    ImGui::PopTextWrapPos();
}

void draw_choices(Session& session) {
    const Snapshot& shown = *session.shown();
    Preferences& preferences = session.preferences;
    if (ImGui::Button(session.path.playing ? "Pause (Space)###play" : "Play (Space)###play")) {
        session.toggle_playing();
    }
    const auto same_line_if_room = [] {
        ImGui::SameLine();
        if (ImGui::GetContentRegionAvail().x < ems(9.5F)) ImGui::NewLine();
    };
    same_line_if_room();
    ImGui::Checkbox("Freeze (F)", &session.frozen);
    show_tooltip("Leaves the camera where it is. The keys then steer the view from outside.");
    same_line_if_room();
    bool cutaway = shown.observed && shown.observed->ceiling;
    if (ImGui::Checkbox("Cutaway (J)", &cutaway)) toggle_cutaway(session);
    show_tooltip("Takes the top off the view from outside. It still hides things from the camera.");
    same_line_if_room();
    ImGui::Checkbox("Settings (F3)", &preferences.settings_beside);
    ImGui::PushTextWrapPos();
    show_dim_text(fmt::format(
        "Drag either picture to turn it, fly with W A S D, and click an object to learn why it was "
        "drawn or skipped. P gives the camera the whole window. Keys 1 to 6 change the method, "
        "which is {}.",
        cli::name_of(shown.request.culling.setup.method)));
    ImGui::PopTextWrapPos();
}

/// White on a dark label. `pivot` is the place within the label that lies at `point`.
void draw_label(const char* text, const glm::dvec2& point, const glm::dvec2& pivot = {}) {
    const glm::dvec2 padding(ems(0.5F), ems(0.3F));
    const glm::dvec2 size = from_point(ImGui::CalcTextSize(text)) + 2.0 * padding;
    const glm::dvec2 corner = glm::floor(point - pivot * size);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddRectFilled(to_point(corner), to_point(corner + size), ground, ems(0.3F));
    list.AddText(to_point(corner + padding), IM_COL32_WHITE, text);
}

/// Beside the boxes themselves, for an eye that has not reached the table.
void draw_key(const Area& area) {
    glm::dvec2 corner = area.at({0, 1}) + glm::dvec2(ems(0.6F), -ems(2.2F));
    for (const auto& [reason, words] : {std::pair(Reason::occluded, "  Skipped: hidden"),
                                        {Reason::outside_plane, "  Skipped: out of view"}}) {
        draw_label(words, corner);
        const glm::dvec2 swatch = corner + double{ems(0.4F)};
        ImGui::GetBackgroundDrawList()->AddRectFilled(
            to_point(swatch), to_point(swatch + double{ems(0.8F)}), packed(box_colour(reason)), 2);
        corner.x += ImGui::CalcTextSize(words).x + ems(1.6F);
    }
}

void mark_camera(const Snapshot& shown) {
    const std::optional<glm::dvec3> eye =
        Projector(shown.view).to_picture(shown.request.culling.camera.eye);
    if (!eye || eye->x < 0 || eye->x > 1) return;
    const glm::dvec2 centre = area_of(Pane::outside, shown).at(*eye);
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddCircleFilled(to_point(centre), ems(0.6F), ground);
    list.AddCircleFilled(to_point(centre), ems(0.4F), IM_COL32_WHITE);
    const glm::dvec2 pivot(std::clamp(5 * eye->x - 2, 0.0, 1.0), eye->y < 0.9 ? 0 : 1);
    draw_label("The camera", centre + glm::dvec2(0, ems(0.9F) * (1 - 2 * pivot.y)), pivot);
}

}  // namespace

void draw_savings(Session& session, void* inset) {
    const Snapshot& shown = *session.shown();
    if (!shown.observed) return;
    const Area picture = area_of(Pane::camera, shown);
    const Area outside = area_of(Pane::outside, shown);
    const glm::dvec2 margin(ems(0.6F));
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddImage(inset, {}, to_point(picture.size));
    list.AddRectFilled(to_point(outside.corner - glm::dvec2(ems(0.25F), 0)),
                       to_point(outside.at({0, 1})), ground);
    mark_camera(shown);
    if (shown.request.lines.reasons && !shown.culled->scale) draw_key(outside);
    draw_label("What the camera sees", margin);
    draw_label(shown.observed->ceiling ? "The same moment from outside, with the top cut away"
                                       : "The same moment from outside",
               outside.corner + margin);

    ImGui::SetNextWindowPos(to_point(picture.at({0, 1})));
    ImGui::SetNextWindowSize(to_point({picture.size.x, outside.size.y - picture.size.y}));
    ImGui::PushStyleColor(ImGuiCol_WindowBg, ground);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 0);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {ems(1.2F), ems(1.2F)});
    ImGui::Begin("Savings", nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoResize |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoBringToFrontOnFocus);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {ems(0.7F), ems(0.6F)});
    draw_counts(shown, shown.observed->in_frustum);
    ImGui::Spacing();
    ImGui::Separator();
    ImGui::Spacing();
    draw_choices(session);
    ImGui::PopStyleVar();
    ImGui::End();
}

}  // namespace sightline::viewer
