find_package(X11 REQUIRED)
find_package(fmt REQUIRED)

sightline_add_tests(viewer_tests
    SOURCES desktop.cpp viewer_test.cpp
    LIBRARIES sightline_loader fmt::fmt X11::X11 ${SIGHTLINE_STB_LIBRARY})
target_include_directories(viewer_tests SYSTEM PRIVATE ${SIGHTLINE_STB_INCLUDE})
target_compile_definitions(viewer_tests PRIVATE SIGHTLINE_EXECUTABLE="$<TARGET_FILE:sightline_cli>")
add_dependencies(viewer_tests sightline_cli)
sightline_skip_leak_check(viewer_tests)
