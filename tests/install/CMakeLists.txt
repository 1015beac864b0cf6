# What can be checked of hosts' builds without building the library again. tests/install.sh does the
# rest, with the projects in the folders here.

if(SIGHTLINE_FITTING)
    # Here it meets the strict warnings and the linter.
    add_library(installed_fitting_user OBJECT components/fit.cpp)
    sightline_configure(installed_fitting_user)
    target_link_libraries(installed_fitting_user PRIVATE sightline::fitting)
endif()

if(MSVC)
    return()
endif()

add_executable(fast_math_host flags/main.cpp)
sightline_configure(fast_math_host)
target_compile_options(fast_math_host PRIVATE -O1 -ffast-math -fno-exceptions)
# This also has the whole process flush tiny numbers to zero.
target_link_options(fast_math_host PRIVATE -ffast-math)
target_link_libraries(fast_math_host PRIVATE sightline::core)
add_test(NAME fast_math_host COMMAND fast_math_host)

if(NOT CMAKE_CROSSCOMPILING)
    if(TARGET sightline::sdl)
        set(sdl_includes $<TARGET_PROPERTY:SDL3::Headers,INTERFACE_INCLUDE_DIRECTORIES>)
    endif()
    add_test(NAME host_flags
             COMMAND ${CMAKE_COMMAND} -Dcompiler=${CMAKE_CXX_COMPILER} -Droot=${PROJECT_SOURCE_DIR}
                     "-Dsdl=${sdl_includes}" -P ${CMAKE_CURRENT_SOURCE_DIR}/host_flags.cmake)
endif()
