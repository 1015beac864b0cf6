# Installs the headers, the libraries, the command line, a CMake package and pkg-config files.
# Every path between them is relative, so the prefix can be moved.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/sightline)
set(generated ${PROJECT_BINARY_DIR}/package)

# Lets an installed target that lies in `folder` find the shared libraries.
function(sightline_set_rpath target folder)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${folder}
               OUTPUT_VARIABLE libraries)
    if(BUILD_SHARED_LIBS AND APPLE)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH @loader_path/${libraries})
    elseif(BUILD_SHARED_LIBS)
        set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${libraries})
    endif()
endfunction()

# `uses` are other components, and `imports` are other packages' targets.
function(sightline_install_pkg_config component uses imports)
    list(TRANSFORM uses PREPEND sightline- OUTPUT_VARIABLE requires)
    set(libraries -lsightline_${component})
    if(hwy::hwy IN_LIST imports)
        list(APPEND requires libhwy)
    endif()
    if(Qhull::qhull_r IN_LIST imports)
        list(APPEND requires qhull_r)
    endif()
    if(SDL3::SDL3 IN_LIST imports)
        list(APPEND requires sdl3)
    endif()
    if(meshoptimizer::meshoptimizer IN_LIST imports)
        list(APPEND libraries -lmeshoptimizer)
    endif()
    if(Threads::Threads IN_LIST imports)
        list(APPEND libraries -pthread)
    endif()
    if(component STREQUAL core)
        list(TRANSFORM SIGHTLINE_CXX_RUNTIME PREPEND -l OUTPUT_VARIABLE runtime)
        list(APPEND libraries ${runtime})
    endif()
    list(JOIN requires " " requires)
    list(JOIN libraries " " libraries)
    cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR
               BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR} OUTPUT_VARIABLE headers)

    set(file ${generated}/sightline-${component}.pc)
    configure_file(cmake/sightline.pc.in ${file} @ONLY)
    install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
    if(component STREQUAL core)
        install(FILES ${file} DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig RENAME sightline.pc)
    endif()
endfunction()

# Appends what the component needs to `needs`, as code for the package's configuration file.
function(sightline_install_component component)
    set(target sightline_${component})

    # CMake would have the users of a static library find these too, though they are only headers.
    get_property(interface TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    list(FILTER interface EXCLUDE REGEX "glm::|Eigen3::")
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES ${interface})
    string(REGEX MATCHALL "[A-Za-z0-9_-]+::[A-Za-z0-9_-]+" imports "${interface}")
    list(FILTER imports EXCLUDE REGEX "^sightline::")

    get_property(linked TARGET ${target} PROPERTY LINK_LIBRARIES)
    string(REGEX MATCHALL "sightline(_|::)[a-z_]+" uses "${linked}")
    list(TRANSFORM uses REPLACE "sightline(_|::)" "")

    # Before version 1, each minor version may change the binary interface.
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${component}
        VERSION ${PROJECT_VERSION}
        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
    sightline_set_rpath(${target} ${CMAKE_INSTALL_FULL_LIBDIR})
    install(TARGETS ${target} EXPORT sightline-${component}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT sightline-${component} NAMESPACE sightline:: DESTINATION ${package_folder}
            FILE ${component}-targets.cmake)
    if(NOT component MATCHES "^(adapter|osg|vtk)$")
        sightline_install_pkg_config(${component} "${uses}" "${imports}")
    endif()

    string(APPEND needs "    set(${component}_uses \"${uses}\")\n"
                        "    set(${component}_imports \"${imports}\")\n")
    set(needs "${needs}" PARENT_SCOPE)
endfunction()

set(components "")
set(needs "")
foreach(component core fitting gpu conformance vulkan opengl sdl adapter osg vtk)
    if(TARGET sightline_${component})
        list(APPEND components ${component})
        sightline_install_component(${component})
    endif()
endforeach()

configure_file(cmake/sightline-config.cmake.in ${generated}/sightline-config.cmake @ONLY)
# Source that was written for an earlier minor version still compiles.
write_basic_package_version_file(${generated}/sightline-config-version.cmake
                                 COMPATIBILITY SameMajorVersion)
install(FILES ${generated}/sightline-config.cmake ${generated}/sightline-config-version.cmake
        DESTINATION ${package_folder})
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES CHANGELOG.md LICENSE README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC PATTERN build EXCLUDE)

if(SIGHTLINE_TOOLS)
    sightline_set_rpath(sightline_cli ${CMAKE_INSTALL_FULL_BINDIR})
    install(TARGETS sightline_cli)
endif()
