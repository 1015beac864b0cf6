# Sourced by the package's other scripts. It leaves them in the package's folder.

source "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/build.sh"
source "$root/scripts/emscripten.sh"
native=$root/build/web
cd "$root/adapters/web"

# Under `npm pack --dry-run` or `--json`, npm hands those settings down to this install.
install_node_modules() {
    [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
        npm ci --include=dev --no-dry-run --no-json --no-audit --no-fund >&2
}

# Ends the script, saying so, if its tools cannot be had. In CI it goes on, and fails.
skip_without_tools() {
    local missing=
    can_use_emscripten || missing="micromamba, for conda-forge's Emscripten"
    node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null &&
        command -v npm >/dev/null || missing="Node.js 20 and npm"
    if [[ -n $missing && -z ${CI:-} ]]; then
        echo "SKIPPED: the $1 of adapters/web need $missing." >&2
        exit 0
    fi
}
