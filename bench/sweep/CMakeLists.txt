# It reads glibc's heap statistics and forks.
if(NOT TARGET sightline_renderer OR NOT LINUX)
    return()
endif()

find_package(fmt REQUIRED)
find_package(glm REQUIRED)

add_executable(sightline_sweep device_cases.cpp host_cases.cpp main.cpp sites.cpp)
sightline_configure(sightline_sweep)
target_link_libraries(sightline_sweep PRIVATE sightline_loader sightline_renderer fmt::fmt glm::glm)
