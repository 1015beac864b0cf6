#include "renderer/frame_passes.hpp"

#include <algorithm>
#include <exception>

#include "renderer/stopwatch.hpp"
#include "sightline/opengl_queries.hpp"

namespace sightline::tools {
namespace {

std::optional<Target> colour_of(Pass pass) {
    if (pass == Pass::depth) return std::nullopt;
    if (pass == Pass::hashes) return Target::hashes;
    return pass == Pass::glass ? Target::glass : Target::ids;
}

Size output_size(const View& camera, Target target) {
    return {camera.viewport.width * (target == Target::samples ? camera.samples : 1),
            camera.viewport.height};
}

}  // namespace

void FramePasses::fit_targets(Size atlas_size) const {
    const auto fit = [&](bool needed, Target target, Format format) {
        if (!needed) return;
        TargetDesc desc{format, plan_.target_size, plan_.camera().samples};
        if (target >= Target::shaded) desc = {format, output_size(plan_.camera(), target)};
        backend_.set_target(target, desc);
    };
    fit(true, Target::depth, static_cast<Format>(plan_.depth_format));
    fit(plan_.picture != Picture::none, Target::ids, Format::r32f);
    fit(plan_.has_hashes(), Target::hashes, Format::r32f);
    fit(plan_.is_shaded(), Target::glass, Format::rgba32f);
    fit(plan_.is_shaded(), Target::shaded, Format::rgba8);
    fit(plan_.counts_lights, Target::light_counts, Format::rg32f);
    fit(plan_.spreads_samples(), Target::samples,
        plan_.reads_depths() ? Format::rgba32f : Format::rg32f);
    if (plan_.is_shaded() || plan_.draws_shadows()) {
        backend_.set_target(Target::shadow_atlas, {Format::depth32f, atlas_size});
    }
}

bool FramePasses::begin_camera_pass(Pass pass, Clear clear) const {
    const View& camera = plan_.camera();
    if (is_empty(camera.viewport)) return false;
    const float far_depth = camera.clip.reversed_depth ? 0 : 1;
    const Size whole = plan_.target_size;
    if (clear == Clear::colour_and_depth && whole != output_size(camera, Target::depth)) {
        // The nearest depth around the viewport exposes a culler that reads outside it.
        backend_.begin_pass({.depth = Target::depth,
                             .area = {0, 0, whole.width, whole.height},
                             .clear = clear,
                             .clear_depth = 1 - far_depth});
        backend_.end_pass();
    }
    const std::pair atlas{Binding::shadow_atlas, Target::shadow_atlas};
    const std::optional<Target> colour = colour_of(pass);
    backend_.begin_pass({.colour = colour,
                         .depth = Target::depth,
                         .area = camera.viewport,
                         .clear = clear,
                         .clear_colour = colour == Target::ids ? float{IdPicture::background} : 0,
                         .clear_depth = far_depth,
                         .textures = {&atlas, pass == Pass::glass ? 1U : 0U}});
    backend_.set_view(0, camera);
    return true;
}

void FramePasses::draw_ranges(const Draws& draws, const View& view) const {
    if (draws.ranges.empty()) return;
    const DrawState state(draws.pass, view, plan_.ties, plan_.polygon_offset, device_);
    for (const BucketRange& range : draws.ranges) {
        backend_.draw(state.for_range(range, view), range,
                      plan_.culls_in_shaders ? Source::culler : Source::host);
    }
}

void FramePasses::draw(Clear clear, std::initializer_list<Draws> lists) const {
    if (!begin_camera_pass(lists.begin()->pass, clear)) return;
    for (const Draws& list : lists) draw_ranges(list, plan_.camera());
    backend_.end_pass();
}

void FramePasses::draw_see_through(std::span<const BucketRange> ranges) const {
    if (plan_.has_hashes()) draw(Clear::colour, {{Pass::hashes, ranges}});
    if (plan_.is_shaded()) draw(Clear::colour, {{Pass::glass, ranges}});
}

void FramePasses::draw_colour(Clear clear, std::span<const BucketRange> first,
                              std::span<const BucketRange> second,
                              std::span<const BucketRange> see_through) const {
    draw(clear, {{Pass::ids, first},
                 {Pass::ids, second},
                 {Pass::ids_over, see_through.first(plan_.is_plain() ? see_through.size() : 0)}});
    draw_see_through(see_through);
}

Clear FramePasses::colour_clear(bool has_depth) const {
    return has_depth && plan_.can_keep_depth() ? Clear::colour : Clear::colour_and_depth;
}

void FramePasses::draw_shadows(const std::function<void(std::uint32_t view)>& draw_casters) const {
    if (!plan_.draws_shadows()) return;
    Viewport used;
    for (const View& view : std::span(plan_.views).subspan(1)) {
        used.width = std::max(used.width, view.viewport.x + view.viewport.width);
        used.height = std::max(used.height, view.viewport.y + view.viewport.height);
    }
    backend_.begin_pass(
        {.depth = Target::shadow_atlas, .area = used, .clear = Clear::colour_and_depth});
    for (std::uint32_t index = 1; index < plan_.views.size(); ++index) {
        backend_.set_view(index, plan_.views[index]);
        draw_casters(index);
    }
    backend_.end_pass();
}

double FramePasses::cull_and_draw(const LightGridDesc& light_grid) const {
    const Stopwatch early_time;
    backend_.cull_early(plan_.stated_views);
    double milliseconds = early_time.milliseconds();
    backend_.note_time(Moment::early_end);
    // Without occlusion, their early lists are whole. Clearing the atlas between the camera's
    // passes would meet a fault in NVIDIA's OpenGL driver: see docs/opengl.md.
    draw_shadows([&](std::uint32_t view) {
        draw_ranges({Pass::depth, backend_.ranges(DrawList::early, view)}, plan_.views[view]);
    });
    const std::span<const BucketRange> early = backend_.ranges(DrawList::early, 0);
    const bool by_lowest_id = plan_.ties == Ties::lowest_id;
    const bool has_depth = plan_.camera().occlusion || by_lowest_id;
    const bool early_has_colour =
        !plan_.is_exact && !by_lowest_id && plan_.picture != Picture::none;
    if (has_depth) {
        draw(Clear::colour_and_depth, {{early_has_colour ? Pass::ids : Pass::depth, early}});
    }

    backend_.note_time(Moment::late_start);
    const Stopwatch late_time;
    backend_.cull_late(plan_.views.size());
    if (plan_.clusters_lights) backend_.cull_lights(light_grid);
    milliseconds += late_time.milliseconds();
    backend_.note_time(Moment::late_end);
    if (plan_.picture == Picture::none) return milliseconds;

    const std::span<const BucketRange> late = backend_.ranges(DrawList::late, 0);
    const std::span<const BucketRange> see_through = backend_.ranges(DrawList::see_through, 0);
    const std::span<const BucketRange> none;
    const std::span first = plan_.is_exact ? backend_.ranges(DrawList::combined, 0) : early;
    const std::span second = plan_.is_exact ? none : late;
    if (by_lowest_id) {
        draw(Clear::nothing, {{Pass::depth, late}});
        draw(Clear::colour, {{Pass::lowest_tied_ids, first}, {Pass::lowest_tied_ids, second}});
        draw_see_through(see_through);
    } else if (has_depth && early_has_colour) {
        draw_colour(Clear::nothing, late, none, see_through);
    } else {
        draw_colour(colour_clear(has_depth), first, second, see_through);
    }
    return milliseconds;
}

double FramePasses::query_and_draw(Pass pass, const Stage& stage, DrawBatches& batches) const {
    const View& camera = plan_.camera();
    const bool began = begin_camera_pass(pass, Clear::colour_and_depth);
    const DrawState opaque(pass, camera, plan_.ties, plan_.polygon_offset, device_);
    const DrawState see_through(Pass::ids_over, camera, plan_.ties, plan_.polygon_offset, device_);
    LevelChoices levels;
    std::vector<BucketRange> ranges;
    std::exception_ptr failure;
    const auto draw_list = [&](DrawStage part, const InstanceList& list) noexcept {
        if (failure || (pass == Pass::depth && part != DrawStage::occluders)) return;
        try {
            note_levels(list.ids, list.levels, levels);
            batches.clear();
            batches.append(stage, batches.grouped(stage, list.ids, levels), levels, ranges);
            backend_.set_draws(batches);
            const DrawState& state = part == DrawStage::see_through ? see_through : opaque;
            for (const BucketRange& range : ranges) {
                backend_.draw(state.for_range(range, camera), range, Source::host);
            }
        } catch (...) {
            failure = std::current_exception();
        }
    };
    const Stopwatch stopwatch;
    or_throw(backend_.query_culler()->draw(plan_.stated_views.front(), draw_list));
    const double milliseconds = stopwatch.milliseconds();
    if (failure) std::rethrow_exception(failure);
    if (began) backend_.end_pass();
    return milliseconds;
}

void FramePasses::draw_listed_shadows(const ListedRanges& ranges) const {
    draw_shadows([&](std::uint32_t view) {
        const std::size_t list = ranges.casters.size() == 1 ? 0 : view - 1;
        draw_ranges({Pass::depth, ranges.casters[list]}, plan_.views[view]);
    });
}

void FramePasses::draw_listed(const ListedRanges& ranges, bool has_depth) const {
    if (plan_.picture == Picture::none) return;
    draw_colour(colour_clear(has_depth), ranges.opaque, {}, ranges.see_through);
}

void FramePasses::draw_screen(Shader shader, Target output, Target see_through) const {
    const std::array<std::pair<Binding, Target>, 4> textures{
        {{Binding::ids, Target::ids},
         {Binding::see_through, see_through},
         {Binding::depths, Target::depth},
         {Binding::shadow_atlas, Target::shadow_atlas}}};
    const Size size = output_size(plan_.camera(), output);
    backend_.begin_pass({.colour = output,
                         .area = {0, 0, size.width, size.height},
                         .textures = {textures.data(), output == Target::shaded ? 4U : 3U}});
    backend_.draw_screen(shader);
    backend_.end_pass();
}

void FramePasses::resolve() const {
    if (!plan_.reads_picture()) return;
    const bool multisampled = plan_.camera().samples > 1;
    if (plan_.is_shaded()) {
        draw_screen(multisampled ? Shader::shade_multisampled : Shader::shade, Target::shaded,
                    Target::glass);
    }
    if (plan_.counts_lights) {
        draw_screen(multisampled ? Shader::count_lights_multisampled : Shader::count_lights,
                    Target::light_counts, Target::glass);
    }
    if (plan_.spreads_samples()) {
        draw_screen(multisampled ? Shader::spread_samples_multisampled : Shader::spread_samples,
                    Target::samples, plan_.has_hashes() ? Target::hashes : Target::ids);
    }
}

}  // namespace sightline::tools
