if(NOT TARGET sightline_renderer OR NOT TARGET sightline_opengl OR NOT TARGET sightline_fitting)
    return()
endif()

find_package(glm REQUIRED)

add_executable(sightline_bench_queries grid.cpp main.cpp query_cost.cpp)
sightline_configure(sightline_bench_queries)
target_link_libraries(sightline_bench_queries
    PRIVATE sightline_renderer sightline_loader sightline::fitting glm::glm)
