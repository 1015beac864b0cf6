enable_language(C)  # VTK's package needs it.
find_package(VTK 9.1 REQUIRED COMPONENTS RenderingCore RenderingOpenGL2)

sightline_add_adapter(vtk actor_draw.cpp data_source.cpp kept_parts.cpp prop_filter.cpp vtk_culling.cpp)
target_link_libraries(sightline_vtk
    PUBLIC sightline::adapter
    PRIVATE VTK::RenderingCore VTK::RenderingOpenGL2)
