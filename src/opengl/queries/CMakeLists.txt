target_sources(sightline_opengl PRIVATE opengl_query_culler.cpp proxy_state.cpp query_device.cpp)
