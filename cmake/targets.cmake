# Gives one of our targets the language level and warnings. No flag reaches its users.
function(sightline_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON)
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${SIGHTLINE_STRICT}>:/WX>)
    else()
        # Descriptors are filled by designated initialisers that leave out the defaults.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
            -Wno-missing-field-initializers $<$<BOOL:${SIGHTLINE_STRICT}>:-Werror>)
    endif()
endfunction()
