include(/usr/share/emscripten/cmake/Modules/Platform/Emscripten.cmake)
set(CMAKE_CROSSCOMPILING_EMULATOR node)

# The library throws and catches within itself, which Emscripten leaves out unless asked.
set(CMAKE_CXX_FLAGS_INIT
    "-msimd128 -fexceptions -nostdinc++ -isystem ${CMAKE_CURRENT_LIST_DIR}/../../build/cross/wasm/libc++")
# In one file, since this Emscripten would otherwise ask a recent Node to fetch a path.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-sALLOW_MEMORY_GROWTH -sSINGLE_FILE -sEXIT_RUNTIME")
set(CMAKE_EXE_LINKER_FLAGS_RELEASE_INIT "-O0")
