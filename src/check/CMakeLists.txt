target_sources(sightline_core PRIVATE
    check.cpp
    comparison.cpp
    conventions.cpp
    faces.cpp
    host_depths.cpp
    samples.cpp
    sight.cpp
    spills.cpp
    survey.cpp)
