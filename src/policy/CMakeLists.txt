target_sources(sightline_core PRIVATE back_off.cpp costs.cpp)
