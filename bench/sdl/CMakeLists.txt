# It draws with the example's renderer, which is built with the tests.
if(NOT TARGET sightline_renderer OR NOT TARGET sdl_example_host)
    return()
endif()

add_executable(sightline_bench_sdl main.cpp vulkan_host.cpp)
sightline_configure(sightline_bench_sdl)
target_include_directories(sightline_bench_sdl PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(sightline_bench_sdl
    PRIVATE sightline_loader sightline_renderer sdl_example_host sightline::sdl)
