# What to run on any GPU. It knows no graphics API.
add_library(sightline_gpu
    back_off.cpp buffer_set.cpp draw_order.cpp frame_report.cpp list_layout.cpp
    planner.cpp scene_rows.cpp scene_tables.cpp view_constants.cpp view_groups.cpp view_state.cpp view_tables.cpp
    work_shapes.cpp)
sightline_configure(sightline_gpu)
target_include_directories(sightline_gpu PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(sightline_gpu PRIVATE sightline_core glm::glm hwy::hwy)

foreach(shader apply_edits place_instances cull build_pyramid test_faces write_lists)
    sightline_add_pass(${shader} shaders/${shader}.comp)
endforeach()
foreach(shader build_pyramid test_faces)
    sightline_add_pass(${shader}_multisampled shaders/${shader}.comp DEFINES MULTISAMPLED)
endforeach()

# As for the core: the loops that pack rows run over x, y and z.
target_compile_options(sightline_gpu PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fpeel-loops>)

add_subdirectory(plan)
add_subdirectory(lights)
sightline_embed_passes()
