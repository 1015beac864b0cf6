target_sources(sightline_core PRIVATE
    cluster_lines.cpp
    covers.cpp
    debug_lines.cpp
    explainer.cpp
    judge.cpp
    nearest_first.cpp
    reasons.cpp
    sections.cpp
    surface.cpp)
