# Sourced by the other scripts: what they need, and how to get it.

build_packages=(g++ cmake ninja-build pkg-config glslang-tools spirv-cross libglm-dev libhwy-dev
    libmeshoptimizer-dev libeigen3-dev libqhull-dev libvulkan-dev mesa-vulkan-drivers
    libgl-dev libegl-dev libegl-mesa0 libgl1-mesa-dri libepoxy-dev libglfw3-dev libimgui-dev
    libsimdjson-dev libdraco-dev draco libpugixml-dev zlib1g-dev libcli11-dev libfmt-dev libcsv-dev
    libfast-float-dev libstb-dev libopengl-dev)
test_packages=(libassimp-dev libgtest-dev libgmock-dev vulkan-validationlayers libbullet-dev libtinygltf-dev
    nlohmann-json3-dev libx11-dev xvfb xauth xdotool chromium libopenscenegraph-dev libvtk9-dev python3)
lint_packages=(git clang-format clang-tidy python3)

is_debian_12() {
    [[ -r /etc/os-release ]] && (source /etc/os-release && [[ $ID == debian && ${VERSION_ID:-} == 12 ]])
}

# Installs those of the packages that are missing, on Debian 12. Elsewhere packages have other
# names, so it lists them if a later step fails.
install_packages() {
    local missing=() as_root=() package states
    states=$(dpkg-query -W -f ' ${Package}=${db:Status-Status} ' "$@" 2>/dev/null || true)
    for package in "$@"; do
        [[ $states == *" $package=installed "* ]] || missing+=("$package")
    done
    ((${#missing[@]} == 0)) && return
    if ! is_debian_12; then
        unconfirmed_packages+=("${missing[@]}")
        return
    fi
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Install these packages as root, then try again: ${missing[*]}" >&2
            exit 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

list_unconfirmed_packages() {
    if [[ -n ${unconfirmed_packages[*]:-} ]]; then
        echo "This is not Debian 12, so nothing was installed. Install your system's equivalents" \
            "of these Debian packages, which were not found: ${unconfirmed_packages[*]}" >&2
    fi
}

# install_from_conda_forge NAME PACKAGE...: into build/conda/NAME, for what Debian lacks. Without
# micromamba it says what is skipped, and fails.
install_from_conda_forge() {
    local prefix=$root/build/conda/$1
    [[ -e $prefix/complete ]] && return
    if ! command -v micromamba >/dev/null; then
        echo "Skipping the tests that need ${*:2} from conda-forge: micromamba is not installed." >&2
        return 1
    fi
    echo "Installing ${*:2} from conda-forge" >&2
    rm -rf "$prefix"
    if ! micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" >&2; then
        echo "Skipping the tests that need ${*:2}: they could not be installed." >&2
        return 1
    fi
    touch "$prefix/complete"
}
