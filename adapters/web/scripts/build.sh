#!/usr/bin/env bash
# Installs what is missing, and builds the package into dist/. Its output goes to standard error,
# which leaves `npm pack` its own.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/prepare.sh"
exec >&2

install_node_modules
install_packages cmake ninja-build libglm-dev libhwy-dev libmeshoptimizer-dev
use_emscripten
if [[ ! -e $native/build.ninja ]]; then
    cmake -S native -B "$native" -G Ninja --toolchain "$root/tests/cross/wasm.cmake" \
        --log-level=WARNING -DCMAKE_BUILD_TYPE=MinSizeRel ||
        { list_unconfirmed_packages && exit 1; }
fi
cmake --build "$native" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$jobs}"

npx vite build --logLevel warn
npx tsc --project src
cp "$root/LICENSE" dist/
