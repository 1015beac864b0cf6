target_sources(sightline_core PRIVATE
    change_log.cpp
    clusters.cpp
    hierarchy_build.cpp
    hierarchy_update.cpp
    leaves.cpp
    mesh_input.cpp
    mesh_users.cpp
    mover_boxes.cpp
    mover_update.cpp
    movers.cpp
    scene.cpp
    scene_data.cpp
    scene_instances.cpp
    scene_meshes.cpp
    scene_moves.cpp
    spatial_split.cpp
    tree.cpp)

target_sources(sightline_core PRIVATE light_grid.cpp light_space.cpp scene_lights.cpp)
