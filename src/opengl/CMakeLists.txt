# Only the header: the host passes its function loader.
find_path(SIGHTLINE_OPENGL_HEADERS GL/glcorearb.h REQUIRED)

add_library(sightline_opengl
    buffer.cpp context.cpp depth_texture.cpp device.cpp opengl_culler.cpp plan_runner.cpp
    saved_state.cpp)
add_library(sightline::opengl ALIAS sightline_opengl)
sightline_configure(sightline_opengl)
target_include_directories(sightline_opengl PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(sightline_opengl SYSTEM PRIVATE ${SIGHTLINE_OPENGL_HEADERS})
target_link_libraries(sightline_opengl PUBLIC sightline_core PRIVATE sightline_gpu glm::glm hwy::hwy)

add_subdirectory(queries)
