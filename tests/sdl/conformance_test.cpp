#include <gmock/gmock.h>

#include "sdl/plan_runner.hpp"
#include "sdl/sdl_device.hpp"
#include "sightline/conformance.hpp"
#include "support/errors.hpp"

namespace sightline::tests {
namespace {

/// The back end's own plan runner, as the kit wants one.
class SdlRunner final : public ConformanceRunner {
public:
    explicit SdlRunner(const SdlDevice& device) : device_(device) {}

    Result<void> start(std::span<const PlanProgram> programs) override {
        return guarded([&]() -> Result<void> {
            runner_.emplace(device_.host(1), programs);
            return {};
        });
    }

    Result<void> run(const Plan& plan, std::span<const ConformanceDepth> depths) override {
        return guarded([&]() -> Result<void> {
            SDL_GPUCommandBuffer* commands = device_.begin();
            std::vector<SdlOwned<SDL_GPUTexture>> textures;
            std::vector<SdlDepth> own(depths.size());
            for (std::size_t view = 0; view < depths.size(); ++view) {
                const auto& [width, height, texels] = depths[view];
                if (texels.empty()) continue;
                textures.push_back(device_.make_depth(width, height));
                own[view] = {textures.back().get(), SDL_GPU_TEXTUREFORMAT_D32_FLOAT, width, height};
                device_.upload(commands, texels, own[view]);
            }
            runner_->run(commands, plan, {.depths = own}, 0);
            device_.wait(device_.submit(commands));
            runner_->deliver(0);
            return {};
        });
    }

private:
    const SdlDevice& device_;
    std::optional<sdl::PlanRunner> runner_;
};

TEST(SdlConformance, ThePlanRunnerPassesTheKit) {
    for (const Layer layer : {Layer::sdl, Layer::sdl_with_hlsl}) {
        const SdlDevice device(layer);
        SdlRunner runner(device);
        const ConformanceReport report =
            tools::or_throw(check_conformance(sdl::describe(device.host(1)), runner));
        EXPECT_TRUE(report.passed) << report.message;
    }
}

}  // namespace
}  // namespace sightline::tests
