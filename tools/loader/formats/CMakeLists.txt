find_package(pugixml REQUIRED)
find_package(ZLIB REQUIRED)

target_sources(sightline_loader PRIVATE
    dae.cpp dae_document.cpp dae_mesh.cpp dae_shading.cpp dae_space.cpp fbx.cpp fbx_properties.cpp fbx_records.cpp
    local_origins.cpp model_builder.cpp mtl.cpp obj.cpp ply.cpp stl.cpp text_reader.cpp
    triangulator.cpp)
target_link_libraries(sightline_loader PRIVATE pugixml::pugixml ZLIB::ZLIB)
