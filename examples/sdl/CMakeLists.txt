cmake_minimum_required(VERSION 3.25)
project(sightline_sdl_example LANGUAGES C CXX)

find_package(SDL3 3.4 REQUIRED)
find_package(assimp REQUIRED)
find_package(sightline REQUIRED COMPONENTS sdl)
find_program(GLSLANG glslangValidator REQUIRED)

foreach(stage vert frag)
    add_custom_command(
        OUTPUT draw.${stage}.h
        COMMAND ${GLSLANG} --quiet -V --vn draw_${stage} -o draw.${stage}.h
                ${CMAKE_CURRENT_SOURCE_DIR}/draw.${stage}
        DEPENDS draw.${stage})
endforeach()

add_library(sdl_example_host STATIC host.cpp draw.vert.h draw.frag.h)
target_compile_features(sdl_example_host PUBLIC cxx_std_20)
target_include_directories(sdl_example_host SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(sdl_example_host PUBLIC SDL3::SDL3)

add_executable(sdl_example main.cpp world.cpp)
target_link_libraries(sdl_example PRIVATE sdl_example_host sightline::sdl assimp::assimp)

enable_testing()
add_test(NAME sdl_example COMMAND sdl_example)
# Lavapipe loses a few bytes when it is unloaded.
set_tests_properties(sdl_example PROPERTIES
    ENVIRONMENT ASAN_OPTIONS=detect_leaks=0
    PASS_REGULAR_EXPRESSION "The same picture .* hid [7-9][0-9]%")
