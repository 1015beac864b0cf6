# Builds the examples with the tests, for the warnings and the linters. Each is also a project of
# its own: their find_package() calls are answered here by the targets of this build.
file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/sightline-config.cmake "")

foreach(example cpu c vulkan opengl plan sdl osg vtk)
    if(example MATCHES "^(cpu|c)$" OR TARGET sightline::${example}
       OR (example STREQUAL plan AND TARGET sightline::opengl))
        add_subdirectory(${example})
        get_directory_property(targets DIRECTORY ${example} BUILDSYSTEM_TARGETS)
        foreach(target IN LISTS targets)
            sightline_configure(${target})
        endforeach()
    endif()
endforeach()

if(TARGET sdl_example)
    set(scenes ${PROJECT_SOURCE_DIR}/../shared/scenes)
    if(EXISTS ${scenes} OR DEFINED ENV{CI})
        add_test(NAME sdl_example_on_a_real_scene
                 COMMAND sdl_example ${scenes}/clinic.glb ${scenes}/paths/clinic_walk.csv 8)
        set_tests_properties(sdl_example_on_a_real_scene PROPERTIES
                             PASS_REGULAR_EXPRESSION "The same picture .* hid [7-9][0-9]%")
        sightline_skip_leak_check(sdl_example_on_a_real_scene)
    endif()
endif()
