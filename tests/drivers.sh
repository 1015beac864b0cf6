#!/usr/bin/env bash
# Runs the GPU's tests on other software drivers than the system's.
#
#   tests/drivers.sh [smallest] [swiftshader] [mesa26]
#
# smallest is lavapipe with the least limits for compute shaders that Vulkan allows. SwiftShader has
# 4 sub-pixel bits and no count draws. Mesa 26 comes from conda-forge, for Vulkan and OpenGL.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/build.sh"

tests=(suite_tests gpu_tests light_tests shadow_tests host_tests)

# Not through CTest, which gives the suite a filter of its own.
run_tests() {
    local test
    cd "$root"
    for test in "${tests[@]}"; do
        printf '%s\0' "$root"/build/release/tests/*/"$test"
    done | xargs -0 -P "$jobs" -I{} env {} --gtest_brief=1
}

# use_vulkan_driver MANIFEST: for the tests that follow. Loaders older than 1.3.207 read the second.
use_vulkan_driver() {
    export VK_DRIVER_FILES=$1 VK_ICD_FILENAMES=$1
}

check_smallest() {
    tests=(suite_tests gpu_tests light_tests shadow_tests)
    use_vulkan_driver "$root/build/release/tests/hosts/smallest_driver.json"
    GTEST_FILTER='*/vulkan:*/vulkan_large_gpu' run_tests
}

check_swiftshader() {
    local manifest=${SWIFTSHADER_ICD:-/usr/lib/chromium/vk_swiftshader_icd.json}
    install_packages chromium-common
    if [[ ! -e $manifest ]]; then
        echo "Skipping SwiftShader: set SWIFTSHADER_ICD to its vk_swiftshader_icd.json." >&2
        return
    fi
    # It takes many seconds to compile a culler's shaders, which the other tests do for each case.
    tests=(suite_tests light_tests)
    use_vulkan_driver "$manifest"
    # Its unculled pictures of the random scenes differ from one another, by up to 4 pixels.
    GTEST_FILTER='*/vulkan-*RandomScenesCameras*' run_tests
}

check_mesa26() {
    local prefix=$root/build/conda/mesa26
    install_from_conda_forge mesa26 mesa-lavapipe=26 mesa-llvmpipe=26 || return 0
    use_vulkan_driver "$(echo "$prefix"/share/vulkan/icd.d/lvp_icd.*.json)"
    export __EGL_VENDOR_LIBRARY_FILENAMES=$prefix/share/glvnd/egl_vendor.d/50_mesa.json
    export LD_LIBRARY_PATH=$prefix/lib MESA_SHADER_CACHE_DIR=$prefix/cache
    GTEST_FILTER='-*/cpu*:*/frustum' run_tests
}

(($# > 0)) || set -- smallest swiftshader mesa26
for driver in "$@"; do
    if [[ ! $driver =~ ^(smallest|swiftshader|mesa26)$ ]]; then
        echo "Usage: tests/drivers.sh [smallest] [swiftshader] [mesa26]" >&2
        exit 2
    fi
done
install_packages "${build_packages[@]}" "${test_packages[@]}"
build release ON "${tests[@]}" smallest_driver
unset SIGHTLINE_FULL
for driver in "$@"; do
    echo "Checking Sightline on: $driver"
    ("check_$driver")
done
