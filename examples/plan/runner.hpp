// The back end of docs/back-ends.md. OpenGL stands in for an engine's own graphics layer.
#pragma once

#include <sightline/conformance.hpp>
#include <unordered_map>

#include "host.hpp"

/// Runs plans in the current context, and waits for each. Its objects go with the context.
class Runner {
public:
    void start(std::span<const sightline::PlanProgram> programs);

    /// `depths` has a texture for each view. It changes the bound program and storage buffers.
    sightline::Result<void> run(const sightline::Plan& plan, std::span<const GLuint> depths = {});

    [[nodiscard]] GLuint buffer(sightline::BufferId id) const { return buffers_.at(id); }

private:
    sightline::Result<GLuint> pipeline(std::uint32_t program);
    sightline::Result<void> dispatch(const sightline::steps::Dispatch& step,
                                     std::span<const GLuint> depths);

    std::span<const sightline::PlanProgram> programs_;
    std::unordered_map<std::uint32_t, GLuint> pipelines_;
    std::unordered_map<sightline::BufferId, GLuint> buffers_;
    GLuint constants_ = 0;
    GLuint sampler_ = 0;
};

/// Lets the conformance kit drive a runner.
class RunnerUnderTest : public sightline::ConformanceRunner {
public:
    sightline::Result<void> start(std::span<const sightline::PlanProgram> programs) override;
    sightline::Result<void> run(const sightline::Plan& plan,
                                std::span<const sightline::ConformanceDepth> depths) override;

    Runner runner;
};
