# Translates <name>.spv to GLSL, and writes <name>.glsl.h. See sightline_add_glsl.
cmake_minimum_required(VERSION 3.25)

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

if(version LESS 420)
    set(older --no-420pack-extension)
endif()
execute_process(
    COMMAND ${spirv_cross} ${name}.spv --version ${version} --no-es --remove-unused-variables ${older}
    OUTPUT_VARIABLE glsl COMMAND_ERROR_IS_FATAL ANY)
# Mesa would warn, in the host's debug output, of each global that another function sets.
string(REPLACE "#version ${version}" "#pragma warning(off)" glsl "${glsl}")

if(pass)
    # Each shader numbers its own bindings from 0, in the order of `gpu::slots_of`.
    string(REGEX MATCHALL "layout\\(binding = [0-9]+, std430\\)" bindings "${glsl}")
    list(SORT bindings COMPARE NATURAL)
    foreach(binding IN LISTS bindings)
        list(FIND bindings "${binding}" slot)
        string(REPLACE "${binding}" "layout(std430, binding = ${slot})" glsl "${glsl}")
    endforeach()

    # OpenGL has no push constants, and lays out uniform blocks differently. Raw words in one uniform
    # cost one call for each dispatch, and no buffer.
    if(glsl MATCHES "\nuniform ([A-Za-z0-9_]+) ([A-Za-z0-9_]+);")
        set(constants ${CMAKE_MATCH_2})
        string(REPLACE "${CMAKE_MATCH_0}"
               "\nuniform uvec4 pass_words[8];\n${CMAKE_MATCH_1} ${constants};" glsl "${glsl}")
        execute_process(COMMAND ${spirv_cross} ${name}.spv --reflect
                        OUTPUT_VARIABLE reflection COMMAND_ERROR_IS_FATAL ANY)
        string(JSON type GET "${reflection}" push_constants 0 type)
        unpack(${constants} ${type} 0)
        string(REPLACE "void main()\n{" "void main()\n{${unpacking}" glsl "${glsl}")
    endif()
endif()

# In pieces, since MSVC limits a string's length.
string(REGEX REPLACE "\n +" "\n" glsl "${glsl}")
string(LENGTH "${glsl}" length)
foreach(start RANGE 0 ${length} 16000)
    string(SUBSTRING "${glsl}" ${start} 16000 piece)
    string(APPEND pieces "R\"glsl(${piece})glsl\",\n")
endforeach()
file(WRITE ${name}.glsl.h "constexpr const char* ${name}_glsl[] = {\n${pieces}};\n")
