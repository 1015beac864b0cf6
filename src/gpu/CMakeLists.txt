# What to run on any GPU. It knows no graphics API.
add_library(sightline_gpu plan_culler.cpp)
add_library(sightline::gpu ALIAS sightline_gpu)
sightline_configure(sightline_gpu)
target_include_directories(sightline_gpu PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sightline_gpu PUBLIC sightline_core PRIVATE glm::glm hwy::hwy)

# As for the core: the loops that pack rows run over x, y and z.
target_compile_options(sightline_gpu PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>)

add_subdirectory(plan)
add_subdirectory(tables)
add_subdirectory(culling)
add_subdirectory(lights)
sightline_embed_passes()
