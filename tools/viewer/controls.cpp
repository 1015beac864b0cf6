#include "viewer/controls.hpp"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "viewer/actions.hpp"
#include "viewer/layout.hpp"
#include "viewer/overlay_lines.hpp"
#include "viewer/widgets.hpp"

namespace sightline::viewer {
namespace {

constexpr double radians_per_pixel = 0.005;
constexpr double zoom_per_notch = 0.85;

Spot pointer_spot(const Snapshot& shown) {
    const glm::dvec2 pointer = from_point(ImGui::GetIO().MousePos);
    const bool in_column =
        pointer.x < area_of(shown.main_pane(), shown).corner.x && shown.column() > 0;
    const Pane pane = in_column ? Pane::camera : shown.main_pane();
    const Area area = area_of(pane, shown);
    return {pane, (pointer - area.corner) / area.size};
}

bool pressed(int key) {
    return ImGui::IsKeyPressed(key, false);
}

void fly(Session& session) {
    Camera& camera = session.camera();
    const auto held = [](int more, int less) {
        return static_cast<double>(ImGui::IsKeyDown(more) - ImGui::IsKeyDown(less));
    };
    const glm::dvec3 way = held(GLFW_KEY_W, GLFW_KEY_S) * camera.forward() +
                           held(GLFW_KEY_D, GLFW_KEY_A) * camera.right() +
                           held(GLFW_KEY_E, GLFW_KEY_Q) * glm::dvec3(0, 1, 0);
    // The window may have slept before the key went down.
    constexpr std::array keys{GLFW_KEY_W, GLFW_KEY_S, GLFW_KEY_D,
                              GLFW_KEY_A, GLFW_KEY_E, GLFW_KEY_Q};
    const ImGuiIO& io = ImGui::GetIO();
    const double seconds =
        std::ranges::any_of(keys, pressed) ? 1.0 / 60 : std::min<double>(io.DeltaTime, 0.25);
    camera.move(way * seconds * session.preferences.fly_speed * (io.KeyShift ? 4.0 : 1.0));
}

/// `[` and `]` step through the pyramid while it is shown, and else through the hierarchy.
void step_level(Session& session) {
    const int step = pressed(GLFW_KEY_RIGHT_BRACKET) - pressed(GLFW_KEY_LEFT_BRACKET);
    if (step == 0) return;
    Request& wanted = session.wanted;
    const bool pyramid = wanted.culling.false_colour == FalseColour::depth;
    int& level = pyramid ? wanted.culling.pyramid_level : wanted.lines.hierarchy_level;
    const int levels =
        pyramid ? pyramid_levels : static_cast<int>(session.shown()->hierarchy_levels);
    level = std::clamp(level + step, 0, std::max(levels - 1, 0));
}

void apply_shortcuts(Session& session) {
    Request& wanted = session.wanted;
    Preferences& preferences = session.preferences;
    for (int index = 0; index < std::ssize(cli::method_names); ++index) {
        if (pressed(GLFW_KEY_1 + index)) choose_method(session, static_cast<tools::Method>(index));
    }
    if (pressed(GLFW_KEY_F)) session.frozen = !session.frozen;
    if (pressed(GLFW_KEY_J)) toggle_cutaway(session);
    if (pressed(GLFW_KEY_P)) preferences.side_by_side = !preferences.side_by_side;
    if (pressed(GLFW_KEY_F3)) preferences.settings_beside = !preferences.settings_beside;
    if (pressed(GLFW_KEY_HOME)) frame_all(session);
    if (pressed(GLFW_KEY_G)) frame_selection(session);
    if (pressed(GLFW_KEY_O)) session.camera().toggle_projection();
    if (pressed(GLFW_KEY_H)) toggle_hidden(session);
    if (pressed(GLFW_KEY_I)) toggle_isolated(session);
    if (pressed(GLFW_KEY_T)) toggle_see_through(session);
    if (pressed(GLFW_KEY_U)) wanted.culling.edits = {};
    if (pressed(GLFW_KEY_C)) add_section(session, {0, 1, 0});
    if (pressed(GLFW_KEY_X) && !wanted.culling.sections.empty()) wanted.culling.sections.pop_back();
    if (pressed(GLFW_KEY_V)) wanted.lines.reasons = !wanted.lines.reasons;
    if (pressed(GLFW_KEY_B)) wanted.lines.bounds = !wanted.lines.bounds;
    if (pressed(GLFW_KEY_N)) wanted.lines.hierarchy = !wanted.lines.hierarchy;
    if (pressed(GLFW_KEY_L)) toggle_light_clusters(session);
    if (pressed(GLFW_KEY_Z)) toggle_false_colour(session, FalseColour::depth);
    if (pressed(GLFW_KEY_K)) toggle_false_colour(session, FalseColour::cascades);
    if (pressed(GLFW_KEY_M)) toggle_false_colour(session, FalseColour::lights);
    if (pressed(GLFW_KEY_SPACE)) session.toggle_playing();
    if (pressed(GLFW_KEY_R)) session.toggle_recording();
    if (pressed(GLFW_KEY_F1)) preferences.panels = !preferences.panels;
    if (pressed(GLFW_KEY_ESCAPE)) {
        wanted.selected.reset();
        session.message.reset();
    }
    step_level(session);
}

/// A section's handle in the window.
struct Handle {
    glm::dvec2 centre;
    glm::dvec2 direction;  ///< Of unit length: the way that the plane's normal runs.
    double world_per_pixel;
};

std::optional<Handle> handle_of(const Section& section, const Snapshot& shown) {
    const Camera& camera = shown.observed ? shown.observed->camera : shown.request.culling.camera;
    const Area area = area_of(shown.main_pane(), shown);
    const double pixel = camera.height_at(section.anchor) / area.size.y;
    const Projector projector(shown.view);
    const auto from = projector.to_picture(section.anchor);
    const auto to = projector.to_picture(section.anchor + pixel * section.normal);
    if (!from || !to) return std::nullopt;
    const glm::dvec2 step = glm::dvec2(*to - *from) * area.size;
    const double length = glm::length(step);
    // A normal that points at the eye has no direction to follow.
    constexpr double least_length = 0.2;
    if (length < least_length) return Handle{area.at(*from), {0, -1}, pixel};
    return Handle{area.at(*from), step / length, pixel / length};
}

void draw_handle(const Handle& handle, bool lit) {
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    const ImU32 colour = lit ? IM_COL32_WHITE : packed(section_colour);
    const auto at = [&](double along, double across) {
        const glm::dvec2 side(-handle.direction.y, handle.direction.x);
        return to_point(handle.centre +
                        double{ems(1)} * (along * handle.direction + across * side));
    };
    list.AddLine(at(-1.6, 0), at(1.6, 0), colour, ems(0.2F));
    list.AddTriangleFilled(at(2.4, 0), at(1.5, 0.5), at(1.5, -0.5), colour);
    list.AddTriangleFilled(at(-2.4, 0), at(-1.5, -0.5), at(-1.5, 0.5), colour);
    list.AddCircleFilled(at(0, 0), ems(0.75F), IM_COL32(20, 20, 24, 255));
    list.AddCircleFilled(at(0, 0), ems(0.6F), colour);
}

}  // namespace

bool Controls::drag_sections(Session& session) {
    const ImGuiIO& io = ImGui::GetIO();
    std::vector<Section>& sections = session.wanted.culling.sections;
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) dragged_section_.reset();
    for (std::size_t index = 0; index < sections.size(); ++index) {
        const std::optional<Handle> handle = handle_of(sections[index], *session.shown());
        if (!handle) continue;
        const bool hovered = !io.WantCaptureMouse && !grabbed_ &&
                             glm::distance(from_point(io.MousePos), handle->centre) < ems(1.6F);
        if (dragged_section_ == index) {
            const double pixels = glm::dot(from_point(io.MouseDelta), handle->direction);
            sections[index].anchor += pixels * handle->world_per_pixel * sections[index].normal;
        } else if (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left)) {
            dragged_section_ = index;
        }
        draw_handle(*handle, dragged_section_ ? dragged_section_ == index : hovered);
    }
    return dragged_section_.has_value();
}

void Controls::steer_by_mouse(Session& session) {
    const ImGuiIO& io = ImGui::GetIO();
    const Spot spot = pointer_spot(*session.shown());
    const Pane pane = grabbed_ ? grabbed_->pane : spot.pane;
    // The frozen camera's picture can be clicked, but what steers it goes to this copy.
    Camera held = session.camera(pane);
    Camera& camera = session.frozen && pane == Pane::camera ? held : session.camera(pane);
    if (io.MouseWheel != 0 && !io.WantCaptureMouse) {
        const double factor = std::pow(zoom_per_notch, io.MouseWheel);
        if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
            session.preferences.fly_speed /= factor;
        } else if (pane == spot.pane) {
            camera.zoom(point_at(session, spot), factor);
        }
    }
    if (!grabbed_) {
        const bool clicked = io.MouseClicked[0] || io.MouseClicked[1] || io.MouseClicked[2];
        if (clicked && !io.WantCaptureMouse) {
            const bool on_surface = session.shown()->sight(pane).depth_at(spot.place) > 0;
            grabbed_ = {pane, on_surface ? point_at(session, spot) : camera.target};
        }
        return;
    }

    constexpr float click_slack = 4;
    const bool dragged = io.MouseDragMaxDistanceSqr[0] >= click_slack * click_slack;
    const glm::dvec2 moved = from_point(io.MouseDelta);
    if (!ImGui::IsAnyMouseDown()) {
        if (ImGui::IsMouseReleased(ImGuiMouseButton_Left) && !dragged) {
            session.wanted.click = spot;
        }
        grabbed_.reset();
    } else if (moved == glm::dvec2(0)) {
        return;
    } else if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
        camera.turn(camera.eye, moved * radians_per_pixel * camera.fov_degrees / 90.0);
    } else if (ImGui::IsMouseDown(ImGuiMouseButton_Middle) || io.KeyShift) {
        const glm::dvec3 up = glm::cross(camera.right(), camera.forward());
        camera.move((moved.y * up - moved.x * camera.right()) * camera.height_at(grabbed_->point) /
                    area_of(pane, *session.shown()).size.y);
    } else if (dragged) {
        camera.turn(grabbed_->point, moved * radians_per_pixel);
    }
}

void Controls::apply(Session& session) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool has_keys = !io.WantCaptureKeyboard && !io.KeyCtrl && !io.KeyAlt && !io.KeySuper;
    if (has_keys) apply_shortcuts(session);

    const Camera before = session.wanted.culling.camera;
    if (has_keys) fly(session);
    if (!drag_sections(session)) steer_by_mouse(session);
    if (session.wanted.culling.camera != before) session.path.playing = false;
}

}  // namespace sightline::viewer
