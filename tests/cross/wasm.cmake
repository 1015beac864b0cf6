# scripts/emscripten.sh sets the environment that this needs.
include($ENV{EMSCRIPTEN}/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_CROSSCOMPILING_EMULATOR $ENV{EM_NODE_JS})

# The library throws and catches within itself, which Emscripten leaves out unless asked.
set(CMAKE_CXX_FLAGS_INIT "-msimd128 -fwasm-exceptions -ffp-contract=off")
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sALLOW_MEMORY_GROWTH -sMALLOC=emmalloc -sSTACK_SIZE=1MB")
