#include "check/survey.hpp"

namespace sightline::check {
namespace {

constexpr std::size_t probe_count = 1 << 15;
constexpr std::size_t two_sided_layer = 4;

void add_span(Probe& probe, glm::vec2 span) noexcept {
    std::array<glm::vec2, std::tuple_size_v<decltype(probe.spans)> + 1> spans;
    std::size_t count = 0;
    for (const glm::vec2& other : std::span(probe.spans).first(probe.span_count)) {
        if (other[0] > span[1] || other[1] < span[0]) {
            spans[count++] = other;
        } else {
            span = {std::min(span[0], other[0]), std::max(span[1], other[1])};
        }
    }
    std::size_t at = count++;
    for (; at > 0 && spans[at - 1][1] < span[1]; --at) spans[at] = spans[at - 1];
    spans[at] = span;
    if (count == spans.size()) {
        --count;
        spans[count - 1][0] = spans[count][0];
    }
    std::copy_n(spans.begin(), count, probe.spans.begin());
    probe.span_count = static_cast<std::uint32_t>(count);
}

}  // namespace

bool Probe::draws(const FaceRule& rule, std::size_t layer) noexcept {
    return layer == two_sided_layer || rule.doubted(layer >= 2) != (layer % 2 == 0 ? 1 : -1);
}

const Layer& Probe::top(const FaceRule& rule) const noexcept {
    const Layer* top = &layers[two_sided_layer];
    for (std::size_t layer = 0; layer < two_sided_layer; ++layer) {
        if (layers[layer].nearness > top->nearness && draws(rule, layer)) top = &layers[layer];
    }
    return *top;
}

bool Reading::is_in_bounds(const Probe& probe) const noexcept {
    // What lies on the near or the far plane is the value that the buffer was cleared to.
    return nearness > 0 && nearness < 1 &&
           std::ranges::any_of(std::span(probe.spans).first(probe.span_count), [&](glm::vec2 span) {
               return nearness + tolerance >= span[0] && nearness - tolerance <= span[1];
           });
}

Survey::Survey(const SceneData& scene, const View& view)
    : sight(scene, view), lattice(sight.lattice(probe_count)), probes_(lattice.count()) {
    for (const Part& part : sight.parts) {
        const UprightBox box = sight.box_of(part);
        if (glm::any(glm::equal(lattice.index_from(box.min), lattice.index_from(box.max))))
            continue;
        if (!part.solid) {
            lattice.for_each(box.min, box.max, [&](double x, double y, std::size_t index) {
                NearnessSpan span = sight.span_of(box, x, y);
                if (span.nearest < span.farthest) return;
                // Depth that is read the wrong way round lies just past the near plane, where any
                // bounds around the eye would hold it.
                if (span.nearest == 1) span.nearest = std::max(span.farthest, 0.5);
                bounded += probes_[index].span_count == 0 ? 1 : 0;
                add_span(probes_[index], {span.farthest, span.nearest});
            });
            continue;
        }
        const InstanceRecord& instance = *part.instance;
        sight.rasterise(
            part, lattice, [&](double x, double y, std::size_t index, const Fragment& fragment) {
                const std::size_t side = (instance.mirrored ? 2 : 0) + (fragment.is_back ? 1 : 0);
                Layer& layer =
                    probes_[index].layers[instance.flags.two_sided ? two_sided_layer : side];
                if (fragment.nearness <= layer.nearness) return;
                layer = {static_cast<float>(fragment.nearness), fragment.slope,
                         static_cast<float>(sight.slack_of(part, x, y, fragment)),
                         static_cast<std::uint32_t>(&part - sight.parts.data())};
            });
    }
}

Tally Survey::tally(const HostDepths& host, const Mapping& mapping) const {
    Tally tally;
    read(host, mapping, [&](const Probe& probe, const Reading& reading) {
        if (std::ranges::any_of(probe.layers,
                                [&](const Layer& any) { return reading.shows(any); })) {
            ++tally.on_triangles;
            return;
        }
        if (reading.is_in_bounds(probe)) {
            ++tally.in_bounds;
            return;
        }
        const Layer& top = probe.top(sight.setup.target.faces);
        if (top.nearness > 0) {
            tally.seen_past += reading.before(top) < 0 ? 1 : 0;
            tally.closeness += std::sqrt(reading.leeway(top) /
                                         (reading.leeway(top) + std::abs(reading.before(top))));
            return;
        }
        tally.blank += reading.nearness == 0 ? 1 : 0;
        if (probe.span_count != 0 && reading.nearness < probe.spans[probe.span_count - 1][0]) {
            ++tally.seen_past;
        }
    });
    tally.closeness += tally.agreed();
    return tally;
}

}  // namespace sightline::check
