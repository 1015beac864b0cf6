find_package(glm REQUIRED)

add_library(sightline_core)
add_library(sightline::core ALIAS sightline_core)
sightline_configure(sightline_core)
target_include_directories(sightline_core
    PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
    PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(sightline_core PRIVATE glm::glm)

add_subdirectory(support)
add_subdirectory(geometry)
add_subdirectory(scene)
add_subdirectory(cpu)
if(SIGHTLINE_VULKAN)
    add_subdirectory(gpu)
    add_subdirectory(vulkan)
endif()
