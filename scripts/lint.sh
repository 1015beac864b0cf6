#!/usr/bin/env bash
# Runs clang-format and clang-tidy on all code. It needs the build that ./test.sh makes.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"
cd "$root"

install_packages "${lint_packages[@]}"
git ls-files -z '*.cpp' '*.hpp' '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.cpp' '*.c' | xargs -0 scripts/tidy.py build/release
