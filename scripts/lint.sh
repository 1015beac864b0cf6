#!/usr/bin/env bash
# Runs clang-format, clang-tidy and the npm package's linters. It needs ./test.sh's build.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/build.sh"
cd "$root"

install_packages "${lint_packages[@]}"
git ls-files -z '*.cpp' '*.hpp' '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror
git ls-files -z '*.cpp' '*.c' ':!adapters/web' | xargs -0 scripts/tidy.py build/release
adapters/web/scripts/lint.sh
