// Direct3D and Metal cannot run here, so their code is held against SDL3's rules for bindings, and
// against the limits of their specifications.

#include <gmock/gmock.h>

#include <cstring>
#include <map>
#include <regex>
#include <set>

#include "sightline/shader_code.hpp"
#include "support/shader_tools.hpp"

namespace sightline::tests {
namespace {

using testing::HasSubstr, testing::Not;

/// One variant of each pass at each of its widths and sizes of shared memory.
std::vector<PlanProgram> programs_within(const DeviceLimits& limits) {
    const Scene scene = *Scene::create();
    const PlanCuller culler = *PlanCuller::create(
        {.limits = limits}, scene, {.early_near_to_far = true, .instance_words = true});
    std::vector<PlanProgram> programs;
    std::set<std::array<std::uint32_t, 3>> seen;
    for (const PlanProgram& program : culler.programs()) {
        if (seen.insert({program.shader, program.workgroup_size[0], program.specialisation[2]})
                .second)
            programs.push_back(program);
    }
    EXPECT_GE(programs.size(), 15U);
    return programs;
}

/// The first group of each match, by the number in the second.
std::map<std::size_t, std::string> numbered(const std::string& text, const std::string& pattern,
                                            int name = 1, int number = 2) {
    const std::regex expression(pattern);
    std::map<std::size_t, std::string> found;
    for (std::sregex_iterator at(text.begin(), text.end(), expression), end; at != end; ++at) {
        EXPECT_TRUE(found.emplace(std::stoul(at->str(number)), at->str(name)).second) << at->str();
    }
    return found;
}

/// The lines that hold `word`, since regular expressions are slow.
std::string lines_with(const std::string& text, const char* word) {
    std::string lines;
    for (std::size_t at = text.find(word); at != std::string::npos; at = text.find(word, at)) {
        const std::size_t start = text.rfind('\n', at) + 1;
        at = text.find('\n', at);
        lines += text.substr(start, at - start) + "\n";
    }
    return lines;
}

void expect_run(const std::map<std::size_t, std::string>& found, std::size_t first,
                std::size_t count) {
    EXPECT_EQ(found.size(), count);
    for (const auto& [number, name] : found) EXPECT_EQ(number, first++) << name;
}

/// With each element as large as its alignment, which no API exceeds.
std::uint32_t shared_bytes_of(const PlanProgram& program) {
    const std::string folded = run_shader_tool("spirv-opt --fold-spec-const-op-composite",
                                               *shader_code(program, ShaderLanguage::spirv));
    std::vector<std::uint32_t> code(folded.size() / 4);
    std::memcpy(code.data(), folded.data(), folded.size());
    std::map<std::uint32_t, std::uint32_t> values;  // The bytes of types, and constants.
    std::uint32_t bytes = 0;
    for (std::size_t at = 5; at < code.size(); at += code[at] >> 16) {
        const auto words = std::span(code).subspan(at, code[at] >> 16);
        constexpr std::uint32_t workgroup = 4;
        switch (words[0] & 0xFFFF) {
            case 20:
            case 21:
            case 22:
                values[words[1]] = 4;
                break;  // Scalars.
            case 23:
                values[words[1]] = words[3] == 2 ? 8 : 16;
                break;  // Vectors.
            case 24:
                values[words[1]] = values[words[2]] * words[3];
                break;  // Matrices.
            case 28:
                values[words[1]] = values[words[2]] * values.at(words[3]);
                break;  // Arrays.
            case 30:
                for (const std::uint32_t member : words.subspan(2))
                    values[words[1]] += values[member];
                break;
            case 32:
                values[words[1]] = values[words[3]];
                break;  // Pointers.
            case 43:
                values[words[2]] = words[3];
                break;  // Constants.
            case 59:
                bytes += words[3] == workgroup ? values[words[1]] : 0;
                break;  // Variables.
            default:
                break;
        }
    }
    return bytes;
}

TEST(ShaderCode, TheGlslAndTheHlslOfEveryPassCompileToValidSpirv) {
    std::set<std::uint32_t> seen;
    for (const PlanProgram& program : programs_within({})) {
        if (!seen.insert(program.shader).second) continue;
        SCOPED_TRACE(program.name);
        const std::string glsl = *shader_code(program, ShaderLanguage::glsl);
        const std::string hlsl = *shader_code(program, ShaderLanguage::hlsl);
        EXPECT_NO_THROW(run_shader_tool("glslangValidator --quiet -G -S comp", glsl));
        for (const std::string& spirv :
             {spirv_from_hlsl(hlsl), *shader_code(program, ShaderLanguage::spirv)}) {
            EXPECT_NO_THROW(run_shader_tool("spirv-opt --target-env=vulkan1.0", spirv));
        }
    }
}

TEST(ShaderCode, HlslHasTheRegistersThatSdlBinds) {
    for (const PlanProgram& program : programs_within({})) {
        SCOPED_TRACE(program.name);
        const std::string lines =
            lines_with(*shader_code(program, ShaderLanguage::hlsl), "register(");
        const std::size_t images = program.depth != SampledDepth::none ? 1 : 0;
        expect_run(numbered(lines, R"((Texture2D).*\(t(\d+), space0)"), 0, images);
        expect_run(numbered(lines, R"(\b(ByteAddressBuffer) .*\(t(\d+), space0)"), images,
                   program.read_only_count);
        expect_run(numbered(lines, R"((RWByteAddressBuffer) .*\(u(\d+), space1)"), 0,
                   program.writable_count);
        expect_run(numbered(lines, R"((cbuffer) .*\(b(\d+), space2)"), 0, 1);
        if (program.depth == SampledDepth::single_sample) {
            expect_run(numbered(lines, R"((SamplerState) .*\(s(\d+), space0)"), 0, 1);
        }
    }
}

TEST(ShaderCode, MslHasTheSameBuffersAsGlslAfterItsConstantsAndNoFastMath) {
    for (const PlanProgram& program : programs_within({})) {
        SCOPED_TRACE(program.name);
        const std::string msl = *shader_code(program, ShaderLanguage::msl);
        const std::string entry = lines_with(msl, "kernel void main0(");
        const auto buffers = numbered(entry, R"(([\w ]+)& [\w ]+\[\[buffer\((\d+))");
        const auto blocks =
            numbered(lines_with(*shader_code(program, ShaderLanguage::glsl), "std430"),
                     R"(binding = (\d+)\).* (\w+)\n)", 2, 1);
        expect_run(blocks, 0, program.binding_count());
        expect_run(buffers, 0, program.binding_count() + 1);
        EXPECT_THAT(buffers.at(0), HasSubstr("constant pass_block"));
        for (const auto& [binding, block] : blocks) {
            const std::string& argument = buffers.at(binding + 1);
            EXPECT_THAT(argument, testing::EndsWith("device " + block));
            EXPECT_EQ(argument.find("const ") != std::string::npos,
                      binding < program.read_only_count);
        }
        expect_run(numbered(entry, R"((\w+) \[\[texture\((\d+))"), 0,
                   program.depth != SampledDepth::none ? 1 : 0);
        EXPECT_THAT(msl, Not(HasSubstr("function_constant")));
        EXPECT_THAT(msl, HasSubstr("#pragma METAL fp math_mode(safe)"));
    }
}

TEST(ShaderCode, EveryPassFitsTheLeastLimitsAndThoseOfDirect3d) {
    for (const DeviceLimits& limits : {DeviceLimits{}, {.max_width = 1024}}) {
        std::uint32_t most = 0;
        for (const PlanProgram& program : programs_within(limits)) {
            const std::uint32_t bytes = shared_bytes_of(program);
            EXPECT_LE(bytes, 16384U) << program.name;
            EXPECT_LE(program.workgroup_size[0], limits.max_width) << program.name;
            most = std::max(most, bytes);
        }
        EXPECT_GT(most, 4096U) << "the count of bytes works";
    }
}

}  // namespace
}  // namespace sightline::tests
