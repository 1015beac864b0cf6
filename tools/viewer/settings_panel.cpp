#include <fmt/core.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <glm/geometric.hpp>

#include "viewer/actions.hpp"
#include "viewer/panels.hpp"
#include "viewer/widgets.hpp"

namespace sightline::viewer {
namespace {

constexpr ImGuiSliderFlags clamped = ImGuiSliderFlags_AlwaysClamp;

/// Returns whether it was clicked, for a choice that an action must make.
bool checkbox(const char* label, bool checked) {
    return ImGui::Checkbox(label, &checked);
}

void second_column() {
    ImGui::SameLine(ems(11.5F));
}

void put_away_unlit_overlays(Request& wanted) {
    const auto [lights, shadows] = wanted.culling.lighting;
    FalseColour& kind = wanted.culling.false_colour;
    if ((kind == FalseColour::lights && !lights) || (kind == FalseColour::cascades && !shadows)) {
        kind = FalseColour::none;
    }
    if (!lights) wanted.lines.light_clusters = false;
}

void draw_methods(Session& session) {
    Setup& setup = session.wanted.culling.setup;
    for (std::size_t index = 0; index < cli::method_names.size(); ++index) {
        const auto method = static_cast<tools::Method>(index);
        const std::string& why_not = session.why_unavailable(method);
        if (index % 3 != 0) ImGui::SameLine(ems(0.6F + 7 * static_cast<float>(index % 3)));
        ImGui::BeginDisabled(!why_not.empty());
        if (ImGui::RadioButton(std::string(cli::name_of(method)).c_str(), setup.method == method)) {
            choose_method(session, method);
        }
        ImGui::EndDisabled();
        show_tooltip(why_not.empty() ? fmt::format("Key {}", index + 1) : why_not);
    }
    ImGui::Checkbox("Freeze (F)", &session.frozen);
    show_tooltip("Leaves the culling camera where it is, and looks on from a second one.");
    second_column();
    ImGui::Checkbox("Keep culling", &session.preferences.keep_culling);
    show_tooltip("Goes on timing frames while nothing changes.");

    tools::Lighting& lighting = session.wanted.culling.lighting;
    const bool has_lights = !setup.scene->model().lights.empty();
    ImGui::BeginDisabled(!has_lights && !lighting.lights);
    ImGui::Checkbox("Lights", &lighting.lights);
    ImGui::EndDisabled();
    show_tooltip(has_lights ? "" : "This scene has no lights.");
    ImGui::SameLine(ems(7.6F));
    ImGui::Checkbox("Shadows", &lighting.shadows);
    put_away_unlit_overlays(session.wanted);
    ImGui::SameLine(ems(14.6F));
    ImGui::Checkbox("Back-off", &setup.back_off);
    show_tooltip(
        "Suspends occlusion while it saves less than it costs, as the library does by default. "
        "Leave it off to see all that can be culled.");
}

void draw_overlays(Session& session) {
    LineChoices& lines = session.wanted.lines;
    Culling& culling = session.wanted.culling;
    const auto false_colour = [&](const char* label, FalseColour kind) {
        second_column();
        if (checkbox(label, culling.false_colour == kind)) toggle_false_colour(session, kind);
    };
    ImGui::Checkbox("Culled boxes (V)", &lines.reasons);
    false_colour("Depth (Z)", FalseColour::depth);
    ImGui::Checkbox("Bounds (B)", &lines.bounds);
    false_colour("Cascades (K)", FalseColour::cascades);
    if (checkbox("Lit clusters (L)", lines.light_clusters)) toggle_light_clusters(session);
    false_colour("Heat map (M)", FalseColour::lights);
    ImGui::Checkbox("Hierarchy (N)", &lines.hierarchy);
    if (lines.hierarchy) {
        const int deepest = std::max(static_cast<int>(session.shown()->hierarchy_levels) - 1, 0);
        lines.hierarchy_level = std::min(lines.hierarchy_level, deepest);
        second_column();
        ImGui::SetNextItemWidth(-1);
        ImGui::SliderInt("##level", &lines.hierarchy_level, 0, deepest, "level %d", clamped);
    }
    if (culling.false_colour == FalseColour::depth &&
        tools::culls_in_shaders(culling.setup.method)) {
        ImGui::SliderInt("Pyramid level", &culling.pyramid_level, 0, pyramid_levels - 1, "%d",
                         clamped);
        show_tooltip(
            "The finished frame's depth, reduced to the cells of the culler's pyramid. The culler "
            "builds its own from the early phase, which draws the same once the camera rests.");
    }
    if (lines.light_clusters) ImGui::Checkbox("Clusters in the air too", &lines.clusters_in_air);
    if (lines.reasons || lines.bounds || lines.hierarchy || lines.light_clusters) {
        ImGui::SliderInt("Nearest boxes", &lines.max_boxes, 100, 200'000, "%d",
                         clamped | ImGuiSliderFlags_Logarithmic);
        ImGui::SliderFloat("Behind surfaces", &session.preferences.hidden_line_opacity, 0, 1,
                           "%.2f", clamped);
    }
}

void draw_sections(Session& session) {
    for (int axis = 0; axis < 3; ++axis) {
        glm::dvec3 direction(0);
        direction[axis] = 1;
        constexpr std::array labels{"Add X", "Add Y (C)", "Add Z"};
        if (ImGui::Button(labels[axis])) add_section(session, direction);
        ImGui::SameLine();
    }
    if (ImGui::Button("Add facing")) add_section(session, session.camera().forward());

    std::vector<Section>& sections = session.wanted.culling.sections;
    const double radius =
        ball_around(session.wanted.culling.setup.scene->workload.subject()).radius;
    for (int index = 0; index < std::ssize(sections); ++index) {
        Section& section = sections[index];
        const auto [normal, offset] = section.plane();
        // Adding 0 turns -0 into 0.
        const std::string option = fmt::format("--section={},{},{},{}", normal[0] + 0.0,
                                               normal[1] + 0.0, normal[2] + 0.0, offset + 0.0);
        ImGui::PushID(index);
        ImGui::SetNextItemWidth(ems(8));
        double dragged = offset;
        if (ImGui::DragScalar("##offset", ImGuiDataType_Double, &dragged,
                              static_cast<float>(radius / 1000), nullptr, nullptr, "%.8g") &&
            std::isfinite(dragged)) {
            section.anchor += (offset - dragged) * section.normal;
        }
        show_tooltip(option);
        ImGui::SameLine();
        if (ImGui::Button("Flip")) section.normal = -section.normal;
        ImGui::SameLine();
        if (ImGui::Button("Copy")) ImGui::SetClipboardText(option.c_str());
        ImGui::SameLine();
        if (ImGui::Button("Remove")) sections.erase(sections.begin() + index);
        ImGui::PopID();
    }
}

void draw_path(Session& session) {
    PathPlayer& path = session.path;
    if (ImGui::Button(path.playing ? "Pause (Space)###play" : "Play (Space)###play")) {
        session.toggle_playing();
    }
    ImGui::SameLine();
    if (ImGui::Button(path.recording ? "Stop (R)###record" : "Record (R)###record")) {
        session.toggle_recording();
    }
    ImGui::SameLine();
    if (ImGui::Button("Save")) session.save_path();
    int frame = path.frame;
    if (ImGui::SliderInt("Frame", &frame, 0, static_cast<int>(path.poses.size()) - 1)) {
        session.go_to_path_frame(frame);
    }
    ImGui::SliderInt("Frames a second", &path.frames_per_second, 1, 240, "%d",
                     clamped | ImGuiSliderFlags_Logarithmic);
    ImGui::InputText("Save as", &path.file);
    show_tooltip("A name that is taken gets a number, so no file is replaced.");
}

void draw_camera(Session& session) {
    Camera& camera = session.camera();
    if (ImGui::Button("Frame all (Home)")) frame_all(session);
    ImGui::SameLine();
    if (checkbox("Orthographic (O)", camera.ortho_height.has_value())) camera.toggle_projection();
    ImGui::Checkbox("Side by side (P)", &session.preferences.side_by_side);
    constexpr std::array fov_range{5.0, 150.0};
    ImGui::SliderScalar("Field of view", ImGuiDataType_Double, &camera.fov_degrees, &fov_range[0],
                        &fov_range[1], "%.0f", clamped);
    constexpr std::array speed_range{1e-6, 1e9};
    double& speed = session.preferences.fly_speed;
    ImGui::DragScalar("Flying speed", ImGuiDataType_Double, &speed, static_cast<float>(speed / 100),
                      &speed_range[0], &speed_range[1], "%.4g", clamped);
    show_dim_text(
        fmt::format("Eye {:.2f}, {:.2f}, {:.2f}", camera.eye.x, camera.eye.y, camera.eye.z));
}

}  // namespace

void SettingsPanel::draw(Session& session) {
    begin_panel("Settings", {0, 0}, {ems(23), 0}, session.shown()->column());
    ImGui::PushItemWidth(ems(11.5F));
    draw_methods(session);
    constexpr ImGuiTreeNodeFlags open = ImGuiTreeNodeFlags_DefaultOpen;
    if (ImGui::CollapsingHeader("Counters", open)) draw_statistics(session);
    if (ImGui::CollapsingHeader("Overlays", open)) draw_overlays(session);
    if (ImGui::CollapsingHeader("Sections", open)) draw_sections(session);
    if (ImGui::CollapsingHeader("Path")) draw_path(session);
    if (ImGui::CollapsingHeader("Camera")) draw_camera(session);
    if (ImGui::CollapsingHeader("Mouse and keys")) {
        show_dim_text(
            "Click        explain an instance\n"
            "Drag         orbit\n"
            "Right drag   look (wheel: speed)\n"
            "Middle drag  pan (or Shift-drag)\n"
            "Wheel        zoom to the pointer\n"
            "WASD Q E     fly (Shift: faster)\n"
            "[ ]          overlay's level\n"
            "X            remove last section\n"
            "P            side by side\n"
            "F1           hide the panels\n"
            "F2           save a screenshot\n"
            "Ctrl+Q       quit");
    }
    ImGui::PopItemWidth();

    const auto entered = [](const char* name, const char* hint, std::string& text) {
        ImGui::SetNextItemWidth(-1);
        return ImGui::InputTextWithHint(name, hint, &text, ImGuiInputTextFlags_EnterReturnsTrue) &&
               !text.empty();
    };
    if (entered("##find", "Find an instance by id or name", search_)) {
        find_instance(session, search_);
    }
    ImGui::BeginDisabled(session.progress().has_value());
    if (entered("##open", "Open a scene or path, or drop one", file_)) session.open(file_);
    ImGui::EndDisabled();
    ImGui::End();
}

}  // namespace sightline::viewer
