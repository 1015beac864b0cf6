if(NOT TARGET sightline_renderer)
    return()
endif()

find_package(glm REQUIRED)

add_executable(sightline_bench_gpu
    cache_flusher.cpp chain.cpp host_time.cpp main.cpp pass_timer.cpp workload.cpp)
sightline_configure(sightline_bench_gpu)
sightline_add_shader(sightline_bench_gpu flush_cache flush_cache.comp)
target_include_directories(sightline_bench_gpu PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(sightline_bench_gpu PRIVATE sightline_renderer sightline::vulkan glm::glm)
