target_sources(sightline_gpu PRIVATE
    clustered_instances.cpp device_tables.cpp draw_order.cpp key_layout.cpp placed_leaves.cpp
    scene_rows.cpp scene_tables.cpp span_allocator.cpp view_constants.cpp)

sightline_add_pass(apply_edits shaders/apply_edits.comp)
sightline_add_pass(place_movers shaders/place_instances.comp)
sightline_add_pass(place_from_host shaders/place_instances.comp DEFINES FROM_HOST)
