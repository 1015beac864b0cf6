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

# Compiles a GLSL file to <name>.spv in a folder of the build, and runs a script of this folder there.
#
#   sightline_translate(<name> <source> <folder> <script> OUTPUT <file>... [DEFINES <macro>...]
#                       [SETTINGS <variable>=<value>...])
function(sightline_translate name source folder script)
    cmake_parse_arguments(PARSE_ARGV 4 shader "" "" "OUTPUT;DEFINES;SETTINGS")
    find_program(SIGHTLINE_GLSLANG glslangValidator REQUIRED)
    find_program(SIGHTLINE_SPIRV_CROSS spirv-cross REQUIRED)
    list(TRANSFORM shader_DEFINES PREPEND -D)
    list(TRANSFORM shader_SETTINGS PREPEND -D)
    cmake_path(ABSOLUTE_PATH source)
    set(scripts ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    file(MAKE_DIRECTORY ${folder})
    add_custom_command(
        OUTPUT ${folder}/${name}.spv ${shader_OUTPUT}
        COMMAND ${SIGHTLINE_GLSLANG} --quiet --target-env vulkan1.0 ${shader_DEFINES}
                --depfile ${name}.d -o ${folder}/${name}.spv ${source}
        COMMAND ${CMAKE_COMMAND} -Dname=${name} ${shader_SETTINGS} -Dglslang=${SIGHTLINE_GLSLANG}
                -Dspirv_cross=${SIGHTLINE_SPIRV_CROSS} -P ${scripts}/${script}
        WORKING_DIRECTORY ${folder}
        DEPENDS ${source} ${scripts}/${script} ${scripts}/shader_text.cmake
        DEPFILE ${folder}/${name}.d
        COMMENT "Translating shader ${name} with ${script}"
        VERBATIM)
endfunction()

# Translates a GLSL file that is written for Vulkan into GLSL for OpenGL. The sources of `target`
# then include "<name>.glsl.h" to get `<name>_glsl`: the strings for glShaderSource that follow the
# version line. Specialisation constant n becomes the macro SPIRV_CROSS_CONSTANT_ID_n. With PASS,
# bindings and push constants take the form that `gpu::glsl_of` describes.
#
#   sightline_add_glsl(<target> <name> <source> VERSION <330|450> [PASS] [DEFINES <macro>...])
function(sightline_add_glsl target name source)
    cmake_parse_arguments(PARSE_ARGV 3 shader "PASS" "VERSION" "DEFINES")
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/glsl)
    sightline_translate(${name} ${source} ${folder} translate_shader.cmake
        OUTPUT ${folder}/${name}.glsl.h DEFINES ${shader_DEFINES}
        SETTINGS version=${shader_VERSION} pass=${shader_PASS})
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

# Builds the passes into sightline_gpu: as SPIR-V, and with SPIRV-Cross in every other language.
function(sightline_embed_passes)
    set(portable ${CMAKE_CURRENT_BINARY_DIR}/portable)
    set(folder ${CMAKE_CURRENT_BINARY_DIR}/passes)
    get_target_property(passes sightline_gpu passes)
    foreach(name IN LISTS passes)
        get_target_property(source sightline_gpu source_of_${name})
        get_target_property(defines sightline_gpu defines_of_${name})
        sightline_add_shader(sightline_gpu ${name} ${source} DEFINES ${defines})
        if(SIGHTLINE_TRANSLATIONS)
            sightline_add_glsl(sightline_gpu ${name} ${source} VERSION 450 PASS DEFINES ${defines})
            set(headers ${name}.portable.h ${name}.hlsl.h ${name}.msl.h)
            list(TRANSFORM headers PREPEND ${portable}/)
            sightline_translate(${name} ${source} ${portable} port_pass.cmake
                                OUTPUT ${headers} DEFINES ${defines})
            target_sources(sightline_gpu PRIVATE ${headers})
        endif()
    endforeach()

    target_sources(sightline_gpu PRIVATE plan/portable_code.cpp)
    if(SIGHTLINE_TRANSLATIONS)
        target_sources(sightline_gpu PRIVATE plan/glsl_code.cpp)
        target_include_directories(sightline_gpu SYSTEM PRIVATE ${portable})
        set_property(SOURCE plan/portable_code.cpp PROPERTY COMPILE_DEFINITIONS SIGHTLINE_TRANSLATIONS)

        set(headers ${PROJECT_BINARY_DIR}/include/sightline)
        sightline_translate(whole_look_up lights/shaders/whole_look_up.comp ${portable}
            port_lights.cmake OUTPUT ${headers}/lights.hlsl ${headers}/lights.metal
            SETTINGS folder=${headers})
        target_sources(sightline_gpu PRIVATE ${portable}/whole_look_up.spv)
        if(SIGHTLINE_INSTALL)
            include(GNUInstallDirs)
            install(DIRECTORY ${headers} TYPE INCLUDE)
        endif()
    endif()

    function(write_for_each_pass file start each)
        list(TRANSFORM passes REPLACE ".+" "${each}")
        list(JOIN passes "" text)
        file(GENERATE OUTPUT ${folder}/${file} CONTENT "${start}${text}\n")
    endfunction()
    write_for_each_pass(pass_names.h "#define SIGHTLINE_PASSES(X)" " X(\\0)")
    write_for_each_pass(passes.spv.h "" "#include <\\0.spv.h>\n")
    write_for_each_pass(passes.glsl.h "" "#include <\\0.glsl.h>\n")
    write_for_each_pass(passes.portable.h ""
        "#include <\\0.portable.h>\n#include <\\0.hlsl.h>\n#include <\\0.msl.h>\n")
    target_include_directories(sightline_gpu SYSTEM PUBLIC $<BUILD_INTERFACE:${folder}>)
endfunction()
