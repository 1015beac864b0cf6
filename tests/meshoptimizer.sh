#!/usr/bin/env bash
# Builds the loader's tests with conda-forge's meshoptimizer 1.0, and runs them. Debian 12's lacks
# version 1 of the vertex codec and the colour filter, which KHR_meshopt_compression may use.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/build.sh"

install_packages "${build_packages[@]}" "${test_packages[@]}"
install_from_conda_forge meshoptimizer meshoptimizer=1.0 || exit 0
cd "$root"
folder=build/meshoptimizer
cmake --preset release -B "$folder" --log-level=WARNING -DBUILD_TESTING=ON -DSIGHTLINE_BENCHMARKS=OFF \
    -DCMAKE_CXX_FLAGS_RELEASE=-O0 \
    -Dmeshoptimizer_DIR="$root/build/conda/meshoptimizer/lib/cmake/meshoptimizer"
cmake --build "$folder" --parallel "$jobs" --target loader_tests
SIGHTLINE_CURRENT_MESHOPTIMIZER=1 "$folder/tests/loader/loader_tests" --gtest_brief=1 \
    --gtest_filter='Gltf*:SampleFiles.*:SmallFiles.*'
