find_package(OpenSceneGraph 3.6 REQUIRED osgUtil)

sightline_add_adapter(osg geometry_source.cpp osg_culling.cpp pipeline_state.cpp stage_filter.cpp)
target_include_directories(sightline_osg SYSTEM PRIVATE ${OPENSCENEGRAPH_INCLUDE_DIRS})
target_link_libraries(sightline_osg PUBLIC sightline::adapter PRIVATE ${OPENSCENEGRAPH_LIBRARIES})
