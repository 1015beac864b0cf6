// CMakeLists.txt runs these with no Vulkan driver, and with Mesa held to OpenGL 3.3.

#include <gmock/gmock.h>

#include <cstdlib>

#include "loader/city.hpp"
#include "renderer/camera.hpp"
#include "renderer/renderer.hpp"

namespace sightline::tests {
namespace {

using namespace tools;
using testing::HasSubstr;
using testing::ThrowsMessage;

class OldMachine : public testing::Test {
protected:
    void SetUp() override {
        if (std::getenv("MESA_GL_VERSION_OVERRIDE") == nullptr) GTEST_SKIP() << "run it by CTest";
        device = open_device(Method::queries, {.validate = true});
        if (!device->name().ends_with("OpenGL 3.3")) GTEST_SKIP() << "the driver is not Mesa";
    }

    std::unique_ptr<Device> device;
    Stage stage{generate_city(1)};
};

TEST_F(OldMachine, QueriesDrawTheLitAndShadowedPicture) {
    Renderer renderer(*device, stage,
                      {.method = Method::queries,
                       .queries = {.weigh_costs = false},
                       .lighting = {.lights = true, .shadows = true},
                       .shadow_map_size = 256});
    const View view = make_view(city_tour(1)[10], {.width = 161, .height = 91});
    renderer.draw(view, Picture::none);
    const Frame frame = renderer.draw(view, Picture::ids_and_shaded);
    EXPECT_EQ(compare(frame, renderer.draw_unculled(view, Picture::ids_and_shaded)).pixels, 0);
    EXPECT_LT(frame.lists.ids().size(), stage.placements().size() / 2);
    EXPECT_GT(frame.lights.reaching_per_pixel, 0);
    EXPECT_THAT(device->take_validation_messages(), testing::IsEmpty());
}

TEST_F(OldMachine, TheOtherGpuMethodsSayWhatIsMissingAndWhatWouldWork) {
    EXPECT_THAT(
        [&] { Renderer(*device, stage, {.method = Method::opengl}); },
        ThrowsMessage<NoDeviceError>(testing::AllOf(HasSubstr("compute"), HasSubstr("queries"))));
    EXPECT_THAT([] { open_device(Method::vulkan); },
                ThrowsMessage<NoDeviceError>(HasSubstr("Vulkan driver")));
}

TEST_F(OldMachine, TheMethodsWithoutAnApiAreDrawnWithOpenGl) {
    EXPECT_EQ(open_device(Method::cpu)->api(), Api::opengl);
}

}  // namespace
}  // namespace sightline::tests
