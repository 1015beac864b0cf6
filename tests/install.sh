#!/usr/bin/env bash
# Gets Sightline in each way that docs/installing.md gives, and uses it outside the checkout.
#
#   tests/install.sh [static] [deb] [released] [shared] [fetched]
#
# The first three use the objects of build/release. The others build a copy of the checkout, without
# optimisation, which takes half the time.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/build.sh"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}
export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_DIR=${CCACHE_DIR:-$root/build/ccache}
export CCACHE_BASEDIR=$work

# Keeps any project from finding these packages.
no_graphics=(-DCMAKE_DISABLE_FIND_PACKAGE_{Vulkan,OpenGL,Qhull,Eigen3}=ON)

fail() {
    echo "tests/install.sh: $*" >&2
    exit 1
}

# Shows a command's output only if it fails.
quietly() {
    "$@" >"$work/log" 2>&1 || { cat "$work/log" >&2 && fail "this failed: $*"; }
}

# refuses WORDS COMMAND...
refuses() {
    if "${@:2}" >"$work/log" 2>&1; then fail "this should have failed: ${*:2}"; fi
    grep -qF "$1" "$work/log" || { cat "$work/log" >&2 && fail "\"$1\" was not said"; }
}

copy_checkout() {
    mkdir "$1"
    tar -C "$root" --exclude=./build --exclude='./.*' -cf - . | tar -C "$1" -xf -
}

# run_project SOURCE [CMAKE_OPTION...]: builds it in ./project, and runs its tests.
run_project() {
    rm -rf project
    quietly cmake -S "$1" -B project "${@:2}"
    quietly cmake --build project
    quietly ctest --test-dir project --output-on-failure --no-tests=error
}

# run_with_pkg_config PREFIX "PACKAGE..." SOURCE...
run_with_pkg_config() {
    local folder flags
    folder=$(find "$1" -name pkgconfig)
    # shellcheck disable=SC2086  # These are lists.
    flags=$(PKG_CONFIG_PATH=$folder pkg-config --cflags --libs $2)
    # shellcheck disable=SC2086
    quietly cc -std=c99 -pedantic-errors "${@:3}" $flags -o program
    quietly env LD_LIBRARY_PATH="$folder/.." ./program
}

check_installation() {
    local prefix=$1 examples=$1/share/doc/sightline/examples
    local found=-DCMAKE_PREFIX_PATH=$prefix components=(cmake -S "$root/tests/install/components")
    if grep -rlF -e "$root" -e "$work" "$prefix"/lib* --include='*.cmake' --include='*.pc'; then
        fail "these files name the folders that they were built in"
    fi
    for language in glsl hlsl metal; do
        [[ -s $prefix/include/sightline/lights.$language ]] || fail "lights.$language is missing"
    done
    quietly "$prefix/bin/sightline" verify --size 160x90 --path path.csv

    run_project "$examples/cpu" "$found" "${no_graphics[@]}" -DCMAKE_DISABLE_FIND_PACKAGE_glm=ON
    run_project "$examples/c" "$found" "${no_graphics[@]}"
    run_project "$examples/vulkan" "$found" -DCMAKE_DISABLE_FIND_PACKAGE_{OpenGL,Qhull}=ON
    run_project "$examples/opengl" "$found" -DCMAKE_DISABLE_FIND_PACKAGE_{Vulkan,Qhull}=ON
    run_project "$examples/plan" "$found" -DCMAKE_DISABLE_FIND_PACKAGE_{Vulkan,Qhull,glm}=ON
    if compgen -G "$prefix/lib*/libsightline_sdl.*" >/dev/null; then
        run_project "$examples/sdl" "$found;$root/build/conda/sdl"
    fi
    run_project "$root/tests/install/components" "$found" -DCMAKE_DISABLE_FIND_PACKAGE_{Vulkan,Eigen3}=ON
    refuses "needs the package Vulkan" "${components[@]}" -B project -DWANTED=vulkan
    refuses 'no component "metal"' "${components[@]}" -B project -DWANTED=metal

    run_with_pkg_config "$prefix" sightline "$examples/c/main.c"
    run_with_pkg_config "$prefix" "sightline-vulkan vulkan" "$root"/tests/c/{world,vulkan_test}.c
    run_with_pkg_config "$prefix" "sightline-opengl epoxy" "$root"/tests/c/{world,opengl_test}.c
    run_with_pkg_config "$prefix" "sightline-conformance epoxy" "$root"/tests/c/{world,plan_test}.c
}

build_installed() {
    build release ON sightline_{cli,conformance,fitting,osg,vtk}
    if [[ -d $root/build/release/src/sdl ]]; then build release ON sightline_sdl; fi
}

check_static() {
    build_installed
    quietly cmake --install "$root/build/release" --prefix installed
    mv installed static
    check_installation "$work/static"
    for host in osg vtk; do
        run_project "static/share/doc/sightline/examples/$host" -DCMAKE_PREFIX_PATH="$work/static"
    done
}

check_deb() {
    local package
    build_installed
    quietly cpack --config "$root/build/release/CPackConfig.cmake" -B packaged
    # The first comes from dpkg-shlibdeps.
    for package in libvulkan1 libhwy-dev libmeshoptimizer-dev; do
        [[ $(dpkg-deb --field packaged/*.deb Depends) == *$package* ]] ||
            fail "the package does not depend on $package"
    done
    quietly apt-get install --simulate ./packaged/*.deb
    dpkg-deb --extract packaged/*.deb unpacked
    quietly unpacked/usr/bin/sightline verify --size 160x90 --path path.csv
    run_project unpacked/usr/share/doc/sightline/examples/c -DCMAKE_PREFIX_PATH="$work/unpacked/usr"
}

# Programs that were written for the last release, unchanged, and its lines for finding the library.
check_released() {
    local release=043ca93 project
    if ! git -C "$root" cat-file -e "$release^{commit}" 2>/dev/null; then
        echo "Skipping the last release's examples: this checkout lacks the commit $release." >&2
        return
    fi
    build_installed
    quietly cmake --install "$root/build/release" --prefix current
    mkdir released
    git -C "$root" archive "$release" examples tests/install/components | tar -C released -xf -
    for project in examples/{cpu,c,vulkan,opengl} tests/install/components; do
        run_project "released/$project" -DCMAKE_PREFIX_PATH="$work/current"
    done
    run_with_pkg_config "$work/current" sightline released/examples/c/main.c
}

# With Clang, so that one build also shows that it has no warnings.
check_shared() {
    copy_checkout source
    quietly cmake -S source -B build -DCMAKE_CXX_COMPILER=clang++ -DSIGHTLINE_STRICT=ON \
        -DBUILD_SHARED_LIBS=ON -DBUILD_TESTING=OFF -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON
    grep -q '^CMAKE_BUILD_TYPE:STRING=Release$' build/CMakeCache.txt ||
        fail "a plain build is not optimised"
    quietly cmake build -DCMAKE_BUILD_TYPE=None
    quietly cmake --build build -- -k 0
    quietly cmake --install build --prefix installed
    rm -rf source build
    mv installed shared
    [[ $(ldd shared/bin/sightline) =~ libsightline_core\.so\.[0-9.]+\ =\>\ $work/shared/ ]] ||
        fail "the command line does not load its own, versioned library"
    check_installation "$work/shared"
}

check_fetched() {
    local example commands
    copy_checkout repository
    git -C repository init --quiet
    git -C repository add --all
    git -C repository -c user.name=test -c user.email=test commit --quiet --message=Copy
    for example in cpu c; do
        run_project "repository/examples/$example" -DSIGHTLINE_GIT_URL="file://$work/repository" \
            "${no_graphics[@]}" -DSIGHTLINE_{GLSLANG,SPIRV_CROSS}=OFF
    done
    run_project repository/tests/install/flags

    quietly cmake -S repository/tests/install/host -B host
    commands=$(ninja -C host -t commands)
    if grep -E 'sightline_(gpu|conformance|vulkan|opengl|fitting)' <<<"$commands"; then
        fail "a host builds libraries that it does not link"
    fi
    commands=$(grep -e '-c .*/examples/cpu/main.cpp' <<<"$commands")
    if grep -E ' -(W|f|O|D)' <<<"$commands"; then fail "flags reach the host's own code"; fi
    quietly cmake --install host --prefix host_prefix
    [[ ! -e host_prefix ]] || fail "a host installs Sightline without asking to"
}

(($# > 0)) || set -- static deb released shared fetched
for way in "$@"; do
    [[ $way =~ ^(static|deb|released|shared|fetched)$ ]] ||
        fail "unknown way '$way': choose static, deb, released, shared or fetched"
done
install_packages "${build_packages[@]}" "${test_packages[@]}" ccache clang dpkg-dev file git
printf '%s\n' eye_x,eye_y,eye_z,target_x,target_y,target_z 0,2,0,100,2,100 5,2,0,100,2,80 >path.csv
for way in "$@"; do
    echo "Checking Sightline: $way"
    "check_$way"
done
