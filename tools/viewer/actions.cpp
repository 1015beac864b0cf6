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
    return session.wanted.culling.setup.scene->workload.bounds();
}

void frame(Session& session, const Ball& ball) {
    const auto [width, height] = session.wanted.culling.size;
    session.camera().frame(ball, static_cast<double>(width) / height);
}

/// The distance within which nearly all of the picture's surfaces lie.
double reach_of(const Snapshot& snapshot) {
    constexpr std::size_t stride = 61;
    const std::vector<float>& depths = snapshot.picture().depths;
    std::vector<float> samples;
    for (std::size_t pixel = 0; pixel < depths.size(); pixel += stride) {
        if (depths[pixel] > 0) samples.push_back(depths[pixel]);
    }
    const Projector projector(snapshot.view);
    if (samples.empty()) return projector.distance(0);
    const auto far_sample = samples.begin() + std::ssize(samples) / 50;
    std::ranges::nth_element(samples, far_sample);
    return std::abs(projector.distance(*far_sample));
}

/// Whether surfaces above the eye fill the top row of the picture.
bool is_indoors(const Snapshot& snapshot) {
    const Projector projector(snapshot.view);
    for (int column = 0; column <= 16; ++column) {
        const glm::dvec2 place(column / 16.0, 0);
        const float depth = snapshot.depth_at(place);
        if (depth == 0 || projector.to_world(place, depth).y <= snapshot.view.origin[1])
            return false;
    }
    return true;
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

void toggle_frozen(Session& session) {
    Request& wanted = session.wanted;
    if (wanted.observer) {
        wanted.observer.reset();
    } else {
        wanted.observer = wanted.culling.camera.looking_on(reach_of(*session.shown()));
    }
    wanted.lines.reasons = wanted.observer.has_value();
    wanted.ceiling.reset();
    if (is_indoors(*session.shown())) toggle_ceiling(session);
}

void toggle_ceiling(Session& session) {
    Request& wanted = session.wanted;
    if (wanted.ceiling || !wanted.observer) {
        wanted.ceiling.reset();
    } else {
        wanted.ceiling = wanted.culling.camera.eye.y;
    }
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
        glm::clamp(point_at(session, {0.5, 0.5}), to_vector(bounds.min) + inset,
                   to_vector(bounds.max) - inset);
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

glm::dvec3 point_at(Session& session, const glm::dvec2& place) {
    const Snapshot& shown = *session.shown();
    const Projector projector(shown.view);
    const float depth = shown.depth_at(place);
    if (depth > 0) return projector.to_world(place, depth);
    const std::optional<glm::dvec3> target = projector.to_picture(session.camera().target);
    return target ? projector.to_world(place, target->z) : session.camera().target;
}

}  // namespace sightline::viewer
