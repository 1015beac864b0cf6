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
