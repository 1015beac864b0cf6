#!/usr/bin/env bash
# Builds the package and runs its tests. SIGHTLINE_FULL=1 adds every sample path at full size.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/prepare.sh"
skip_without_tools tests

install_packages chromium libegl1 libegl-mesa0 libgles2 libgl1-mesa-dri
scripts/build.sh
rm -rf out
npx tsc
# Packing writes dist/ again, so it runs alone.
node --test --test-reporter=spec out/test/package.check.js
node --test --test-reporter=spec --test-concurrency=2 out/test/*.test.js
