#pragma once

#include <gmock/gmock.h>

#include <memory>
#include <numeric>
#include <optional>

#include "host.hpp"
#include "suite/placing.hpp"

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

/// Without the layers. It is never destroyed: that keeps the driver loaded, whose globals the leak
/// checker would otherwise report.
inline const tools::VulkanDevice& plain_device() {
    static const auto* const device = new tools::VulkanDevice;
    return *device;
}

/// A scene with a cube's mesh, a camera, and a device whose validation layers must stay silent.
class GpuTest : public testing::Test {
protected:
    static void SetUpTestSuite() {
        plain_device();
        device = std::make_unique<tools::VulkanDevice>(tools::DeviceOptions{.validate = true});
    }
    static void TearDownTestSuite() { device.reset(); }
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

    static inline std::unique_ptr<tools::VulkanDevice> device;
    Scene scene = or_throw(Scene::create());
    MeshHandle cube = or_throw(scene.add_mesh({.bounds = unit_box, .range = {0, 36}}));
    View view = camera(host_lens);
    std::uint32_t next_id = 0;
};

}  // namespace sightline::tests
