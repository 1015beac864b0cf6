// What is SDL's own. The lists and the lights are tested with those of the other back ends.

#include <gmock/gmock.h>

#include <set>

#include "../../examples/sdl/host.hpp"
#include "core/allocations.hpp"
#include "frames_in_c.h"
#include "sdl/sdl_device.hpp"

namespace sightline::tests {
namespace {

using testing::HasSubstr;
using tools::or_throw;

constexpr std::uint32_t side = 64;
constexpr Box thin_box{{-0.1F, -0.1F, 0}, {0.1F, 0.1F, 0}};

template <typename Value>
void expect_error(const Result<Value>& result, ErrorCode code, const char* cause) {
    ASSERT_FALSE(result) << cause;
    EXPECT_EQ(result.error().code(), code) << cause;
    EXPECT_THAT(result.error().message(), HasSubstr(cause));
}

/// Clip space is the world. The depth image is at 0.5, with two instances before it and one behind.
class Sdl : public testing::Test {
protected:
    Sdl() {
        const MeshHandle mesh = or_throw(scene.add_mesh({.bounds = thin_box, .range = {0, 3}}));
        for (const double z : distances)
            or_throw(scene.add({.mesh = mesh, .transform = {.position = {0, 0, z}}}));
        or_throw(scene.commit());
        SDL_GPUCommandBuffer* commands = device.begin();
        device.upload(commands, std::vector(std::size_t{side} * side, 0.5F), depth);
        device.submit(commands);
    }
    ~Sdl() override { sdl_calls = {}; }

    template <typename Record>
    void submit(Record record) const {
        SDL_GPUCommandBuffer* commands = device.begin();
        record(commands);
        device.wait(device.submit(commands));
    }

    std::uint32_t drawn_once_settled(SdlCuller& culler) const {
        for (int frame = 0; frame < 4; ++frame) {
            submit([&](SDL_GPUCommandBuffer* commands) {
                or_throw(culler.record_early(commands, view));
                or_throw(culler.record_late(commands, depth));
            });
        }
        const CullCounters counters = culler.report().counters[0];
        return counters.drawn_early + counters.drawn_late;
    }

    SdlCuller make_culler() const { return or_throw(SdlCuller::create(device.host(1), scene)); }

    static constexpr std::array distances{0.2, 0.3, 0.8};
    static inline const SdlDevice* shared = nullptr;
    static void SetUpTestSuite() {
        if (shared == nullptr) shared = new SdlDevice(Layer::sdl);
    }
    const SdlDevice& device = *shared;
    Scene scene = or_throw(Scene::create());
    SdlOwned<SDL_GPUTexture> texture = device.make_depth(side, side);
    SdlDepth depth{texture.get(), SDL_GPU_TEXTUREFORMAT_D32_FLOAT, side, side};
    View view{.viewport = {0, 0, side, side}};
};

TEST_F(Sdl, MistakesAreNamedAndDoNoHarm) {
    expect_error(SdlCuller::create({}, scene), ErrorCode::invalid_argument, "device");
    expect_error(SdlCuller::create(device.host(0), scene), ErrorCode::invalid_argument,
                 "frames_in_flight");
    SdlCuller culler = make_culler();
    expect_error(culler.record_early(nullptr, view), ErrorCode::invalid_argument, "command buffer");
    submit([&](SDL_GPUCommandBuffer* commands) {
        View multisampled = view;
        multisampled.samples = 4;
        expect_error(culler.record_early(commands, multisampled), ErrorCode::unsupported,
                     "multisampled");
        expect_error(culler.record_late(commands, depth), ErrorCode::out_of_order, "early");
        or_throw(culler.record_early(commands, view));
        expect_error(culler.record_late(commands, SdlDepth{}), ErrorCode::invalid_argument,
                     "texture");
        expect_error(culler.record_late(
                         commands, {texture.get(), SDL_GPU_TEXTUREFORMAT_R32_FLOAT, side, side}),
                     ErrorCode::invalid_argument, "depth format");
        expect_error(culler.record_late(commands, {texture.get(), depth.format, side, side / 2}),
                     ErrorCode::invalid_argument, "viewport");
        or_throw(culler.record_late(commands, depth));
    });
    EXPECT_EQ(drawn_once_settled(culler), 2U);
}

TEST_F(Sdl, DiscardingAFrameThatWasRefusedLeavesTheOneBefore) {
    SdlCuller culler = make_culler();
    drawn_once_settled(culler);
    ASSERT_EQ(culler.report().frame, 3U);
    View multisampled = view;
    multisampled.samples = 4;
    submit([&](SDL_GPUCommandBuffer* commands) {
        EXPECT_FALSE(culler.record_early(commands, multisampled));
    });
    culler.discard_frame();
    drawn_once_settled(culler);
    EXPECT_EQ(culler.report().frame, 7U);
}

TEST_F(Sdl, ASceneThatIsPastTheAssumedLimitsIsRefusedWithTheRemedy) {
    SdlHost host = device.host(1);
    EXPECT_LE(host.limits.max_draws, 65535U) << "the least maxDrawIndirectCount";
    host.limits.max_buffer_bytes = 1024;
    SdlCuller culler = or_throw(SdlCuller::create(host, scene));
    submit([&](SDL_GPUCommandBuffer* commands) {
        expect_error(culler.record_early(commands, view), ErrorCode::limit, "SdlHost::limits");
    });
}

TEST_F(Sdl, AViewWithoutOcclusionKeepsWhatOnlyMsaaWouldDraw) {
    // It reaches a quarter of a pixel into the view.
    const MeshHandle mesh = or_throw(scene.add_mesh({.bounds = thin_box, .range = {0, 3}}));
    or_throw(scene.add({.mesh = mesh, .transform = {.position = {1.1 - 0.5 / side, 0, 0.2}}}));
    or_throw(scene.commit());
    SdlCuller culler = make_culler();
    EXPECT_EQ(drawn_once_settled(culler), 2U);
    view.occlusion = false;
    EXPECT_EQ(drawn_once_settled(culler), 4U);
    view.samples = 1;
    EXPECT_EQ(drawn_once_settled(culler), 3U);
}

TEST_F(Sdl, AHostsCompilerThatFailsIsReportedInItsOwnWords) {
    SdlHost host = device.host(1);
    host.create_from_hlsl = [](void*, SDL_GPUDevice*,
                               const SDL_GPUComputePipelineCreateInfo* info) {
        EXPECT_THAT(reinterpret_cast<const char*>(info->code), HasSubstr("[numthreads("));
        SDL_SetError("there is no compiler");
        return static_cast<SDL_GPUComputePipeline*>(nullptr);
    };
    expect_error(SdlCuller::create(host, scene), ErrorCode::device, "there is no compiler");
}

TEST_F(Sdl, AfterEachBufferFailsInTurnNothingWasRecordedAndTheCallCanBeRepeated) {
    std::uint64_t allowed = 0;
    for (bool failed = true; failed; ++allowed) {
        SdlCuller culler = make_culler();
        sdl_calls = {.first_buffer_to_fail = allowed};
        failed = false;
        const auto persist = [&](auto record) {
            const SdlCalls before = sdl_calls;
            const auto result = record();
            if (result) return;
            failed = true;
            expect_error(result, ErrorCode::device, "no room");
            EXPECT_EQ(sdl_calls.dispatches + sdl_calls.uploaded_bytes,
                      before.dispatches + before.uploaded_bytes);
            sdl_calls = {};
            or_throw(record());
        };
        submit([&](SDL_GPUCommandBuffer* commands) {
            persist([&] { return culler.record_early(commands, view); });
            persist([&] { return culler.record_late(commands, depth); });
            persist([&] { return culler.record_lights(commands); });
        });
        sdl_calls = {};
        EXPECT_EQ(drawn_once_settled(culler), 2U) << allowed;
    }
    EXPECT_GT(allowed, 10U);
}

TEST_F(Sdl, TheCInterfaceCullsAlike) {
    SlScene* own = nullptr;
    SlError error{};
    const SlSceneDesc desc = sl_default_scene_desc();
    ASSERT_EQ(sl_scene_create(&desc, &own, &error), SL_OK);
    SlMeshDesc mesh = sl_default_mesh_desc();
    const std::array corners{-0.1F, -0.1F, 0.0F, 0.1F, -0.1F, 0.0F, 0.0F, 0.1F, 0.0F};
    const std::array indices{0U, 1U, 2U};
    mesh.triangles.positions = corners.data();
    mesh.triangles.float_count = corners.size();
    mesh.triangles.indices = indices.data();
    mesh.triangles.index_count = indices.size();
    mesh.triangles.stride = 3;
    mesh.range.count = 3;
    SlInstanceDesc instance = sl_default_instance_desc();
    ASSERT_EQ(sl_scene_add_mesh(own, &mesh, &instance.mesh, &error), SL_OK) << error.message;
    for (const double z : distances) {
        instance.transform.position[2] = z;
        SlInstanceHandle handle{};
        ASSERT_EQ(sl_scene_add(own, &instance, &handle, &error), SL_OK) << error.message;
    }
    ASSERT_EQ(sl_scene_commit(own, &error), SL_OK);
    const SlSdlDepth own_depth{texture.get(), depth.format, side, side};
    FoundInC found{};
    EXPECT_EQ(run_frames_in_c(device.handle(), own, &own_depth, &found, &error), SL_OK)
        << error.message;
    EXPECT_EQ(found.drawn, 2U);
    EXPECT_EQ(found.ranges, 1U);
    EXPECT_TRUE(found.has_buffers);
    sl_scene_destroy(own);
}

// Two meshes in each of two buckets, of which one has no indices. The example's renderer draws
// them.
TEST(SdlDraws, EachKindOfCommandDrawsItsInstancesAndASteadyFrameAllocatesNothing) {
    const std::vector<Vec3> corners{{0, 0, 0}, {0.1F, 0, 0}, {0, 0.1F, 0},
                                    {0, 0, 0}, {0.2F, 0, 0}, {0, 0.3F, 0}};
    const std::array indices{0U, 1U, 2U, 3U, 4U, 5U};
    const Box bounds{{0, 0, 0}, {0.2F, 0.3F, 0}};
    Scene scene = or_throw(Scene::create());
    or_throw(scene.set_bucket(1, {.indexed = false}));
    const std::array meshes{or_throw(scene.add_mesh({.bounds = bounds, .range = {0, 3}})),
                            or_throw(scene.add_mesh({.bounds = bounds, .range = {3, 3}}))};
    std::vector<Matrix> placements;
    for (std::uint32_t id = 0; id < 8; ++id) {
        const float x = static_cast<float>(id) / 4 - 1;
        placements.push_back({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0.5F, 1});
        or_throw(scene.add({.mesh = meshes[id % 2],
                            .transform = {.position = {x, 0, 0.5}},
                            .id = id,
                            .bucket = id / 4}));
    }
    or_throw(scene.commit());
    Host host(open_gpu(), {corners, indices, placements}, side, side);
    const Camera camera{identity_matrix, identity_matrix, {}};
    host.begin_frame();
    host.begin_pass(camera, Pass::colour);
    host.bind(Material::two_sided, false);
    for (std::uint32_t id = 0; id < placements.size(); ++id) host.draw(id % 2 * 3, 3, 0, id);
    host.end_pass();
    host.end_frame();
    const std::vector<std::uint32_t> expected = host.pixels();
    ASSERT_EQ(std::set(expected.begin(), expected.end()).size(), placements.size() + 1);

    for (const bool first_instance : {true, false}) {
        SdlCuller culler = or_throw(
            SdlCuller::create({.device = host.device, .first_instance = first_instance}, scene));
        const auto draw = [&](Pass pass, DrawList list) {
            host.begin_pass(camera, pass);
            host.bind(Material::two_sided, false);
            for (const BucketRange& range : culler.ranges(list))
                culler.draw(host.pass, range, Host::id_slot);
            host.end_pass();
        };
        for (int frame = 0; frame < 10; ++frame) {
            host.begin_frame();
            sdl_calls = {};
            const std::size_t allocations = test::allocations_so_far();
            or_throw(culler.record_early(
                host.commands, {.viewport = {0, 0, side, side}, .clip = {.reversed_depth = true}}));
            draw(Pass::depth, DrawList::early);
            or_throw(
                culler.record_late(host.commands, {host.depth, Host::depth_format, side, side}));
            draw(Pass::colour, DrawList::combined);
            const std::size_t made =
                test::allocations_so_far() - allocations + sdl_calls.buffers_made;
            EXPECT_TRUE(frame < 7 || made == 0) << made << " allocations in frame " << frame;
            host.end_frame();
            EXPECT_EQ(host.pixels(), expected)
                << "frame " << frame << ", first instance " << first_instance;
        }
    }
}

}  // namespace
}  // namespace sightline::tests
