#!/usr/bin/env bash
# Installs what is missing, builds what changed, and runs `sightline` with these arguments.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/scripts/build.sh"
source "$root/scripts/ifcconvert.sh"

install_packages "${build_packages[@]}"
if [[ " $* " == *" --validate "* ]]; then install_packages vulkan-validationlayers; fi
for argument in "$@"; do
    if [[ $argument == *.[iI][fF][cC] && -f $argument ]]; then
        offer_ifcconvert
        break
    fi
done
build release OFF sightline_cli
exec "$root/build/release/sightline" "$@"
