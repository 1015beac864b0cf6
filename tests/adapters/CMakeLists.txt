# Each host draws with GLX, on a virtual display of its own.
function(sightline_add_adapter_tests host)
    add_library(sightline_${host}_host STATIC ${host}_host.cpp)
    sightline_configure(sightline_${host}_host)
    target_include_directories(sightline_${host}_host PUBLIC ..)
    target_link_libraries(sightline_${host}_host PUBLIC sightline::${host} sightline_renderer ${ARGN})

    sightline_add_tests(${host}_tests ON_A_DISPLAY
        SOURCES ${host}_test.cpp ../renderer/sample_paths.cpp
        LIBRARIES sightline_${host}_host sightline_loader)
    sightline_skip_leak_check(${host}_tests)
endfunction()

if(SIGHTLINE_OSG)
    find_package(OpenGL REQUIRED)
    find_package(OpenSceneGraph REQUIRED osgUtil osgViewer osgGA osgDB)
    sightline_add_adapter_tests(osg ${OPENSCENEGRAPH_LIBRARIES} OpenGL::GL)
endif()
if(SIGHTLINE_VTK)
    find_package(VTK REQUIRED COMPONENTS FiltersSources RenderingOpenGL2)
    sightline_add_adapter_tests(vtk VTK::FiltersSources VTK::RenderingOpenGL2)
endif()
