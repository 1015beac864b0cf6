set(SIGHTLINE_BENCH_PEER "" CACHE FILEPATH
    "A library that defines make_peer (bench/cpu/contender.hpp), to measure beside the CPU culler")

find_package(glm REQUIRED)
find_package(hwy REQUIRED)

add_executable(sightline_occlusion_bench box_floor.cpp main.cpp measure.cpp workload.cpp)
sightline_configure(sightline_occlusion_bench)
target_link_libraries(sightline_occlusion_bench PRIVATE sightline_loader sightline_renderer glm::glm hwy::hwy)
target_compile_definitions(sightline_occlusion_bench PRIVATE
    SIGHTLINE_HAS_PEER=$<IF:$<BOOL:${SIGHTLINE_BENCH_PEER}>,true,false>)
if(SIGHTLINE_BENCH_PEER)
    target_link_libraries(sightline_occlusion_bench PRIVATE ${SIGHTLINE_BENCH_PEER})
endif()
