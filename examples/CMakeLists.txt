# Builds the examples with the tests, for the warnings and the linters. Each is also a project of
# its own: their find_package() calls are answered here by the targets of this build.
file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/sightline-config.cmake "")

foreach(example cpu c vulkan opengl plan osg vtk)
    if(example MATCHES "^(cpu|c)$" OR TARGET sightline::${example}
       OR (example STREQUAL plan AND TARGET sightline::opengl))
        add_subdirectory(${example})
        get_directory_property(targets DIRECTORY ${example} BUILDSYSTEM_TARGETS)
        foreach(target IN LISTS targets)
            sightline_configure(${target})
        endforeach()
    endif()
endforeach()
