cmake_minimum_required(VERSION 3.25)
project(sightline_osg_example LANGUAGES C CXX)

set(SIGHTLINE_GIT_URL "" CACHE STRING "Fetch Sightline from here, in place of an installed one")
if(SIGHTLINE_GIT_URL)
    set(SIGHTLINE_OSG ON CACHE BOOL "")
    include(FetchContent)
    FetchContent_Declare(sightline GIT_REPOSITORY ${SIGHTLINE_GIT_URL} GIT_TAG HEAD
                         OVERRIDE_FIND_PACKAGE)
endif()
find_package(OpenSceneGraph 3.6 REQUIRED osgDB osgGA osgText osgUtil osgViewer)
find_package(sightline REQUIRED COMPONENTS osg)

add_executable(osg_example main.cpp)
add_executable(osg_minimal minimal.cpp)
foreach(example osg_example osg_minimal)
    target_include_directories(${example} SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
    target_link_libraries(${example} PRIVATE sightline::osg ${OPENSCENEGRAPH_LIBRARIES})
endforeach()

enable_testing()
add_test(NAME osg_example COMMAND xvfb-run --auto-servernum $<TARGET_FILE:osg_example> --check)
add_test(NAME osg_minimal COMMAND xvfb-run --auto-servernum $<TARGET_FILE:osg_minimal>)
set_tests_properties(osg_minimal PROPERTIES PASS_REGULAR_EXPRESSION "The same picture, from 1 of 2\n")
# Mesa loses a few bytes when it is unloaded.
set_tests_properties(osg_example osg_minimal PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
