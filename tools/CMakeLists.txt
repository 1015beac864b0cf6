add_subdirectory(loader)
add_subdirectory(renderer)
add_subdirectory(viewer)
add_subdirectory(cli)
