# Tries a host's flags on the headers, and on the one source that refuses the wrong ones.
cmake_minimum_required(VERSION 3.25)

function(compile)
    execute_process(COMMAND ${compiler} -fsyntax-only -I${root}/include ${sdl} ${ARGN}
                    RESULT_VARIABLE failed ERROR_VARIABLE said)
    return(PROPAGATE failed said)
endfunction()

file(GLOB headers ${root}/include/sightline/*.hpp)
if(sdl)
    list(TRANSFORM sdl PREPEND -I)
else()
    list(FILTER headers EXCLUDE REGEX "/sdl\\.hpp$")
endif()
foreach(header IN LISTS headers)
    # A header of plain declarations may do without C++20.
    compile(-std=c++17 -include ${header} -xc++ /dev/null)
    string(REGEX MATCHALL "error: [^\n]*" errors "${said}")
    list(FILTER errors EXCLUDE REGEX "C\\+\\+20")
    if(errors OR (failed AND NOT said MATCHES "headers need C\\+\\+20"))
        message(FATAL_ERROR "As C++17, ${header} does not just say what it needs:\n${said}")
    endif()
endforeach()

list(TRANSFORM headers PREPEND "-include;")
compile(-std=c++20 -ffast-math -fno-exceptions -fno-rtti -Wall -Werror ${headers} -xc++ /dev/null)
if(failed)
    message(FATAL_ERROR "The headers do not suit a host's flags:\n${said}")
endif()

foreach(flag -ffast-math -ffinite-math-only -fno-exceptions)
    compile(${flag} ${root}/src/support/build_checks.cpp)
    if(NOT said MATCHES "own sources need")
        message(FATAL_ERROR "${flag} would reach the sources in silence")
    endif()
endforeach()

execute_process(COMMAND ${CMAKE_COMMAND} -S ${root}/tests/install/flags -B host_with_flags -G Ninja
                        -DCMAKE_CXX_COMPILER=${compiler} -DSIGHTLINE_VULKAN=OFF -DSIGHTLINE_OPENGL=OFF
                OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${CMAKE_COMMAND} --build host_with_flags
                        --target ${root}/src/support/build_checks.cpp^
                COMMAND_ERROR_IS_FATAL ANY)
