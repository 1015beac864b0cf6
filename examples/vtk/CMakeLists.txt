cmake_minimum_required(VERSION 3.25)
project(sightline_vtk_example LANGUAGES C CXX)

set(SIGHTLINE_GIT_URL "" CACHE STRING "Fetch Sightline from here, in place of an installed one")
if(SIGHTLINE_GIT_URL)
    set(SIGHTLINE_VTK ON CACHE BOOL "")
    include(FetchContent)
    FetchContent_Declare(sightline GIT_REPOSITORY ${SIGHTLINE_GIT_URL} GIT_TAG HEAD
                         OVERRIDE_FIND_PACKAGE)
endif()
find_package(VTK 9.1 REQUIRED COMPONENTS FiltersSources InteractionStyle IOGeometry IOImport IOPLY IOXML
             RenderingFreeType RenderingOpenGL2)
find_package(sightline REQUIRED COMPONENTS vtk)

add_executable(vtk_example main.cpp)
add_executable(vtk_minimal minimal.cpp)
foreach(example vtk_example vtk_minimal)
    target_link_libraries(${example} PRIVATE sightline::vtk ${VTK_LIBRARIES})
    vtk_module_autoinit(TARGETS ${example} MODULES ${VTK_LIBRARIES})
endforeach()

enable_testing()
add_test(NAME vtk_example COMMAND xvfb-run --auto-servernum $<TARGET_FILE:vtk_example> --check)
add_test(NAME vtk_minimal COMMAND xvfb-run --auto-servernum $<TARGET_FILE:vtk_minimal>)
set_tests_properties(vtk_minimal PROPERTIES PASS_REGULAR_EXPRESSION "The same picture, from 1 of 2\n")
# Mesa loses a few bytes when it is unloaded.
set_tests_properties(vtk_example vtk_minimal PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
