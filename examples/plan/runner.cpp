#include "runner.hpp"

#include <sightline/shader_code.hpp>

using namespace sightline;

void Runner::start(std::span<const PlanProgram> programs) {
    for (const auto& [program, name] : pipelines_) glDeleteProgram(name);
    pipelines_.clear();
    programs_ = programs;
    if (constants_ != 0) return;
    glCreateBuffers(1, &constants_);
    glCreateSamplers(1, &sampler_);
    glSamplerParameteri(sampler_, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glSamplerParameteri(sampler_, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glSamplerParameteri(sampler_, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(sampler_, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

Result<GLuint> Runner::pipeline(std::uint32_t program) {
    if (pipelines_.contains(program)) return pipelines_[program];
    const Result<std::string> code = shader_code(programs_[program], ShaderLanguage::glsl);
    if (!code) return code.error();
    const char* text = code->c_str();
    return pipelines_[program] = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
}

Result<void> Runner::dispatch(const steps::Dispatch& step, std::span<const GLuint> depths) {
    const Result<GLuint> name = pipeline(step.program);
    if (!name) return name.error();
    glUseProgram(*name);
    for (GLuint i = 0; i < programs_[step.program].binding_count(); ++i) {
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffer(step.buffers[i]));
    }
    glNamedBufferData(constants_, std::ssize(step.constants), step.constants.data(),
                      GL_STREAM_DRAW);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, constants_);
    if (step.depth_view != steps::no_depth) {
        glBindTextureUnit(0, depths[step.depth_view]);
        glBindSampler(0, sampler_);
    }
    glDispatchCompute(step.workgroups[0], step.workgroups[1], step.workgroups[2]);
    return {};
}

Result<void> Runner::run(const Plan& plan, std::span<const GLuint> depths) {
    for (const BufferId id : plan.retired) {
        glDeleteBuffers(1, &buffers_[id]);
        buffers_.erase(id);
    }
    for (const BufferDesc& desc : plan.created) {
        glDeleteBuffers(1, &buffers_[desc.id]);  // A discarded plan may have made it.
        glCreateBuffers(1, &buffers_[desc.id]);
        glNamedBufferData(buffer(desc.id), GLsizeiptr(desc.bytes), nullptr, GL_DYNAMIC_COPY);
    }
    for (const auto& [id, bytes] : plan.uploads) {
        glNamedBufferSubData(buffer(id), 0, std::ssize(bytes), bytes.data());
    }
    for (const Step& step : plan.steps) {
        if (const auto* work = std::get_if<steps::Dispatch>(&step)) {
            if (Result<void> done = dispatch(*work, depths); !done) return done;
        } else {
            glMemoryBarrier(GL_ALL_BARRIER_BITS);
        }
    }
    for (const auto& [id, bytes] : plan.read_backs) {
        glGetNamedBufferSubData(buffer(id), 0, std::ssize(bytes), bytes.data());
    }
    if (glGetError() != GL_NO_ERROR) return Error(ErrorCode::device, "OpenGL refused a call");
    return {};
}

Result<void> RunnerUnderTest::start(std::span<const PlanProgram> programs) {
    runner.start(programs);
    return {};
}

Result<void> RunnerUnderTest::run(const Plan& plan, std::span<const ConformanceDepth> depths) {
    std::vector<GLuint> textures;
    for (const ConformanceDepth& depth : depths) {
        const auto width = GLsizei(depth.width);
        const auto height = GLsizei(depth.height);
        glCreateTextures(GL_TEXTURE_2D, 1, &textures.emplace_back());
        glTextureStorage2D(textures.back(), 1, GL_DEPTH_COMPONENT32F, width, height);
        glTextureSubImage2D(textures.back(), 0, 0, 0, width, height, GL_DEPTH_COMPONENT, GL_FLOAT,
                            depth.texels.data());
    }
    const Result<void> done = runner.run(plan, textures);
    glDeleteTextures(GLsizei(textures.size()), textures.data());
    return done;
}
