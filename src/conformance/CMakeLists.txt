add_library(sightline_conformance
    answers.cpp conformance.cpp known_frames.cpp session.cpp stand_ins.cpp)
add_library(sightline::conformance ALIAS sightline_conformance)
sightline_configure(sightline_conformance)
target_include_directories(sightline_conformance PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sightline_conformance
    PUBLIC sightline_core sightline_gpu PRIVATE glm::glm hwy::hwy)
