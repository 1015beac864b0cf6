#include <cstdint>

#include "gpu/pass_plan.hpp"

#include <apply_edits.spv.h>
#include <build_pyramid.spv.h>
#include <build_pyramid_multisampled.spv.h>
#include <cull.spv.h>
#include <place_instances.spv.h>
#include <test_faces.spv.h>
#include <test_faces_multisampled.spv.h>
#include <write_lists.spv.h>

namespace sightline::gpu {

std::span<const std::uint32_t> spirv_of(Shader shader) noexcept {
    switch (shader) {
        case Shader::apply_edits:
            return apply_edits_spv;
        case Shader::place_instances:
            return place_instances_spv;
        case Shader::cull:
            return cull_spv;
        case Shader::build_pyramid:
            return build_pyramid_spv;
        case Shader::build_pyramid_multisampled:
            return build_pyramid_multisampled_spv;
        case Shader::test_faces:
            return test_faces_spv;
        case Shader::test_faces_multisampled:
            return test_faces_multisampled_spv;
        case Shader::write_lists:
            return write_lists_spv;
    }
    return {};
}

}  // namespace sightline::gpu
