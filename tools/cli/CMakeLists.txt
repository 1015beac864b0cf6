find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_path(SIGHTLINE_STB_INCLUDE stb_image_write.h PATH_SUFFIXES stb REQUIRED)
find_library(SIGHTLINE_STB_LIBRARY stb REQUIRED)

# Apart from the executable, so that tests can give a verb a renderer of their own.
add_library(sightline_verbs STATIC
    advice.cpp
    bench.cpp
    bench_result.cpp
    chart.cpp
    console.cpp
    cull.cpp
    demo.cpp
    device_bench.cpp
    device_run.cpp
    explanation.cpp
    info.cpp
    png.cpp
    random_cameras.cpp
    render.cpp
    report.cpp
    text.cpp
    totals.cpp
    verify.cpp
    workload.cpp)
sightline_configure(sightline_verbs)
target_include_directories(sightline_verbs SYSTEM PRIVATE ${SIGHTLINE_STB_INCLUDE})
target_link_libraries(sightline_verbs
    PUBLIC sightline_loader sightline_renderer sightline_tour fmt::fmt
    PRIVATE ${SIGHTLINE_STB_LIBRARY})

add_executable(sightline_cli main.cpp option_values.cpp options.cpp)
sightline_configure(sightline_cli)
set_target_properties(sightline_cli PROPERTIES
    OUTPUT_NAME sightline RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(sightline_cli PRIVATE SIGHTLINE_VERSION="${PROJECT_VERSION}")
target_link_libraries(sightline_cli PRIVATE sightline_verbs sightline_viewer CLI11::CLI11)
if(NOT MSVC)
    # CLI11 takes far longer to optimise than to run.
    set_source_files_properties(options.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
