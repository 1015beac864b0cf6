#pragma once

#include <gmock/gmock.h>

#include <map>
#include <memory>
#include <numeric>
#include <optional>

#include "host.hpp"
#include "spy.hpp"
#include "suite/placing.hpp"
#include "support/back_ends.hpp"

namespace sightline::tests {

using tools::or_throw;

inline constexpr Box unit_box{{-0.5F, -0.5F, -0.5F}, {0.5F, 0.5F, 0.5F}};

inline Ids ids_below(std::uint32_t end) {
    Ids ids(end);
    std::iota(ids.begin(), ids.end(), 0);
    return ids;
}

template <typename Value>
std::optional<ErrorCode> failure_of(const Result<Value>& result) {
    return result ? std::nullopt : std::optional(result.error().code());
}

/// Without validation. It is never destroyed: that keeps the driver loaded, whose globals the leak
/// checker would otherwise report.
inline const tools::Device& plain_device(tools::Api api) {
    static std::array<const tools::Device*, 2> devices{};
    const tools::Device*& device = devices.at(static_cast<std::size_t>(api));
    if (device == nullptr) device = tools::open_device(api).release();
    return *device;
}

/// A scene with a cube's mesh, a camera, and a device whose validation must stay silent.
class GpuTest : public testing::TestWithParam<BackEnd> {
protected:
    GpuTest() {
        spy = {};
        plain_device(GetParam());
        if (!device) device = open_validated(GetParam());
    }
    /// SDL's are kept, with the pipelines that they have compiled.
    static void TearDownTestSuite() {
        devices.erase("vulkan");
        devices.erase("opengl");
    }
    void TearDown() override {
        EXPECT_THAT(device->take_validation_messages(), testing::IsEmpty());
    }

    /// Ids count from 0.
    InstanceHandle add_cube(const Transform& transform, InstanceFlags flags = {}) {
        return or_throw(
            scene.add({.mesh = cube, .transform = transform, .id = next_id++, .flags = flags}));
    }

    /// Small ones, in rows of 100, all in view.
    std::vector<InstanceHandle> add_cubes(std::uint32_t count, double distance) {
        std::vector<InstanceHandle> handles;
        for (std::uint32_t i = 0; i < count; ++i) {
            const double x = i % 100 / 100.0 - 0.5;
            const double y = 0.8 * i / count - 0.4;
            handles.push_back(add_cube(at({.centre = {x * distance, y * distance, -distance}})));
        }
        return handles;
    }

    void commit() { or_throw(scene.commit()); }

    /// Commits the scene, too.
    Host make_host(const HostDesc& desc = {}) {
        commit();
        return {*device, scene, desc};
    }

    static inline auto& devices = *new std::map<std::string, std::unique_ptr<tools::Device>>;
    std::unique_ptr<tools::Device>& device = devices[GetParam().name()];
    Scene scene = or_throw(Scene::create());
    MeshHandle cube = or_throw(scene.add_mesh({.bounds = unit_box, .range = {0, 36}}));
    View view = camera(host_lens);
    std::uint32_t next_id = 0;
};

#define RUN_ON_THESE(Suite, back_ends) \
    INSTANTIATE_TEST_SUITE_P(, Suite, back_ends, testing::PrintToStringParamName())
#define RUN_ON(Suite, ...) RUN_ON_THESE(Suite, testing::Values(__VA_ARGS__))
#define RUN_ON_EVERY_BACK_END(Suite) RUN_ON_THESE(Suite, testing::ValuesIn(every_back_end()))
#define RUN_ON_VULKAN_AND_SDL(Suite) RUN_ON_THESE(Suite, testing::ValuesIn(back_ends_on_vulkan()))
#define RUN_ON_BOTH_APIS(Suite) RUN_ON(Suite, tools::Api::vulkan, tools::Api::opengl)

}  // namespace sightline::tests
