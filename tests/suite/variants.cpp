#include "variants.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <initializer_list>
#include <iterator>

#include "support/full_run.hpp"

namespace sightline::tests {
namespace {

using namespace tools;

/// A departure from a method's defaults.
struct Change {
    const char* name;
    void (*apply)(Variant&);
};

constexpr Change backing_off{
    "backing_off", [](Variant& v) { v.options.gpu.back_off = v.options.cpu.back_off = true; }};
constexpr Change no_draw_count{"no_draw_count",
                               [](Variant& v) { v.device.features.draw_count = false; }};
constexpr Change no_multi_draw{"no_multi_draw",
                               [](Variant& v) { v.device.features.multi_draw = false; }};
constexpr Change no_first_instance{"no_first_instance",
                                   [](Variant& v) { v.device.features.first_instance = false; }};
constexpr Change no_features{"no_features", [](Variant& v) { v.device.features = {}; }};
constexpr Change separate{"separate",
                          [](Variant& v) { v.options.gpu.layout = DrawLayout::separate; }};
constexpr Change unordered{"unordered",
                           [](Variant& v) { v.options.gpu.layout = DrawLayout::unordered; }};
constexpr Change no_tight_tests{"no_tight_tests",
                                [](Variant& v) { v.options.gpu.tight_tests = false; }};
constexpr Change both_phases{"both_phases",
                             [](Variant& v) { v.options.colour_in_both_phases = true; }};
constexpr Change three_in_flight{"3_in_flight", [](Variant& v) { v.options.frames_in_flight = 3; }};
constexpr Change few_workgroups{"16_workgroups", [](Variant& v) { v.options.max_workgroups = 16; }};
// The shapes of work that real GPUs get, and those of Vulkan's smallest limits.
constexpr Change large_gpu{"large_gpu",
                           [](Variant& v) { v.options.gpu.tuning = {.processors = 132}; }};
constexpr Change small_gpu{
    "small_gpu", [](Variant& v) { v.options.gpu.tuning = {.processors = 3, .max_width = 256}; }};
constexpr Change least_limits{
    "least_limits", [](Variant& v) { v.options.gpu.tuning = {.processors = 1, .max_width = 128}; }};
constexpr Change light_masks{"light_masks", [](Variant& v) {
                                 v.options.light_grid.output = LightOutput::masks;
                                 v.is_lit = true;
                             }};
constexpr Change short_light_list{"short_light_list", [](Variant& v) {
                                      v.options.light_grid.list_capacity = 4096;
                                      v.is_lit = true;
                                  }};
constexpr Change from_minus_one{"from_minus_one",
                                [](Variant& v) { v.device.clip_control = false; }};
constexpr Change version_3_3{"3_3", [](Variant& v) {
                                 v.device.only_opengl_3_3 = true;
                                 v.is_lit = true;
                             }};
constexpr Change weighing_costs{"weighing_costs", [](Variant& v) { v.options.queries = {}; }};
constexpr Change classic{
    "classic", [](Variant& v) { v.options.queries = {.algorithm = QueryAlgorithm::classic}; }};
constexpr Change two_threads{"2_threads", [](Variant& v) { v.options.cpu.threads = 2; }};
constexpr Change on_opengl{"on_opengl", [](Variant& v) { v.api = Api::opengl; }};

Variant make(const std::string& name, Method method, std::initializer_list<Change> changes = {}) {
    Variant variant{.name = name,
                    .api = api_of(method).value_or(Api::vulkan),
                    .is_lit = full_run() || (changes.size() == 0 && culls_in_shaders(method))};
    variant.options.method = method;
    for (const Change& change : changes) {
        variant.name += std::string("_") + change.name;
        change.apply(variant);
    }
    return variant;
}

}  // namespace

std::vector<Variant> gpu_variants() {
    const auto vulkan = [](auto... changes) {
        return make("vulkan", Method::vulkan, {changes...});
    };
    const auto opengl = [](auto... changes) {
        return make("opengl", Method::opengl, {changes...});
    };
    std::vector<Variant> variants{vulkan(), opengl()};
    if (!full_run()) {
        variants.insert(
            variants.end(),
            {vulkan(backing_off, no_draw_count, three_in_flight),
             vulkan(no_features, few_workgroups, light_masks, least_limits),
             vulkan(no_multi_draw, separate, no_tight_tests), vulkan(no_first_instance, unordered),
             vulkan(large_gpu),
             opengl(no_draw_count, from_minus_one, three_in_flight, short_light_list, small_gpu),
             opengl(no_features, few_workgroups, both_phases)});
        return variants;
    }
    for (const Change& change :
         {backing_off, no_draw_count, no_multi_draw, no_first_instance, no_features, separate,
          unordered, no_tight_tests, both_phases, three_in_flight, few_workgroups, light_masks,
          short_light_list, large_gpu, small_gpu, least_limits}) {
        variants.insert(variants.end(), {vulkan(change), opengl(change)});
    }
    variants.push_back(opengl(from_minus_one));
    return variants;
}

std::vector<Variant> cpu_variants() {
    std::vector<Variant> variants;
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        variants.push_back(make(std::string("cpu_") + hwy::TargetName(target), Method::cpu));
        variants.back().simd_target = target;
    }
    variants.front().is_lit = true;
    return variants;
}

std::vector<Variant> all_variants() {
    std::vector<Variant> variants = gpu_variants();
    std::ranges::copy(cpu_variants(), std::back_inserter(variants));
    variants.insert(variants.end(),
                    {make("queries", Method::queries),
                     make("queries", Method::queries, {weighing_costs, version_3_3}),
                     make("queries", Method::queries, {classic}),
                     make("cpu", Method::cpu, {backing_off, two_threads, on_opengl}),
                     make("frustum", Method::frustum)});
    if (full_run()) {
        variants.insert(variants.end(), {make("queries", Method::queries, {version_3_3}),
                                         make("queries", Method::queries, {weighing_costs}),
                                         make("queries", Method::queries, {classic, version_3_3})});
    }
    return variants;
}

std::vector<Variant> lit_variants() {
    std::vector<Variant> variants = all_variants();
    std::erase_if(variants, [](const Variant& variant) { return !variant.is_lit; });
    return variants;
}

}  // namespace sightline::tests
