#!/usr/bin/env bash
# Checks the format and the types of the package's code, and runs ESLint on it.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/prepare.sh"
skip_without_tools linters

# The tests and the demo see the package through its built types.
scripts/build.sh
npx prettier --check --log-level warn '{src,test,demo,bench,scripts}/**/*.{ts,js,html,css}' '*.js'
npx tsc --noEmit
npx eslint --max-warnings 0
