// What the headers allow several threads to do at once. The preset `threads` runs these under the
// thread sanitizer.

#include <atomic>
#include <thread>

#include "yard.hpp"

namespace sightline::yard {
namespace {

constexpr std::uint32_t thread_count = 4;
constexpr std::uint32_t crates = 5000;

template <typename Work>
void on_each_thread(const Work& work) {
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (std::uint32_t i = 0; i < thread_count; ++i) threads.emplace_back(work);
    for (std::thread& thread : threads) thread.join();
}

void run_jobs(void*, std::uint32_t count, JobSystem::Job job, void* data) {
    std::atomic<std::uint32_t> next = 0;
    on_each_thread([&] {
        for (std::uint32_t index = next++; index < count; index = next++) job(data, index);
    });
}

/// Each is another, so that no culler can reuse its last result.
View view_of_frame(int frame) {
    View view = camera();
    view.viewport = {0, 0, 640, 384};
    view.origin[0] = 0.01 * frame;
    return view;
}

TEST(Threads, ShareACullWhetherTheyAreOursOrTheHosts) {
    for (const CpuOptions& options :
         {CpuOptions{.back_off = false, .threads = thread_count},
          CpuOptions{.back_off = false, .jobs = {run_jobs, nullptr, thread_count}}}) {
        Yard yard(crates);
        CpuCuller culler = require(CpuCuller::create(yard.scene, options));
        for (int frame = 0; frame < 12; ++frame) {
            require(yard.scene.move(yard.last, {.position = {0.1 * frame, 0, -30}}));
            if (frame == 6) require(yard.scene.set_mesh(yard.mesh, square));
            require(yard.scene.commit());
            std::array views{view_of_frame(frame), view_of_frame(-frame), view_of_frame(frame)};
            views[2].occlusion = false;
            require(culler.cull(std::span(views).first(1 + frame % 3)));
            ASSERT_EQ(sorted(culler.visible()), in_sight(crates));
        }
        EXPECT_EQ(culler.visible(2).size(), crates + 1);
    }
}

TEST(Threads, EachCullOneSceneWithCullersOfTheirOwn) {
    const Yard yard(crates);
    on_each_thread([&] {
        OpenDevice device;
        CpuCuller cpu = require(CpuCuller::create(yard.scene, {.back_off = false}));
        QueryCuller queries = require(QueryCuller::create(yard.scene, device));
        for (int frame = 0; frame < 3; ++frame) {
            EXPECT_EQ(sorted(require(cpu.cull(view_of_frame(frame)))), in_sight(crates));
            require(queries.draw(view_of_frame(frame)));
            EXPECT_EQ(queries.drawn().ids.size(), crates + 1);
        }
    });
}

TEST(Threads, AllAskQuestionsOfOneCull) {
    const Yard yard(crates);
    CpuCuller culler = require(CpuCuller::create(yard.scene, {.back_off = false}));
    Explainer explainer = require(Explainer::create(yard.scene));
    require(explainer.set_view(camera(), {.ids = require(culler.cull(camera()))}));
    on_each_thread([&] {
        const std::array<Sphere, 2> spheres{{{{0, 0, -3}, 1}, {{0, 0, -30}, 1}}};
        std::array<std::uint8_t, 2> answers{};
        require(culler.test(spheres, answers));
        EXPECT_THAT(answers, testing::ElementsAre(1, 0));
        std::vector<float> depths(std::size_t{160} * 96);
        require(culler.read_depth(depths));
        EXPECT_GT(depths.front(), 0);
        EXPECT_EQ(require(explainer.explain(yard.last)).reason, Reason::occluded);
    });
}

}  // namespace
}  // namespace sightline::yard
