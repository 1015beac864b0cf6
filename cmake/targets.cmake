# Undoes the flags of a host's build that would break our sources, which test for NaN, bound their
# rounding, and throw below the public functions. support/build_checks.cpp catches what this misses.
function(sightline_undo_host_flags target)
    get_directory_property(flags COMPILE_OPTIONS)
    string(APPEND flags " ${CMAKE_CXX_COMPILER_ARG1} ${CMAKE_CXX_FLAGS}")
    foreach(config ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
        string(TOUPPER ${config} config)
        string(APPEND flags " ${CMAKE_CXX_FLAGS_${config}}")
    endforeach()

    set(undo "")
    if(MSVC)
        if(flags MATCHES "fp:fast")
            list(APPEND undo /fp:precise)
        endif()
        list(APPEND undo /EHsc)
    else()
        if(flags MATCHES "-fno-(cxx-)?exceptions")
            list(APPEND undo -fexceptions $<$<CXX_COMPILER_ID:Clang,AppleClang>:-fcxx-exceptions>)
        endif()
        if(flags MATCHES "-Ofast|-f(fast|finite|unsafe|associative|reciprocal)-math|-fno-honor-|-ffp-model=")
            # Clang warns of the override, under a name that changes with its version.
            list(APPEND undo -fno-fast-math $<$<CXX_COMPILER_ID:Clang,AppleClang>:-w>)
            # Unoptimised, we would call std::isfinite and its like, and the linker may keep the
            # host's copy of them.
            list(APPEND undo $<$<OR:$<CONFIG:>,$<CONFIG:Debug,None>>:-Og>)
        endif()
    endif()
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:${undo}>")
endfunction()

# Gives one of our targets the language level and warnings. No flag reaches its users.
function(sightline_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 99 C_EXTENSIONS OFF CXX_EXTENSIONS OFF
        POSITION_INDEPENDENT_CODE ON)
    sightline_undo_host_flags(${target})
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

# Makes the libraries' build fail if an include in src/ points to a later layer.
function(sightline_enforce_layers)
    add_custom_target(sightline_layers
        COMMAND ${CMAKE_COMMAND} -Droot=${PROJECT_SOURCE_DIR}
                -P ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_layers.cmake
        COMMENT "Checking which way includes point"
        VERBATIM)
    add_dependencies(sightline_core sightline_layers)
endfunction()
