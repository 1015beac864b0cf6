# A host with fast maths and no exceptions, which takes Sightline through FetchContent.
cmake_minimum_required(VERSION 3.25)
project(flags LANGUAGES CXX)

string(APPEND CMAKE_CXX_FLAGS " -ffast-math")
add_compile_options(-fno-exceptions -fno-rtti)

include(FetchContent)
FetchContent_Declare(sightline SOURCE_DIR ${CMAKE_CURRENT_SOURCE_DIR}/../../..)
FetchContent_MakeAvailable(sightline)

add_executable(flags main.cpp)
target_link_libraries(flags PRIVATE sightline::core)

enable_testing()
add_test(NAME flags COMMAND flags)
