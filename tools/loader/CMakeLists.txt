find_package(draco REQUIRED)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(simdjson REQUIRED)
find_library(SIGHTLINE_LIBCSV csv REQUIRED)

add_library(sightline_loader STATIC
    affine.cpp camera_path.cpp city.cpp city_lights.cpp lights.cpp load_model.cpp
    measure.cpp motion.cpp primitives.cpp read_file.cpp shapes.cpp space.cpp tile.cpp
    write_file.cpp
    gltf/accessors.cpp gltf/buffers.cpp gltf/gltf_model.cpp gltf/parse.cpp gltf/parts.cpp
    gltf/poses.cpp gltf/validate.cpp
    child_process.cpp ifc/cache.cpp ifc/conversion.cpp ifc/converter.cpp ifc/elements.cpp
    ifc/ifc_model.cpp ifc/length_unit.cpp ifc/step.cpp)
sightline_configure(sightline_loader)
target_include_directories(sightline_loader
    PUBLIC ${PROJECT_SOURCE_DIR}/tools ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(sightline_loader PRIVATE
    draco::draco fmt::fmt glm::glm meshoptimizer::meshoptimizer simdjson::simdjson
    FastFloat::fast_float ${SIGHTLINE_LIBCSV})

add_subdirectory(formats)
