# Translates <name>.spv to GLSL for OpenGL, and writes <name>.glsl.h. See sightline_add_glsl.
cmake_minimum_required(VERSION 3.25)
include(${CMAKE_CURRENT_LIST_DIR}/shader_text.cmake)

if(version LESS 420)
    set(older --no-420pack-extension)
endif()
translate(glsl ${name}.spv --version ${version} --no-es ${older})
# Mesa would warn, in the host's debug output, of each global that another function sets.
string(REPLACE "#version ${version}" "#pragma warning(off)" glsl "${glsl}")

if(pass)
    find_buffers("${glsl}")
    set(buffers ${read_buffers} ${written_buffers})
    number_buffers("${buffers}" "" 0)

    # OpenGL has no push constants. A plain uniform costs one call for each dispatch, and no buffer.
    set(words [[
#ifdef PASS_WORDS_IN_A_BLOCK
layout(std140, binding = 0) uniform pass_block { uvec4 pass_words[8]; };
#else
uniform uvec4 pass_words[8];
#endif
]])
    if(glsl MATCHES "\nuniform ([A-Za-z0-9_]+) ([A-Za-z0-9_]+);")
        set(constants ${CMAKE_MATCH_2})
        string(REPLACE "${CMAKE_MATCH_0}" "\n${words}${CMAKE_MATCH_1} ${constants};" glsl "${glsl}")
        unpack_constants(${constants})
    endif()
endif()
embed(glsl "${glsl}")
