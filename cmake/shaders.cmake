# Compiles a GLSL file to SPIR-V for `target`, whose sources then include "<name>.spv.h" to get
# the array `<name>_spv`.
#
#   sightline_add_shader(<target> <name> <source> [DEFINES <macro>...])
function(sightline_add_shader target name source)
    cmake_parse_arguments(PARSE_ARGV 3 shader "" "" "DEFINES")
    find_program(SIGHTLINE_GLSLANG glslangValidator REQUIRED)
    list(TRANSFORM shader_DEFINES PREPEND -D)
    cmake_path(ABSOLUTE_PATH source)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/spirv)
    set(header ${folder}/${name}.spv.h)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(
        OUTPUT ${header}
        COMMAND ${SIGHTLINE_GLSLANG} --quiet --target-env vulkan1.0 ${shader_DEFINES}
                --vn ${name}_spv --depfile ${header}.d -o ${header} ${source}
        DEPENDS ${source}
        DEPFILE ${header}.d
        COMMENT "Compiling shader ${name}"
        VERBATIM)
    target_sources(${target} PRIVATE ${header})
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# Translates a GLSL file that is written for Vulkan into GLSL for OpenGL. The sources of `target`
# then include "<name>.glsl.h" to get `<name>_glsl`: the strings for glShaderSource that follow the
# version line. Specialisation constant n becomes the macro SPIRV_CROSS_CONSTANT_ID_n. With PASS,
# bindings and push constants take the form that `gpu::glsl_of` describes.
#
#   sightline_add_glsl(<target> <name> <source> VERSION <330|450> [PASS] [DEFINES <macro>...])
function(sightline_add_glsl target name source)
    cmake_parse_arguments(PARSE_ARGV 3 shader "PASS" "VERSION" "DEFINES")
    find_program(SIGHTLINE_GLSLANG glslangValidator REQUIRED)
    find_program(SIGHTLINE_SPIRV_CROSS spirv-cross REQUIRED)
    list(TRANSFORM shader_DEFINES PREPEND -D)
    cmake_path(ABSOLUTE_PATH source)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/glsl)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/translate_shader.cmake)
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(
        OUTPUT ${folder}/${name}.spv ${folder}/${name}.glsl.h
        COMMAND ${SIGHTLINE_GLSLANG} --quiet --target-env vulkan1.0 ${shader_DEFINES}
                --depfile ${name}.d -o ${folder}/${name}.spv ${source}
        COMMAND ${CMAKE_COMMAND} -Dname=${name} -Dversion=${shader_VERSION} -Dpass=${shader_PASS}
                -Dspirv_cross=${SIGHTLINE_SPIRV_CROSS} -P ${script}
        WORKING_DIRECTORY ${folder}
        DEPENDS ${source} ${script}
        DEPFILE ${folder}/${name}.d
        COMMENT "Translating shader ${name} for OpenGL"
        VERBATIM)
    target_sources(${target} PRIVATE ${folder}/${name}.glsl.h)
    target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()

# Adds a compute shader that plans can run on every back end, as `gpu::Shader::<name>`. Any
# folder below src/gpu may call it.
#
#   sightline_add_pass(<name> <source> [DEFINES <macro>...])
function(sightline_add_pass name source)
    cmake_parse_arguments(PARSE_ARGV 2 pass "" "" "DEFINES")
    cmake_path(ABSOLUTE_PATH source)
    set_property(TARGET sightline_gpu APPEND PROPERTY passes ${name})
    set_target_properties(sightline_gpu PROPERTIES
        source_of_${name} ${source} defines_of_${name} "${pass_DEFINES}")
endfunction()

# Builds the passes into sightline_gpu: as SPIR-V, and for OpenGL as GLSL translated from that.
function(sightline_embed_passes)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/passes)
    get_target_property(passes sightline_gpu passes)
    foreach(name IN LISTS passes)
        get_target_property(source sightline_gpu source_of_${name})
        get_target_property(defines sightline_gpu defines_of_${name})
        sightline_add_shader(sightline_gpu ${name} ${source} DEFINES ${defines})
        if(SIGHTLINE_OPENGL)
            sightline_add_glsl(sightline_gpu ${name} ${source} VERSION 450 PASS DEFINES ${defines})
            target_sources(sightline_gpu PRIVATE plan/glsl_code.cpp)
        endif()
    endforeach()

    function(write_for_each_pass file start each)
        list(TRANSFORM passes REPLACE ".+" "${each}")
        list(JOIN passes "" text)
        file(GENERATE OUTPUT ${folder}/${file} CONTENT "${start}${text}\n")
    endfunction()
    write_for_each_pass(pass_names.h "#define SIGHTLINE_PASSES(X)" " X(\\0)")
    write_for_each_pass(passes.spv.h "" "#include <\\0.spv.h>\n")
    write_for_each_pass(passes.glsl.h "" "#include <\\0.glsl.h>\n")
    target_include_directories(sightline_gpu SYSTEM PUBLIC $<BUILD_INTERFACE:${folder}>)
endfunction()
