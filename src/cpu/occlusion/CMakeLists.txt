target_sources(sightline_core PRIVATE
    back_off.cpp box_faces.cpp box_tester.cpp depth_buffer.cpp kernels.cpp occluder_library.cpp
    occluder_mesh.cpp occlusion_pass.cpp placed_occluder.cpp polygon_batch.cpp polygon_memory.cpp
    polygon_setup.cpp screen_space.cpp seam_finder.cpp)

if(NOT MSVC)
    # Only some SIMD targets can fuse a multiplication with an addition, and all must agree.
    set_property(SOURCE kernels.cpp TARGET_DIRECTORY sightline_core
                 APPEND PROPERTY COMPILE_OPTIONS -ffp-contract=off)
endif()
