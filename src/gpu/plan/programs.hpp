#pragma once

#include <pass_names.h>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "sightline/shader_code.hpp"

namespace sightline::gpu {

/// The most storage buffers that a shader may use.
inline constexpr std::uint32_t max_bindings = 8;

/// Shaders that share tables declare them by the same numbers, which are below this.
inline constexpr std::uint32_t binding_numbers = 32;

/// One for each `sightline_add_pass` in the CMake files.
enum class Shader : std::uint8_t {
#define SIGHTLINE_ENUMERATOR(name) name,
    SIGHTLINE_PASSES(SIGHTLINE_ENUMERATOR)
#undef SIGHTLINE_ENUMERATOR
};

/// A shader, and its specialisation constants 0, 1 and 2. It may ignore any of them.
struct Program {
    Shader shader{};
    std::uint32_t variant = 0;   ///< Bits that choose among its paths.
    std::uint32_t width = 1;     ///< For `local_size_x_id = 1`.
    std::uint32_t capacity = 1;  ///< Sizes its shared memory.
    bool operator==(const Program&) const = default;
};

enum class Access : std::uint8_t { read = 1, write = 2, read_write = 3 };

/// A storage buffer that a shader uses.
struct Slot {
    std::uint32_t number = 0;  ///< The binding that its source declares.
    Access access = Access::read_write;
};

/// Those that it only reads come first, and each kind by ascending number. Compiled code binds
/// slot i at binding i.
std::span<const Slot> slots_of(Shader shader);

const char* name_of(Shader shader) noexcept;

bool samples_depth(Shader shader) noexcept;
bool samples_multisampled(Shader shader) noexcept;

/// Of its workgroups. Some shaders ignore `Program::width`.
std::uint32_t width_of(const Program& program) noexcept;

/// The slots are in set 0, and the depth image is set 1.
std::vector<std::uint32_t> spirv_of(Shader shader);

/// The same shader for OpenGL, in pieces, without the version line. The push constants are the
/// uniform `uvec4 pass_words[8]`, and specialisation constant n is SPIRV_CROSS_CONSTANT_ID_n.
std::span<const char* const> glsl_of(Shader shader) noexcept;

/// Appends the macros of the program's specialisation constants to `text`, and then the pieces.
std::string specialised(std::string text, std::span<const char* const> pieces,
                        const Program& program);

/// The program for a host without push constants or specialisation constants: SPIR-V's bytes, or
/// text. cmake/port_pass.cmake places its bindings. Throws if the build had no SPIRV-Cross.
std::string portable_code(const Program& program, ShaderLanguage language);

}  // namespace sightline::gpu
