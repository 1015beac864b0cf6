set(sources
    box_tester.cpp depth_buffer.cpp joints.cpp kernels.cpp occluder_library.cpp
    occluder_mesh.cpp occluder_search.cpp effort.cpp occlusion_pass.cpp payoff.cpp placed_occluder.cpp polygon_batch.cpp polygon_memory.cpp
    polygon_setup.cpp screen_space.cpp seam_finder.cpp)
target_sources(sightline_core PRIVATE ${sources})

if(NOT MSVC)
    # Only some SIMD targets can fuse a multiplication with an addition, and all must agree. Short
    # loops over axes and tiles are the hot ones here, and GCC unrolls them only at -O3.
    set_property(SOURCE ${sources} TARGET_DIRECTORY sightline_core APPEND PROPERTY COMPILE_OPTIONS
                 -ffp-contract=off $<$<CONFIG:Release,RelWithDebInfo>:-O3>)
    # In position-independent code, GCC otherwise inlines no function that has external linkage.
    target_compile_options(sightline_core PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-semantic-interposition>)
endif()
