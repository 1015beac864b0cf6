find_package(PkgConfig REQUIRED)
find_package(Vulkan REQUIRED)
pkg_check_modules(SIGHTLINE_EPOXY REQUIRED IMPORTED_TARGET epoxy)

# Each is a program in C99, and links only the library that it tests.
add_library(c_test_world OBJECT world.c)
sightline_configure(c_test_world)
target_link_libraries(c_test_world PUBLIC sightline::core)

add_executable(c_tests
    check_test.c cpu_test.c explain_test.c main.c queries_test.c scene_test.c shadows_test.c)
add_executable(c_vulkan_tests vulkan_test.c)
add_executable(c_opengl_tests opengl_test.c)
add_executable(c_plan_tests plan_test.c)
target_link_libraries(c_vulkan_tests PRIVATE sightline::vulkan Vulkan::Vulkan)
target_link_libraries(c_opengl_tests PRIVATE sightline::opengl PkgConfig::SIGHTLINE_EPOXY)
target_link_libraries(c_plan_tests PRIVATE sightline::conformance PkgConfig::SIGHTLINE_EPOXY)

foreach(test c_tests c_vulkan_tests c_opengl_tests c_plan_tests)
    sightline_configure(${test})
    target_link_libraries(${test} PRIVATE c_test_world)
    add_test(NAME ${test} COMMAND ${test})
endforeach()
sightline_skip_leak_check(c_vulkan_tests c_opengl_tests c_plan_tests)
