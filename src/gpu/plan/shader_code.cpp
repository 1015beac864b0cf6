#include "sightline/shader_code.hpp"

#include "gpu/plan/program_list.hpp"
#include "support/errors.hpp"

namespace sightline {

Result<std::string> shader_code(const PlanProgram& program, ShaderLanguage language) noexcept {
    return guarded([&]() -> Result<std::string> {
        return gpu::portable_code(gpu::program_of(program), language);
    });
}

}  // namespace sightline
