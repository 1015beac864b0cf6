find_package(meshoptimizer REQUIRED)

sightline_add_tests(loader_tests
    SOURCES camera_path_test.cpp gltf_test.cpp gltf_meshopt_test.cpp gltf_pose_test.cpp ifc_test.cpp small_files_test.cpp
            lights_test.cpp model_test.cpp
    LIBRARIES sightline_loader meshoptimizer::meshoptimizer)

add_subdirectory(formats)
