target_sources(sightline_core PRIVATE frustum.cpp view_setup.cpp)
