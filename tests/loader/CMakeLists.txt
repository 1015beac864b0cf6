find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)

sightline_add_tests(loader_tests
    SOURCES camera_path_test.cpp gltf_test.cpp gltf_meshopt_test.cpp gltf_pose_test.cpp ifc_test.cpp small_files_test.cpp
            lights_test.cpp model_test.cpp other_formats_test.cpp
    LIBRARIES sightline_loader assimp::assimp meshoptimizer::meshoptimizer)
set_tests_properties(loader_tests PROPERTIES
    ENVIRONMENT LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/leaks.supp)
