#!/usr/bin/env bash
# Installs what is missing, builds, and runs the tests. With --full, adds the slow ones: every
# sample path at full size, other drivers, the installed packages, the sanitizers, and the other
# platforms.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/scripts/build.sh"
source "$root/scripts/ifcconvert.sh"

if (($# > 1)) || [[ ${1:---full} != --full ]]; then
    echo "Usage: ./test.sh [--full]" >&2
    exit 2
fi

run_tests() {
    ctest --test-dir "$root/build/$1" --parallel "$jobs" --output-on-failure --timeout 7200 "${@:2}"
}

install_packages "${build_packages[@]}" "${test_packages[@]}"
if [[ ! -e $root/build/conda/vma/complete ]] && install_from_conda_forge vma vulkan-memory-allocator; then
    rm -f "$root/build/release/build.ninja" # So that CMake looks for it again.
fi
# It takes 3.5 GB, so a plain run uses it only if it is there.
if ! find_ifcconvert && ! { [[ $# == 1 || -n ${CI:-} ]] && install_ifcconvert --quiet; }; then
    echo "Skipping the tests that need IfcConvert: --full installs it, with micromamba." >&2
fi
# Without its dependencies, which are for windows and sound, and would hide the system's libraries.
if [[ ! -e $root/build/conda/sdl/complete ]] && install_from_conda_forge sdl 'sdl3>=3.4' libiconv --no-deps; then
    rm -f "$root/build/release/build.ninja"
fi
build release ON
if (($# == 0)); then
    run_tests release
    "$root/adapters/web/scripts/test.sh"
    exit
fi

SIGHTLINE_FULL=1 run_tests release
SIGHTLINE_FULL=1 "$root/adapters/web/scripts/test.sh"
"$root/tests/drivers.sh"
"$root/tests/meshoptimizer.sh"
"$root/tests/install.sh"
build sanitized ON
run_tests sanitized
build threads ON robustness_tests
run_tests threads --no-tests=error --tests-regex '^robustness_tests$'
"$root/tests/cross.sh"
