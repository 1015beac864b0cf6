find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)

add_library(sightline_core)
add_library(sightline::core ALIAS sightline_core)
sightline_configure(sightline_core)
target_include_directories(sightline_core
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sightline_core PRIVATE glm::glm hwy::hwy meshoptimizer::meshoptimizer)

# A program in C is linked by the C compiler, which leaves out what static C++ libraries need.
set(runtime "")
if(NOT BUILD_SHARED_LIBS)
    set(runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
    list(FILTER runtime INCLUDE REGEX "^(stdc\\+\\+|c\\+\\+|c\\+\\+abi|m)$")
endif()
foreach(library IN LISTS runtime)
    target_link_libraries(sightline_core INTERFACE $<$<LINK_LANGUAGE:C>:${library}>)
endforeach()
set(SIGHTLINE_CXX_RUNTIME ${runtime} PARENT_SCOPE)

# Each target is one more compilation of every kernel. The kernels need vectors of a size known at
# compile time, which SVE and RVV lack; SSSE3 and AVX3_DL gain nothing over their neighbours.
target_compile_definitions(sightline_core PRIVATE
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV)")

# The hot loops run over x, y and z, or over one leaf, and GCC unrolls those only at -O3.
# The second option is for clang-tidy and clangd, which read the same command line.
target_compile_options(sightline_core PRIVATE
    "$<$<CXX_COMPILER_ID:GNU>:-fpeel-loops;-Wno-ignored-optimization-argument>")

# On Windows, GCC spills AVX registers to a stack that it has not aligned for them.
if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "AMD64|x86_64")
    target_compile_options(sightline_core PRIVATE -Wa,-muse-unaligned-vector-move)
endif()

add_subdirectory(support)
add_subdirectory(policy)
add_subdirectory(geometry)
add_subdirectory(scene)
add_subdirectory(frustum)
add_subdirectory(cpu)
add_subdirectory(queries)
add_subdirectory(explain)
add_subdirectory(check)
if(SIGHTLINE_FITTING)
    add_subdirectory(fitting)
endif()
if(SIGHTLINE_GPU OR SIGHTLINE_VULKAN OR SIGHTLINE_OPENGL)
    add_subdirectory(gpu)
    add_subdirectory(conformance)
endif()
if(SIGHTLINE_VULKAN)
    add_subdirectory(vulkan)
endif()
if(SIGHTLINE_OPENGL)
    add_subdirectory(opengl)
endif()
if(SIGHTLINE_SDL AND SIGHTLINE_TRANSLATIONS AND TARGET SDL3::SDL3 AND TARGET sightline_gpu)
    add_subdirectory(sdl)
endif()
add_subdirectory(c)
