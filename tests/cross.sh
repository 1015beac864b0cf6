#!/usr/bin/env bash
# Builds sightline::core for other platforms and runs its tests there: aarch64 under qemu-user, and
# WebAssembly with SIMD under Node. On Debian 12 it installs what it needs, as root or through sudo.
#
#   tests/cross.sh [aarch64] [wasm]
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
source "$root/scripts/packages.sh"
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

# Libc++ 13, which Debian's Emscripten has, lacks the ranges algorithms. They are all in headers, so
# those of libc++ 16 serve, set to the ABI that Emscripten's library was built with. They are
# unpacked rather than installed, since Debian allows one version of libc++ at a time.
prepare_wasm_headers() {
    local folder=$work/wasm/libc++
    [[ -e $folder ]] && return
    mkdir -p "$work/wasm/download"
    (cd "$work/wasm/download" && apt-get -qq -o "APT::Sandbox::User=$(id -un)" download libc++-16-dev &&
        dpkg-deb --extract libc++-16-dev_*.deb .)
    mv "$work/wasm/download/usr/lib/llvm-16/include/c++/v1" "$folder"
    cp "$root/tests/cross/emscripten_config_site.h" "$folder/__config_site"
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

test_platform() {
    local platform=$1 prefix=$work/$1/prefix
    build_dependency "$platform" highway "$work"/sources/highway-*/ -DBUILD_TESTING=OFF \
        -DHWY_ENABLE_TESTS=OFF -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF
    build_dependency "$platform" meshoptimizer "$work"/sources/meshoptimizer-*/
    build_dependency "$platform" googletest /usr/src/googletest -Dgtest_disable_pthreads=ON
    # GLM is only headers, but the rest of /usr/include is for this machine.
    ln -sfn /usr/include/glm "$prefix/include/glm"
    install -D "$root/tests/cross/glm-config.cmake" "$prefix/lib/cmake/glm/glm-config.cmake"

    cmake -S "$root" -B "$work/$platform/sightline" --toolchain "$root/tests/cross/$platform.cmake" \
        --log-level=ERROR -DCMAKE_FIND_ROOT_PATH="$prefix" -DCMAKE_PREFIX_PATH="$prefix" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE='-O2 -DNDEBUG' \
        -DSIGHTLINE_VULKAN=OFF -DSIGHTLINE_TOOLS=OFF -DSIGHTLINE_FITTING=OFF
    cmake --build "$work/$platform/sightline"
    ctest --test-dir "$work/$platform/sightline" --output-on-failure --no-tests=error
}

if ! is_debian_12; then
    echo "This script takes its compilers and sources from Debian 12." >&2
    exit 1
fi
(($# > 0)) || set -- aarch64 wasm
install_packages cmake ninja-build dpkg-dev googletest libglm-dev
for platform in "$@"; do
    case $platform in
    aarch64) install_packages g++-aarch64-linux-gnu qemu-user ;;
    wasm)
        install_packages emscripten nodejs
        prepare_wasm_headers
        ;;
    *) echo "unknown platform '$platform': choose aarch64 or wasm" >&2 && exit 2 ;;
    esac
    fetch_sources
    test_platform "$platform"
done
