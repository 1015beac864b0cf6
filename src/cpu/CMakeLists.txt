add_subdirectory(frustum)
