# `cpack` makes a Debian package of all that is installed.
set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PACKAGE_CONTACT "The Sightline authors")
set(CPACK_PACKAGE_VENDOR "The Sightline authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A C++20 and C library that tells a renderer what it need not draw, by frustum\n\
and occlusion culling on the CPU or with Vulkan or OpenGL.")
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ${BUILD_SHARED_LIBS})

# dpkg-shlibdeps finds what the binaries link. It cannot see what users of a static library or of
# a header need, nor what is loaded at run time.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(depends "")
set(recommends "")
if(NOT BUILD_SHARED_LIBS)
    list(APPEND depends libhwy-dev libmeshoptimizer-dev)
    if(SIGHTLINE_FITTING)
        list(APPEND depends libqhull-dev)
    endif()
endif()
if(SIGHTLINE_VULKAN)
    list(APPEND depends libvulkan-dev)
endif()
if(SIGHTLINE_TOOLS)
    list(APPEND depends libegl1 libgl1)
    list(APPEND recommends "mesa-vulkan-drivers | vulkan-icd" libgl1-mesa-dri)
endif()
list(JOIN depends ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
list(JOIN recommends ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)

include(CPack)
