target_sources(sightline_gpu PRIVATE light_planner.cpp light_rows.cpp)
foreach(shader upload_lights mask_lights list_lights mask_and_list_lights)
    sightline_add_pass(${shader} shaders/${shader}.comp)
endforeach()
