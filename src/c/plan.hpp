#pragma once

#include <vector>

#include "c/gpu.hpp"
#include "sightline/c/plan.h"
#include "sightline/plan.hpp"

namespace sightline::c {

SIGHTLINE_TWINS(BufferDesc, id, bytes, memory, role, name);
SIGHTLINE_TWINS(PlanProgram, name, workgroup_size, read_only_count, writable_count, access, depth,
                usual, shader, specialisation);

/// Turns the status of a host's callback into a result.
Result<void> outcome_of(SlStatus status, const char* callback) noexcept;

/// The result points to `allocator`, which must outlive it.
PlanHost from_c(const SlPlanHost& host, SlPlanAllocator& allocator) noexcept;

/// Converts each plan into memory that it keeps.
class PlanBuffer {
public:
    SlPlan convert(const Plan& plan);

private:
    std::vector<SlUpload> uploads_;
    std::vector<SlStep> steps_;
    std::vector<SlReadBack> read_backs_;
};

}  // namespace sightline::c
