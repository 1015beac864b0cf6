#include "viewer/actions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <glm/geometric.hpp>

#include "sightline/limits.hpp"

namespace sightline::viewer {
namespace {

const tools::Model& model_of(const Session& session) {
    return session.wanted.culling.setup.scene->model();
}

const tools::WorldBounds& bounds_of(const Session& session) {
    return session.wanted.culling.setup.scene->workload.subject();
}

void frame(Session& session, const Ball& ball) {
    const Viewport& size = session.shown()->sight(session.steered_pane()).view.viewport;
    session.camera().frame(ball, static_cast<double>(size.width) / size.height);
}

void toggle(std::set<std::uint32_t>& ids, std::uint32_t id) {
    if (ids.erase(id) == 0) ids.insert(id);
}

bool contains_in_any_case(std::string_view name, std::string_view text) {
    const auto alike = [](unsigned char one, unsigned char other) {
        return std::tolower(one) == std::tolower(other);
    };
    return std::search(name.begin(), name.end(), text.begin(), text.end(), alike) != name.end();
}

bool turn_lights_on(Session& session) {
    if (model_of(session).lights.empty()) {
        session.say("This scene has no lights.");
        return false;
    }
    session.wanted.culling.lighting.lights = true;
    return true;
}

}  // namespace

void choose_method(Session& session, tools::Method method) {
    const std::string& why_not = session.why_unavailable(method);
    if (why_not.empty()) {
        session.wanted.culling.setup.method = method;
    } else {
        session.say(fmt::format("{} cannot run here: {}", cli::name_of(method), why_not), true);
    }
}

void toggle_cutaway(Session& session) {
    std::optional<Outside>& outside = session.wanted.outside;
    if (outside) outside->cutaway = !outside->cutaway.value_or(false);
}

void frame_all(Session& session) {
    frame(session, ball_around(bounds_of(session)));
}

void frame_selection(Session& session) {
    if (!session.wanted.selected) return;
    const tools::Model& model = model_of(session);
    const std::uint32_t id = *session.wanted.selected;
    Ball ball = ball_around(model.geometries[model.instances[id].geometry].bounds,
                            session.wanted.culling.setup.scene->workload.resting_transform(id));
    ball.radius *= 1.5;
    frame(session, ball);
}

void find_instance(Session& session, std::string_view text) {
    const tools::Model& model = model_of(session);
    const std::size_t count = model.instances.size();
    std::optional<std::uint32_t>& selected = session.wanted.selected;
    session.message.reset();

    std::uint32_t number = 0;
    const char* end = text.data() + text.size();
    const std::from_chars_result parsed = std::from_chars(text.data(), end, number);
    if (parsed.ec == std::errc() && parsed.ptr == end && number < count) {
        selected = number;
        return;
    }
    const std::size_t first = selected ? *selected + 1 : 0;
    for (std::size_t step = 0; step < count; ++step) {
        const auto id = static_cast<std::uint32_t>((first + step) % count);
        if (contains_in_any_case(model.names[model.instances[id].name], text)) {
            selected = id;
            return;
        }
    }
    session.say(fmt::format("No instance has the id or the name \"{}\".", text));
}

void toggle_hidden(Session& session) {
    Request& wanted = session.wanted;
    if (wanted.selected) toggle(wanted.culling.edits.hidden, *wanted.selected);
}

void toggle_isolated(Session& session) {
    const std::optional<std::uint32_t> selected = session.wanted.selected;
    Edits& edits = session.wanted.culling.edits;
    edits.isolated = edits.isolated == selected ? std::nullopt : selected;
    if (edits.isolated) edits.hidden.erase(*edits.isolated);
}

void toggle_see_through(Session& session) {
    if (!session.wanted.selected) return;
    const std::uint32_t id = *session.wanted.selected;
    const tools::Model& model = model_of(session);
    const tools::ModelInstance& instance = model.instances[id];
    if (model.materials[instance.material].opacity != tools::Opacity::opaque ||
        model.geometries[instance.geometry].topology != tools::Topology::triangles) {
        session.say("That instance is see-through already.");
        return;
    }
    toggle(session.wanted.culling.edits.see_through, id);
}

void add_section(Session& session, const glm::dvec3& axis) {
    std::vector<Section>& sections = session.wanted.culling.sections;
    if (sections.size() == limits::clip_planes) {
        session.say(fmt::format("A view has at most {} sections.", limits::clip_planes));
        return;
    }
    // Short of the box's faces, where a plane would cut nothing or everything.
    const tools::WorldBounds& bounds = bounds_of(session);
    const glm::dvec3 inset = (to_vector(bounds.max) - to_vector(bounds.min)) / 50.0;
    const glm::dvec3 anchor =
        glm::clamp(point_at(session, {session.steered_pane(), {0.5, 0.5}}),
                   to_vector(bounds.min) + inset, to_vector(bounds.max) - inset);
    const bool faces_camera = glm::dot(axis, session.camera().eye - anchor) >= 0;
    sections.push_back({anchor, faces_camera ? -axis : axis});
}

void toggle_false_colour(Session& session, FalseColour kind) {
    Culling& culling = session.wanted.culling;
    if (culling.false_colour == kind) kind = FalseColour::none;
    if (kind == FalseColour::lights && !turn_lights_on(session)) return;
    if (kind == FalseColour::cascades) culling.lighting.shadows = true;
    culling.false_colour = kind;
}

void toggle_light_clusters(Session& session) {
    bool& shown = session.wanted.lines.light_clusters;
    shown = !shown && turn_lights_on(session);
}

glm::dvec3 point_at(Session& session, const Spot& spot) {
    const Sight sight = session.shown()->sight(spot.pane);
    const Projector projector(sight.view);
    const float depth = sight.depth_at(spot.place);
    if (depth > 0) return projector.to_world(spot.place, depth);
    const glm::dvec3& target = session.camera(spot.pane).target;
    const std::optional<glm::dvec3> placed = projector.to_picture(target);
    return placed ? projector.to_world(spot.place, placed->z) : target;
}

}  // namespace sightline::viewer
