add_subdirectory(loader)
add_subdirectory(scene)
add_subdirectory(cpu)
add_subdirectory(gpu)
