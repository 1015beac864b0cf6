find_package(glm REQUIRED)

# sightline_add_adapter(<name> <source>...): a user of the public headers only.
function(sightline_add_adapter name)
    add_library(sightline_${name} ${ARGN})
    add_library(sightline::${name} ALIAS sightline_${name})
    sightline_configure(sightline_${name})
    target_include_directories(sightline_${name}
        PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
        PRIVATE ${PROJECT_SOURCE_DIR}/adapters)
    target_link_libraries(sightline_${name} PUBLIC sightline::core)
    if(SIGHTLINE_INSTALL)
        include(GNUInstallDirs)
        install(DIRECTORY include/ TYPE INCLUDE)
    endif()
endfunction()

add_subdirectory(common)
if(SIGHTLINE_OSG)
    add_subdirectory(osg)
endif()
if(SIGHTLINE_VTK)
    add_subdirectory(vtk)
endif()
