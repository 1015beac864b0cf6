# The CPU culler as one WebAssembly module. ../scripts/build.sh builds it.
cmake_minimum_required(VERSION 3.25)
project(sightline_web LANGUAGES CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# What the module calls of these libraries is all in their headers, so this machine's serve. They
# are linked into a folder of their own, since its other headers are not for WebAssembly.
set(headers ${CMAKE_CURRENT_BINARY_DIR}/headers)
file(MAKE_DIRECTORY ${headers})
function(borrow_headers package entry)
    find_path(${package}_HEADERS ${entry} REQUIRED NO_CMAKE_FIND_ROOT_PATH
              PATHS /usr/include /usr/local/include /opt/homebrew/include)
    file(CREATE_LINK ${${package}_HEADERS}/${entry} ${headers}/${entry} SYMBOLIC)
    add_library(${package}::${package} INTERFACE IMPORTED)
    target_include_directories(${package}::${package} INTERFACE ${headers})
    file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake)
endfunction()
borrow_headers(glm glm)
borrow_headers(hwy hwy)
borrow_headers(meshoptimizer meshoptimizer.h)

# The module starts no threads, and looking for them would link a test program.
add_library(Threads::Threads INTERFACE IMPORTED)
file(TOUCH ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/threads-config.cmake)

# Only the compiler is told of LTO: the linker then keeps the plain system libraries.
add_compile_options(-flto -Oz)
foreach(part GPU VULKAN OPENGL FITTING)
    set(SIGHTLINE_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(../../.. sightline EXCLUDE_FROM_ALL)

get_target_property(sources sightline_core SOURCES)
list(FILTER sources EXCLUDE REGEX "/src/(c|check|queries)/")
# The package has no shadow views, which the linker cannot tell. Their code is an eighth of the
# module, so it is left out, and its functions become imports that are never called.
list(FILTER sources EXCLUDE REGEX
     "/(caster_volume|receiver_sweep|light_reach|light_volumes|hidden_shadows)\\.cpp$")
set_target_properties(sightline_core PROPERTIES SOURCES "${sources}" POSITION_INDEPENDENT_CODE OFF)
target_precompile_headers(sightline_core PRIVATE
    <algorithm> <cmath> <memory> <optional> <span> <variant> <vector> <glm/glm.hpp>)

# The module is compiled for size, except where loading or a frame spends its time.
function(optimise level pattern)
    list(FILTER sources INCLUDE REGEX "/src/(${pattern})")
    set_source_files_properties(${sources} TARGET_DIRECTORY sightline_core
                                PROPERTIES COMPILE_OPTIONS ${level} SKIP_PRECOMPILE_HEADERS ON)
endfunction()
optimise(-Os "cpu/occlusion/|frustum/(traversal|view_frustum)|scene/(mesh_input|leaves|mover)")
optimise(-O3 "cpu/occlusion/(kernels|polygon_setup|occluder_mesh)")

add_executable(module exports.cpp)
set(SIGHTLINE_STRICT $ENV{SIGHTLINE_STRICT})
sightline_configure(module)
set_target_properties(module PROPERTIES
    OUTPUT_NAME sightline SUFFIX .wasm POSITION_INDEPENDENT_CODE OFF)
target_link_libraries(module PRIVATE sightline::core)
target_link_options(module PRIVATE --no-entry -sSTANDALONE_WASM -sINITIAL_MEMORY=4MB
                    -sAUTO_NATIVE_LIBRARIES=0 -sERROR_ON_UNDEFINED_SYMBOLS=0 -Wno-version-check)
