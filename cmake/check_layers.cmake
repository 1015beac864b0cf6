# Fails if a file includes one from a later layer. See sightline_enforce_layers.
#
#   cmake -Droot=<the project's folder> -P check_layers.cmake
cmake_minimum_required(VERSION 3.25)

# Folders of src/, from the bottom. A file may include its own folder's, and those of earlier lines.
# It belongs to the longest name that fits.
set(layers
    "support"
    "geometry policy"
    "scene"
    "frustum"
    "cpu"
    "queries explain fitting"
    "check"
    "gpu/shaders"
    "gpu/plan"
    "gpu/tables"
    "gpu/culling gpu/lights"
    "gpu"
    "conformance back_end"
    "vulkan opengl sdl"
    "c")

# Back ends are users of the public plan like any other, so they see nothing below it. The one
# exception only turns errors into results.
set(public_only back_end vulkan opengl sdl)
set(open_to_all support/errors.hpp)

set(rank 0)
foreach(line IN LISTS layers)
    math(EXPR rank "${rank} + 1")
    separate_arguments(line)
    foreach(folder IN LISTS line)
        set(rank_of_${folder} ${rank})
    endforeach()
endforeach()

function(find_layer result file)
    cmake_path(GET file PARENT_PATH folder)
    while(folder AND NOT DEFINED rank_of_${folder})
        cmake_path(GET folder PARENT_PATH folder)
    endwhile()
    if(NOT folder)
        message(FATAL_ERROR "src/${file} is in no layer. Add its folder to cmake/check_layers.cmake.")
    endif()
    set(${result} ${folder} PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE files RELATIVE ${root}/src ${root}/src/*)
list(FILTER files INCLUDE REGEX "\\.(cpp|hpp|h|glsl|comp)$")
foreach(file IN LISTS files)
    find_layer(own ${file})
    file(STRINGS ${root}/src/${file} includes REGEX "^#include [\"<]")
    list(TRANSFORM includes REPLACE "^#include .([^\">]*).*" "\\1")
    cmake_path(GET file PARENT_PATH folder)
    foreach(include IN LISTS includes)
        if(EXISTS ${root}/src/${folder}/${include})
            cmake_path(SET include NORMALIZE ${folder}/${include})
        endif()
        if(NOT include IN_LIST files)
            continue()
        endif()
        find_layer(other ${include})
        if(NOT other STREQUAL own AND rank_of_${other} GREATER_EQUAL rank_of_${own})
            message(SEND_ERROR "src/${file} includes ${include}, but ${own} may not use ${other}.")
        elseif(own IN_LIST public_only AND NOT other IN_LIST public_only
               AND NOT include IN_LIST open_to_all)
            message(SEND_ERROR "src/${file} includes ${include}, but a back end may use only "
                               "the public headers.")
        endif()
    endforeach()
endforeach()
