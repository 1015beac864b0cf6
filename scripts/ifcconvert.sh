# Sourced by run.sh and test.sh: finds or installs IfcOpenShell's IfcConvert, which reads IFC.

ifc_prefix=$root/build/conda/ifc
ifc_install=(micromamba create --yes --prefix "$ifc_prefix" --override-channels --channel conda-forge
    ifcopenshell)

# Succeeds if IfcConvert is on the PATH, or has been installed here and now is.
find_ifcconvert() {
    command -v IfcConvert >/dev/null && return 0
    # An install that was interrupted may have left the program without its libraries.
    "$ifc_prefix/bin/IfcConvert" --version &>/dev/null || return
    # Alone, since the package brings a Python and much else.
    mkdir -p "$ifc_prefix/alone"
    ln -sf ../bin/IfcConvert "$ifc_prefix/alone/IfcConvert"
    export PATH=$PATH:$ifc_prefix/alone
}

# install_ifcconvert [MICROMAMBA_OPTION...]
install_ifcconvert() {
    command -v micromamba >/dev/null || return
    rm -rf "$ifc_prefix"
    "${ifc_install[@]}" "$@" >&2 && find_ifcconvert
}

# Asks before it installs. Where it does not install, `sightline` says what is missing.
offer_ifcconvert() {
    local answer
    if find_ifcconvert || ! command -v micromamba >/dev/null; then return 0; fi
    if [[ -t 0 && -t 2 ]]; then
        read -r -p "IFC files need IfcOpenShell, which takes 3.5 GB. Install it from conda-forge into $ifc_prefix? [y/N] " answer || true
        if [[ $answer == [yY] || $answer == [yY][eE][sS] ]] && install_ifcconvert; then return 0; fi
    fi
    echo "IFC files need IfcOpenShell, which takes 3.5 GB. This installs it where ./run.sh finds it:" >&2
    echo "   $(printf ' %q' "${ifc_install[@]}")" >&2
}
