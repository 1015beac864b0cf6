target_sources(sightline_core PRIVATE
    caster_volume.cpp frustum.cpp jump_detector.cpp light_reach.cpp receiver_sweep.cpp shadow_views.cpp view_setup.cpp)
