sightline_add_adapter(adapter draw_filter.cpp mirror.cpp surface.cpp)
target_link_libraries(sightline_adapter PRIVATE glm::glm)
