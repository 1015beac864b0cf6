find_package(glm REQUIRED)

sightline_add_tests(light_tests
    SOURCES clusters_test.cpp host_grid_test.cpp light_host.cpp light_oracle.cpp
    LIBRARIES sightline_renderer sdl_test_device glm::glm)
if(NOT MSVC)
    # It holds no assertions, and runs for every light at every point.
    set_source_files_properties(light_oracle.cpp PROPERTIES COMPILE_OPTIONS -O1)
endif()
sightline_skip_leak_check(light_tests)
sightline_add_shader(light_tests look_up look_up.comp)

# OpenGL's own compiler gets the include as a host would give it: pasted in.
set(include ${PROJECT_SOURCE_DIR}/include/sightline/lights.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${include} look_up.comp)
file(READ ${include} pasted)
file(READ look_up.comp look_up)
string(REGEX REPLACE "#extension[^\n]*\n#include[^\n]*" "${pasted}" look_up "${look_up}")
file(CONFIGURE OUTPUT look_up_text.hpp @ONLY
     CONTENT "inline const char* const look_up_text = R\"(@look_up@)\";\n")
target_include_directories(light_tests SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

if(TARGET sightline::sdl)
    sightline_add_shader(light_tests look_up_on_sdl look_up.comp DEFINES QUESTIONS_BINDING=set=1,binding=0)
    add_custom_command(
        OUTPUT look_up_from_hlsl.h
        COMMAND ${SIGHTLINE_GLSLANG} --quiet -D -V -S comp -e main -I${PROJECT_BINARY_DIR}/include
                --vn look_up_from_hlsl -o look_up_from_hlsl.h ${CMAKE_CURRENT_SOURCE_DIR}/look_up.hlsl
        DEPENDS look_up.hlsl sightline_gpu
        VERBATIM)
    target_sources(light_tests PRIVATE sdl_light_host.cpp look_up_from_hlsl.h)
endif()
sightline_test_on_sdl(light_tests)
