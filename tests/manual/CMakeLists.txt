# Compiles the code in the README and docs/, which is never linked or run, and checks their text.
set(root ${PROJECT_SOURCE_DIR})
file(GLOB pages CONFIGURE_DEPENDS ${root}/README.md ${root}/docs/*.md)
file(GLOB preludes CONFIGURE_DEPENDS *.hpp)
file(GLOB shaders CONFIGURE_DEPENDS *.vert *.frag *.comp)
file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${root}/include ${root}/include/sightline/*.hpp)
list(REMOVE_ITEM headers sightline/sdl.hpp)  # SDL3 is optional, and its page quotes the example.
file(GLOB excerpted CONFIGURE_DEPENDS ${root}/examples/*/*.* ${root}/tools/renderer/shaders/*)
list(APPEND excerpted ${shaders})

add_custom_command(
    OUTPUT manual.cpp manual.c
    COMMAND ${CMAKE_COMMAND} "-DPAGES=${pages}" "-DEXCERPTED=${excerpted}" "-DHEADERS=${headers}"
            -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake
    DEPENDS extract.cmake ${pages} ${preludes} ${excerpted}
    COMMENT "Gathering the manual's code"
    VERBATIM)

find_package(Vulkan REQUIRED)
add_library(manual OBJECT manual.cpp manual.c)
target_compile_features(manual PRIVATE cxx_std_20 c_std_99)
target_include_directories(manual PRIVATE . ${root}/include
    ${root}/adapters/common/include ${root}/adapters/osg/include ${root}/adapters/vtk/include)
target_link_libraries(manual PRIVATE Vulkan::Headers)
if(NOT MSVC)
    # A sample may leave a result unused, but must be standard C or C++.
    target_compile_options(manual PRIVATE -O0 -pedantic-errors -Wno-unused-result -Wno-return-type)
endif()
foreach(shader IN LISTS shaders)
    cmake_path(GET shader FILENAME name)
    string(MAKE_C_IDENTIFIER ${name} name)
    sightline_add_shader(manual ${name} ${shader})
endforeach()

find_package(Python3 REQUIRED)
add_test(NAME manual COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/manual_test.py)
