# The C interface is part of the libraries that it wraps.
target_sources(sightline_core PRIVATE
    base.cpp check.cpp cpu.cpp explain.cpp gpu.cpp queries.cpp scene.cpp shadows.cpp view.cpp)
if(SIGHTLINE_VULKAN)
    target_sources(sightline_vulkan PRIVATE vulkan.cpp)
endif()
if(SIGHTLINE_OPENGL)
    target_sources(sightline_opengl PRIVATE opengl.cpp)
endif()
