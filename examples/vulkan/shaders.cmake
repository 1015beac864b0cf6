# Compiles the renderer's own shaders into headers.
foreach(stage vert frag)
    add_custom_command(
        OUTPUT cube.${stage}.h
        COMMAND Vulkan::glslangValidator --quiet -V --vn cube_${stage} -o cube.${stage}.h
                ${CMAKE_CURRENT_SOURCE_DIR}/cube.${stage}
        DEPENDS cube.${stage})
endforeach()
target_sources(vulkan_example PRIVATE cube.vert.h cube.frag.h)
target_include_directories(vulkan_example SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
