#pragma once

#include <cstddef>
#include <cstdint>

// From the SPIR-V specification.
namespace sightline::gpu::spirv {

inline constexpr std::size_t header_words = 5;

inline constexpr std::uint32_t op_execution_mode = 16;
inline constexpr std::uint32_t op_type_image = 25;
inline constexpr std::uint32_t op_type_pointer = 32;
inline constexpr std::uint32_t op_constant = 43;
inline constexpr std::uint32_t op_spec_constant = 50;
inline constexpr std::uint32_t op_spec_constant_composite = 51;
inline constexpr std::uint32_t op_variable = 59;
inline constexpr std::uint32_t op_access_chain = 65;
inline constexpr std::uint32_t op_array_length = 68;
inline constexpr std::uint32_t op_decorate = 71;
inline constexpr std::uint32_t op_member_decorate = 72;

inline constexpr std::uint32_t mode_local_size = 17;

inline constexpr std::uint32_t decoration_spec_id = 1;
inline constexpr std::uint32_t decoration_buffer_block = 3;
inline constexpr std::uint32_t decoration_built_in = 11;
inline constexpr std::uint32_t decoration_non_writable = 24;
inline constexpr std::uint32_t decoration_non_readable = 25;
inline constexpr std::uint32_t decoration_binding = 33;

inline constexpr std::uint32_t built_in_workgroup_size = 25;

/// Of an instruction, from its first word.
constexpr std::uint32_t op_of(std::uint32_t word) {
    return word & 0xFFFF;
}
constexpr std::uint32_t length_of(std::uint32_t word) {
    return word >> 16;
}

}  // namespace sightline::gpu::spirv
