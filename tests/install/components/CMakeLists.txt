# Finds an installed Sightline, with the components in WANTED, and uses sightline::fitting.
cmake_minimum_required(VERSION 3.25)
project(components LANGUAGES CXX)

find_package(sightline 0.1 REQUIRED ${WANTED})

add_executable(fit fit.cpp)
target_link_libraries(fit PRIVATE sightline::fitting)

enable_testing()
add_test(NAME fit COMMAND fit)
