target_sources(sightline_core PRIVATE view_setup.cpp)
