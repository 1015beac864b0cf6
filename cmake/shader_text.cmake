# What the scripts that translate shaders share. They run in the folder of <name>.spv, and edit the
# text that SPIRV-Cross writes, whose form does not depend on how the source was written.
cmake_minimum_required(VERSION 3.25)

function(translate result spirv)
    execute_process(COMMAND ${spirv_cross} ${spirv} --remove-unused-variables ${ARGN}
                    OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    # Its own names for temporaries come back with this prefix from a second translation.
    string(REPLACE "_RESERVED_IDENTIFIER_FIXUP_" "first_" text "${text}")
    set(${result} "${text}" PARENT_SCOPE)
endfunction()

# Fails if another version of SPIRV-Cross has left something that an edit was meant to remove.
function(expect_none text pattern)
    if(text MATCHES "${pattern}")
        message(FATAL_ERROR "The translation of ${name} still has \"${CMAKE_MATCH_0}\"")
    endif()
endfunction()

# Sets `read_buffers` and `written_buffers` to the declarations of the storage buffers, each in the
# order of `gpu::slots_of`.
function(find_buffers glsl)
    string(REGEX MATCHALL "layout\\([^)]*binding = [0-9]+, std430\\)[a-z ]* buffer [A-Za-z0-9_]+"
           buffers "${glsl}")
    list(SORT buffers COMPARE NATURAL)
    set(written ${buffers})
    list(FILTER buffers INCLUDE REGEX " readonly ")
    list(FILTER written EXCLUDE REGEX " readonly ")
    set(read_buffers "${buffers}" PARENT_SCOPE)
    set(written_buffers "${written}" PARENT_SCOPE)
endfunction()

# Gives the `buffers` in `glsl` the bindings from `first` on, after the `qualifiers`.
function(number_buffers buffers qualifiers first)
    foreach(buffer IN LISTS buffers)
        string(REGEX REPLACE "^[^)]+" "layout(std430, ${qualifiers}binding = ${first}" numbered
               "${buffer}")
        string(REPLACE "${buffer}\n" "${numbered}\n" glsl "${glsl}")
        math(EXPR first "${first} + 1")
    endforeach()
    set(glsl "${glsl}" PARENT_SCOPE)
endfunction()

# Appends to `unpacking` the statements that fill `target` from the words at byte `offset`.
function(unpack target type offset)
    if(type MATCHES "^_")
        string(JSON members GET "${reflection}" types ${type} members)
        string(JSON count LENGTH "${members}")
        math(EXPR last "${count} - 1")
        foreach(i RANGE ${last})
            string(JSON member GET "${members}" ${i})
            foreach(key name type offset)
                string(JSON member_${key} GET "${member}" ${key})
            endforeach()
            if(member MATCHES "\"array\"")
                message(FATAL_ERROR "${name}: the push constant ${member_name} is an array")
            endif()
            unpack(${target}.${member_name} ${member_type} "${offset} + ${member_offset}")
        endforeach()
    elseif(type STREQUAL "mat4")
        foreach(i RANGE 3)
            unpack("${target}[${i}]" vec4 "${offset} + 16 * ${i}")
        endforeach()
    else()
        # A vector never straddles 16 bytes.
        math(EXPR vector "(${offset}) / 16")
        math(EXPR first "(${offset}) / 4 % 4")
        set(size 1)
        if(type MATCHES "vec([234])$")
            set(size ${CMAKE_MATCH_1})
        endif()
        string(SUBSTRING xyzw ${first} ${size} swizzle)
        if(type MATCHES "^(float|vec)")
            set(type uintBitsToFloat)
        endif()
        string(APPEND unpacking "\n    ${target} = ${type}(pass_words[${vector}].${swizzle});")
    endif()
    set(unpacking "${unpacking}" PARENT_SCOPE)
endfunction()

# Makes `main` in `glsl` fill the global `constants` from the vectors `pass_words`. Uniform blocks
# are laid out differently from push constants, and from one language to the next; raw words are not.
function(unpack_constants constants)
    execute_process(COMMAND ${spirv_cross} ${name}.spv --reflect
                    OUTPUT_VARIABLE reflection COMMAND_ERROR_IS_FATAL ANY)
    string(JSON type GET "${reflection}" push_constants 0 type)
    unpack(${constants} ${type} 0)
    string(REPLACE "void main()\n{" "void main()\n{${unpacking}" glsl "${glsl}")
    set(glsl "${glsl}" PARENT_SCOPE)
endfunction()

# Writes <name>.<language>.h, with the text in pieces, since MSVC limits a string's length.
function(embed language text)
    string(REGEX REPLACE "\n +" "\n" text "${text}")
    string(LENGTH "${text}" length)
    foreach(start RANGE 0 ${length} 16000)
        string(SUBSTRING "${text}" ${start} 16000 piece)
        string(APPEND pieces "R\"code(${piece})code\",\n")
    endforeach()
    file(WRITE ${name}.${language}.h
         "constexpr const char* ${name}_${language}[] = {\n${pieces}};\n")
endfunction()

# Metal's compiler may otherwise reorder sums, which undoes the care taken over large coordinates.
set(exact_metal [[
#if __METAL_VERSION__ >= 320
#pragma METAL fp math_mode(safe)
#endif
]])
