target_sources(sightline_core PRIVATE
    id_order.cpp
    light_volumes.cpp
    several_views.cpp
    traversal.cpp
    view_frustum.cpp)
