target_sources(sightline_gpu PRIVATE buffer_pool.cpp plan_builder.cpp programs.cpp)
