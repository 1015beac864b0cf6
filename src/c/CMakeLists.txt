# The C interface is part of the libraries that it wraps.
target_sources(sightline_core PRIVATE
    base.cpp check.cpp cpu.cpp explain.cpp gpu.cpp queries.cpp scene.cpp shadows.cpp view.cpp)
if(TARGET sightline_gpu)
    target_sources(sightline_gpu PRIVATE plan.cpp shader_code.cpp)
    target_sources(sightline_conformance PRIVATE conformance.cpp)
endif()
if(SIGHTLINE_VULKAN)
    target_sources(sightline_vulkan PRIVATE vulkan.cpp)
endif()
if(SIGHTLINE_OPENGL)
    target_sources(sightline_opengl PRIVATE opengl.cpp)
endif()
