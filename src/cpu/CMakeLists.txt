add_subdirectory(occlusion)

find_package(Threads REQUIRED)
target_link_libraries(sightline_core PRIVATE Threads::Threads)
target_sources(sightline_core PRIVATE
    cpu_culler.cpp hidden_shadows.cpp questions.cpp view_culler.cpp view_results.cpp workers.cpp)
