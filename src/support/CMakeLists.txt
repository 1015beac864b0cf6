target_sources(sightline_core PRIVATE build_checks.cpp huge_pages.cpp result.cpp version.cpp)
set_property(SOURCE version.cpp TARGET_DIRECTORY sightline_core
             PROPERTY COMPILE_DEFINITIONS SIGHTLINE_VERSION="${PROJECT_VERSION}")
