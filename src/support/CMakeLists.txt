target_sources(sightline_core PRIVATE result.cpp)
