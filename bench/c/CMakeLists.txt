add_executable(bench_c main.cpp through_c.c through_cpp.cpp)
sightline_configure(bench_c)
target_link_libraries(bench_c PRIVATE sightline::core)
