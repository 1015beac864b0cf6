#!/usr/bin/env bash
# Runs clang-format and clang-tidy on all code. It needs the build that ./test.sh makes.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"
cd "$root"

install_packages "${lint_packages[@]}"
git ls-files -z '*.cpp' '*.hpp' '*.h' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.cpp' | xargs -0 -n 1 -P "$jobs" \
    clang-tidy -p build/release --quiet --extra-arg=-fno-caret-diagnostics \
    --extra-arg=-Wno-ignored-optimization-argument
