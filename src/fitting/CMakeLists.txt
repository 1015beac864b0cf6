find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Qhull REQUIRED)

add_library(sightline_fitting
    convex_hull.cpp
    fitting.cpp
    frame.cpp
    minimum_box.cpp
    principal_axes.cpp
    smallest_sphere.cpp)
add_library(sightline::fitting ALIAS sightline_fitting)
sightline_configure(sightline_fitting)
target_include_directories(sightline_fitting PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sightline_fitting
    PUBLIC sightline::core
    PRIVATE Eigen3::Eigen glm::glm Qhull::qhull_r)
