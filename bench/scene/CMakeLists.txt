find_package(Bullet REQUIRED)
find_package(glm REQUIRED)

# The flat loop that the hierarchy is compared with is written in AVX2.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    add_executable(bench_scene baselines.cpp editing.cpp frustum.cpp main.cpp workload.cpp)
    sightline_configure(bench_scene)
    target_include_directories(bench_scene PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_include_directories(bench_scene SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(bench_scene PRIVATE sightline::core glm::glm
        ${BULLET_COLLISION_LIBRARY} ${BULLET_MATH_LIBRARY})
    set_source_files_properties(baselines.cpp PROPERTIES
        COMPILE_OPTIONS "$<IF:$<BOOL:${MSVC}>,/arch:AVX2,-mavx2;-mfma>")
    # GCC cannot see that btDbvt's plane test covers every case of its switch.
    target_compile_options(bench_scene PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
endif()
