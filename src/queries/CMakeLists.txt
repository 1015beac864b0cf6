target_sources(sightline_core PRIVATE
    classic.cpp
    drawn_lists.cpp
    flip_rates.cpp
    frame.cpp
    group_tree.cpp
    improved.cpp
    proxy_maker.cpp
    query_culler.cpp
    rechecks.cpp)
