find_package(Bullet REQUIRED)
find_package(glm REQUIRED)

add_library(bench_scene_workload STATIC streaming.cpp workload.cpp)
sightline_configure(bench_scene_workload)
target_include_directories(bench_scene_workload PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(bench_scene_workload PUBLIC sightline::core glm::glm)

if(SIGHTLINE_FITTING AND SIGHTLINE_TOOLS)
    add_executable(bench_fitting fitting.cpp)
    sightline_configure(bench_fitting)
    target_link_libraries(bench_fitting
        PRIVATE bench_scene_workload sightline::fitting sightline_loader)
endif()

if(TARGET gpu_test_host)
    add_executable(bench_scene_gpu gpu_main.cpp)
    sightline_configure(bench_scene_gpu)
    target_link_libraries(bench_scene_gpu PRIVATE bench_scene_workload gpu_test_host)
endif()

# The flat loop that the hierarchy is compared with is written in AVX2.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_executable(bench_scene
        baselines.cpp changing.cpp coherence.cpp editing.cpp frustum.cpp main.cpp single_edits.cpp)
    sightline_configure(bench_scene)
    target_include_directories(bench_scene SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(bench_scene
        PRIVATE bench_scene_workload ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
    set_source_files_properties(baselines.cpp PROPERTIES
        COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2;-mfma>")
    # GCC cannot see that btDbvt's plane test covers every case of its switch. The second
    # option is for clang-tidy, which does not know the first.
    target_compile_options(bench_scene PRIVATE
        "$<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized;-Wno-unknown-warning-option>")
endif()
