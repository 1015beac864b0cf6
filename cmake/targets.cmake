# Gives one of our targets the language level and warnings. No flag reaches its users.
function(sightline_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 99 C_EXTENSIONS OFF CXX_EXTENSIONS OFF
        POSITION_INDEPENDENT_CODE ON)
    get_target_property(type ${target} TYPE)
    if(type STREQUAL SHARED_LIBRARY)
        # The back ends call into the core below its public interface, whatever a host's defaults.
        set_target_properties(${target} PROPERTIES
            CXX_VISIBILITY_PRESET default WINDOWS_EXPORT_ALL_SYMBOLS ON)
    endif()
    if(MSVC)
        target_compile_options(${target} PRIVATE /W4 $<$<BOOL:${SIGHTLINE_STRICT}>:/WX>)
    else()
        # Descriptors are filled by designated initialisers that leave out the defaults.
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
            -Wno-missing-field-initializers $<$<BOOL:${SIGHTLINE_STRICT}>:-Werror>)
    endif()
endfunction()
