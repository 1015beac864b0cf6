target_sources(sightline_gpu PRIVATE
    cull_programs.cpp cull_tasks.cpp frame_report.cpp list_layout.cpp list_reuse.cpp
    phase_planner.cpp planner.cpp scratch_layout.cpp view_reach.cpp view_state.cpp work_shapes.cpp)

foreach(shader build_pyramid map_receivers open_groups cull retract write_words write_lists sort_draws)
    sightline_add_pass(${shader} shaders/${shader}.comp)
endforeach()
sightline_add_pass(build_pyramid_multisampled shaders/build_pyramid.comp DEFINES MULTISAMPLED)
sightline_add_pass(cull_faces shaders/cull.comp DEFINES FACES)
sightline_add_pass(cull_faces_multisampled shaders/cull.comp DEFINES FACES MULTISAMPLED)
