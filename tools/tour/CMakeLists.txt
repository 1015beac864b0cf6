find_package(glm REQUIRED)

add_library(sightline_tour STATIC clearance.cpp indoor_walk.cpp subject.cpp tour.cpp voxels.cpp)
sightline_configure(sightline_tour)
target_link_libraries(sightline_tour PUBLIC sightline_loader PRIVATE glm::glm)
