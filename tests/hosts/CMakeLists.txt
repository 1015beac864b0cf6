find_package(glm REQUIRED)
find_package(Vulkan REQUIRED)

sightline_add_tests(host_tests
    SOURCES opengl_conventions_test.cpp opengl_guard_test.cpp
            vulkan_guest.cpp vulkan_layouts_test.cpp vulkan_memory_test.cpp
    LIBRARIES sightline_renderer glm::glm)
sightline_skip_leak_check(host_tests)

# Debian 12 lacks it. ./test.sh gets it from conda-forge.
find_path(SIGHTLINE_VMA_HEADERS vk_mem_alloc.h
          HINTS ${PROJECT_SOURCE_DIR}/build/conda/vma/include PATH_SUFFIXES vma)
if(SIGHTLINE_VMA_HEADERS)
    file(CONFIGURE OUTPUT vma.cpp CONTENT "#define VMA_IMPLEMENTATION\n#include <vk_mem_alloc.h>\n")
    target_sources(host_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/vma.cpp)
    set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/vma.cpp PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    target_include_directories(host_tests SYSTEM PRIVATE ${SIGHTLINE_VMA_HEADERS})
endif()

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
    # tests/drivers.sh runs the suite on it.
    add_library(smallest_driver MODULE smallest_driver.cpp)
    sightline_configure(smallest_driver)
    target_link_libraries(smallest_driver PRIVATE Vulkan::Headers ${CMAKE_DL_LIBS})
    file(GENERATE OUTPUT smallest_driver.json CONTENT [[{
  "file_format_version": "1.0.0",
  "ICD": {"library_path": "$<TARGET_FILE:smallest_driver>", "api_version": "1.3.0"}
}
]])
endif()
