target_sources(sightline_core PRIVATE huge_pages.cpp result.cpp)
