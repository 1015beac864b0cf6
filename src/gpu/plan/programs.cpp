#include "gpu/plan/programs.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "gpu/plan/spirv.hpp"
#include "support/errors.hpp"

#include <passes.spv.h>

namespace sightline::gpu {
namespace {

using namespace spirv;
using Words = std::span<const std::uint32_t>;

#define SIGHTLINE_CODE(name) Words(name##_spv),
constexpr std::array all_spirv{SIGHTLINE_PASSES(SIGHTLINE_CODE)};
#define SIGHTLINE_NAME(name) #name,
constexpr std::array all_names{SIGHTLINE_PASSES(SIGHTLINE_NAME)};

/// What is known of a variable, or of the type that it gets the rest from.
struct Declared {
    bool is_buffer = false;
    Access access = Access::read_write;
    std::size_t binding_word = 0;
    bool used = false;
};

/// By id. Read from the code, so that what a plan says of a shader cannot drift from it.
std::map<std::uint32_t, Declared> storage_buffers_of(Words code) {
    std::map<std::uint32_t, Declared> ids;
    const auto inherit = [&](std::uint32_t id, std::uint32_t type) {
        const auto found = ids.find(type);
        if (found == ids.end()) return;
        ids[id].is_buffer = found->second.is_buffer;
        ids[id].access = found->second.access;
    };
    for (std::size_t at = header_words; at < code.size(); at += length_of(code[at])) {
        const Words words = code.subspan(at);
        const std::uint32_t op = op_of(words[0]);
        if (op == op_decorate) {
            if (words[2] == decoration_buffer_block) ids[words[1]].is_buffer = true;
            if (words[2] == decoration_binding) ids[words[1]].binding_word = at + 3;
        } else if (op == op_member_decorate) {
            if (words[3] == decoration_non_writable) ids[words[1]].access = Access::read;
            if (words[3] == decoration_non_readable) ids[words[1]].access = Access::write;
        } else if (op == op_type_pointer) {
            inherit(words[1], words[3]);
        } else if (op == op_variable) {
            inherit(words[2], words[1]);
        } else if ((op == op_access_chain || op == op_array_length) && ids.contains(words[3])) {
            ids[words[3]].used = true;
        }
    }
    std::erase_if(
        ids, [](const auto& id) { return !id.second.is_buffer || id.second.binding_word == 0; });
    return ids;
}

std::vector<Slot> find_slots(std::size_t shader) {
    const Words code = all_spirv[shader];
    std::vector<Slot> slots;
    for (const auto& [id, buffer] : storage_buffers_of(code)) {
        if (buffer.used) slots.push_back({code[buffer.binding_word], buffer.access});
    }
    std::ranges::sort(slots, {}, &Slot::number);
    if (slots.size() > max_bindings || (!slots.empty() && slots.back().number >= binding_numbers) ||
        std::ranges::adjacent_find(slots, {}, &Slot::number) != slots.end()) {
        throw make_error(ErrorCode::limit,
                         "the shader %s uses %zu storage buffers; it may have %u, with different "
                         "numbers below %u",
                         all_names[shader], slots.size(), max_bindings, binding_numbers);
    }
    std::stable_partition(slots.begin(), slots.end(),
                          [](const Slot& slot) { return slot.access == Access::read; });
    return slots;
}

struct Traits {
    bool samples_depth = false;
    bool multisampled = false;
    std::uint32_t fixed_width = 0;  // 0 if a program chooses it.
};

Traits find_traits(Words code) {
    Traits traits;
    std::uint32_t size_id = 0;
    for (std::size_t at = header_words; at < code.size(); at += length_of(code[at])) {
        const Words words = code.subspan(at);
        const std::uint32_t op = op_of(words[0]);
        if (op == op_type_image) {
            traits.samples_depth = true;
            traits.multisampled = words[6] != 0;
        }
        if (op == op_execution_mode && words[2] == mode_local_size) traits.fixed_width = words[3];
        if (op == op_decorate && words[2] == decoration_built_in &&
            words[3] == built_in_workgroup_size) {
            size_id = words[1];
        }
        if (op == op_spec_constant_composite && words[2] == size_id) traits.fixed_width = 0;
    }
    return traits;
}

const Traits& traits_of(Shader shader) noexcept {
    static const auto all_traits = [] {
        std::array<Traits, all_spirv.size()> traits;
        std::ranges::transform(all_spirv, traits.begin(), find_traits);
        return traits;
    }();
    return all_traits[static_cast<std::size_t>(shader)];
}

}  // namespace

bool samples_depth(Shader shader) noexcept {
    return traits_of(shader).samples_depth;
}

bool samples_multisampled(Shader shader) noexcept {
    return traits_of(shader).multisampled;
}

std::uint32_t width_of(const Program& program) noexcept {
    const std::uint32_t fixed = traits_of(program.shader).fixed_width;
    return fixed != 0 ? fixed : program.width;
}

std::span<const Slot> slots_of(Shader shader) {
    static const auto all_slots = [] {
        std::array<std::vector<Slot>, all_spirv.size()> slots;
        for (std::size_t i = 0; i < slots.size(); ++i) slots[i] = find_slots(i);
        return slots;
    }();
    return all_slots[static_cast<std::size_t>(shader)];
}

const char* name_of(Shader shader) noexcept {
    return all_names[static_cast<std::size_t>(shader)];
}

std::vector<std::uint32_t> spirv_of(Shader shader) {
    const Words source = all_spirv[static_cast<std::size_t>(shader)];
    const std::span<const Slot> slots = slots_of(shader);
    std::vector<std::uint32_t> code(source.begin(), source.end());
    for (const auto& [id, buffer] : storage_buffers_of(source)) {
        std::uint32_t& binding = code[buffer.binding_word];
        const auto slot = std::ranges::find(slots, binding, &Slot::number);
        binding = buffer.used ? static_cast<std::uint32_t>(slot - slots.begin()) : 0;
    }
    return code;
}

}  // namespace sightline::gpu
