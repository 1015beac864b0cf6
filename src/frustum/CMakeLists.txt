target_sources(sightline_core PRIVATE
    light_volumes.cpp
    several_views.cpp
    traversal.cpp
    view_frustum.cpp)
