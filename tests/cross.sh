#!/usr/bin/env bash
# Builds sightline::core for other platforms and runs its tests there: aarch64 under qemu-user, and
# WebAssembly with SIMD under Node. For Windows it builds all the DLLs with MinGW, and runs the
# examples that need no GPU under Wine. On Debian 12 it installs what it needs, as root or through
# sudo, and Emscripten through micromamba.
#
#   tests/cross.sh [aarch64] [wasm] [mingw]
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/scripts/packages.sh"
source "$root/scripts/emscripten.sh"
work=$root/build/cross
export CMAKE_GENERATOR=Ninja
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

# Unpacks Debian's sources of Highway and meshoptimizer, through package lists of its own.
fetch_sources() {
    local folder=$work/sources
    [[ -e $folder/done ]] && return
    mkdir -p "$folder/lists/partial"
    # shellcheck disable=SC2016  # apt fills these in.
    apt-get indextargets --format 'deb-src $(REPO_URI) $(RELEASE) main' 'Identifier: Packages' \
        'Origin: Debian' 'Codename: bookworm' 'Component: main' | sort -u >"$folder/sources.list"
    if [[ ! -s $folder/sources.list ]]; then
        echo "apt knows no source of Debian 12's packages: run apt-get update." >&2
        exit 1
    fi
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$folder/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$folder/lists" -o "Dir::Cache=$folder" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    (cd "$folder" && "${apt[@]}" source highway meshoptimizer && touch done)
}

# build_dependency <platform> <name> <source folder> [CMake options]
build_dependency() {
    local folder=$work/$1/$2
    [[ -e $folder/done ]] && return
    cmake -S "$3" -B "$folder" --toolchain "$root/tests/cross/$1.cmake" --log-level=ERROR \
        --install-prefix "$work/$1/prefix" -DCMAKE_INSTALL_MESSAGE=NEVER \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O0 -w' "${@:4}"
    cmake --build "$folder" --target install
    touch "$folder/done"
}

build_dependencies() {
    local platform=$1 prefix=$work/$1/prefix
    local highway_options=()
    # Highway switches exceptions off, which Emscripten refuses beside -fwasm-exceptions.
    if [[ $platform == wasm ]]; then highway_options=(-DCMAKE_CXX_FLAGS=-msimd128); fi
    fetch_sources
    build_dependency "$platform" highway "$work"/sources/highway-*/ -DBUILD_TESTING=OFF \
        -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF \
        "${highway_options[@]}"
    build_dependency "$platform" meshoptimizer "$work"/sources/meshoptimizer-*/
    # GLM is only headers, but the rest of /usr/include is for this machine.
    ln -sfn /usr/include/glm "$prefix/include/glm"
    install -D "$root/tests/cross/glm-config.cmake" "$prefix/lib/cmake/glm/glm-config.cmake"
}

# configure <platform> <source folder> <name> [CMake options]
configure() {
    local prefix=$work/$1/prefix
    cmake -S "$2" -B "$work/$1/$3" --toolchain "$root/tests/cross/$1.cmake" --log-level=ERROR \
        -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH="$prefix" "${@:4}"
}

run_core_tests() {
    local platform=$1 folder=$work/$1/sightline
    build_dependencies "$platform"
    build_dependency "$platform" googletest /usr/src/googletest -Dgtest_disable_pthreads=ON
    configure "$platform" "$root" sightline -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' \
        -DSIGHTLINE_VULKAN=OFF -DSIGHTLINE_OPENGL=OFF -DSIGHTLINE_FITTING=OFF
    cmake --build "$folder" --target core_tests occlusion_tests
    ctest --test-dir "$folder" --parallel "$CMAKE_BUILD_PARALLEL_LEVEL" --output-on-failure \
        --no-tests=error --tests-regex '^(core|occlusion)_tests$'
}

# A DLL cannot be linked with a symbol missing, so this checks more than static libraries would.
build_for_windows() {
    local prefix=$work/mingw/prefix headers runtime example
    build_dependencies mingw
    for headers in vulkan vk_video GL KHR; do
        ln -sfn "/usr/include/$headers" "$prefix/include/$headers"
    done
    # FindVulkan insists on a loader, which the library does not link.
    configure mingw "$root" sightline -DCMAKE_BUILD_TYPE=None -DBUILD_SHARED_LIBS=ON \
        -DBUILD_TESTING=OFF -DSIGHTLINE_STRICT=ON -DSIGHTLINE_TOOLS=OFF -DSIGHTLINE_FITTING=OFF \
        -DVulkan_LIBRARY=unused -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_MESSAGE=NEVER
    cmake --build "$work/mingw/sightline" --target install

    WINEPREFIX=$(mktemp -d)
    trap 'wineserver -w; rm -rf "$WINEPREFIX"' EXIT
    WINEPATH=$prefix/bin
    for runtime in libstdc++-6.dll libwinpthread-1.dll; do
        WINEPATH+=";$(dirname "$(x86_64-w64-mingw32-g++-posix -print-file-name=$runtime)")"
    done
    export WINEPREFIX WINEPATH WINEDEBUG=-all
    wineboot --init 2>/dev/null
    for example in cpu c; do
        configure mingw "$root/examples/$example" "${example}_example"
        cmake --build "$work/mingw/${example}_example"
        ctest --test-dir "$work/mingw/${example}_example" --output-on-failure --no-tests=error
    done
}

if ! is_debian_12; then
    echo "This script takes its compilers and sources from Debian 12." >&2
    exit 1
fi
(($# > 0)) || set -- aarch64 wasm mingw
install_packages cmake ninja-build dpkg-dev googletest libglm-dev
for platform in "$@"; do
    case $platform in
    aarch64)
        install_packages g++-aarch64-linux-gnu qemu-user
        run_core_tests aarch64
        ;;
    wasm)
        use_emscripten
        run_core_tests wasm
        ;;
    mingw)
        install_packages g++-mingw-w64-x86-64-posix glslang-tools spirv-cross libvulkan-dev \
            libgl-dev wine wine64
        build_for_windows
        ;;
    *) echo "unknown platform '$platform': choose aarch64, wasm or mingw" >&2 && exit 2 ;;
    esac
done
