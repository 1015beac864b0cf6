# Sourced by the other scripts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
jobs=$(getconf _NPROCESSORS_ONLN)
source "$root/scripts/packages.sh"

# build PRESET ON|OFF [TARGET...]: brings the preset's folder up to date, with or without the tests
# and, if optimised, the benchmarks and the adapters. All output goes to standard error.
build() {
    local preset=$1 developing=$2 folder=$root/build/$1
    shift 2
    mkdir -p "$folder"
    (
        cd "$root"
        # Two commands may be started at once.
        exec 9>"$folder/lock"
        if command -v flock >/dev/null; then flock 9; fi
        if [[ ! -e $folder/build.ninja ]] ||
            { [[ $developing == ON ]] && ! grep -q '^BUILD_TESTING:BOOL=ON' "$folder/CMakeCache.txt"; }; then
            local extras=OFF
            if [[ $preset == release ]]; then extras=$developing; fi
            cmake --preset "$preset" --log-level=WARNING --no-warn-unused-cli \
                -DBUILD_TESTING="$developing" -DSIGHTLINE_{BENCHMARKS,OSG,VTK}="$extras" || exit
        fi
        cmake --build "$folder" --parallel "$jobs" --target "${@:-all}"
    ) >&2 || {
        list_unconfirmed_packages
        exit 1
    }
}
