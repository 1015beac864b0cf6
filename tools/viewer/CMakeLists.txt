find_package(glfw3 3.3 REQUIRED)
find_package(glm REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(SIGHTLINE_WINDOW REQUIRED IMPORTED_TARGET epoxy imgui)

add_library(sightline_viewer STATIC
    actions.cpp
    camera.cpp
    canvas.cpp
    controls.cpp
    false_colour.cpp
    frame_maker.cpp
    legends.cpp
    outside.cpp
    overlay_lines.cpp
    render_thread.cpp
    savings.cpp
    session.cpp
    settings_panel.cpp
    statistics.cpp
    viewer.cpp
    window.cpp)
sightline_configure(sightline_viewer)
target_link_libraries(sightline_viewer
    PUBLIC sightline_verbs
    PRIVATE PkgConfig::SIGHTLINE_WINDOW glfw glm::glm Threads::Threads ${CMAKE_DL_LIBS})
