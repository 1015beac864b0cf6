target_sources(sightline_core PRIVATE
    caster_volume.cpp frustum.cpp geometry.cpp jump_detector.cpp light_reach.cpp receiver_sweep.cpp
    shadow_views.cpp target_facts.cpp view_faults.cpp view_setup.cpp)
