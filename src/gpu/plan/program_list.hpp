#pragma once

#include <vector>

#include "gpu/plan/plan.hpp"

namespace sightline::gpu {

PlanProgram describe(const Program& program);

/// The inverse. It throws `Error` for what `describe` cannot have given.
Program program_of(const PlanProgram& program);

/// All the programs that the host is told of before the first frame.
class ProgramList {
public:
    /// A program that is added twice is listed once.
    void add(std::span<const Program> programs, bool usual = false);

    /// Throws `Error` for one that was not added.
    [[nodiscard]] std::uint32_t index_of(const Program& program) const;

    [[nodiscard]] std::span<const PlanProgram> described() const noexcept { return described_; }

private:
    std::vector<Program> programs_;
    std::vector<PlanProgram> described_;
};

}  // namespace sightline::gpu
