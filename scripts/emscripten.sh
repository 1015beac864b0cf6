# Sourced after packages.sh: the toolchain of the npm package and of the WebAssembly tests.

can_use_emscripten() {
    [[ -e $root/build/conda/binaryen/complete ]] || command -v micromamba >/dev/null
}

# Installs Emscripten if it is missing, and points the environment at it.
use_emscripten() {
    local prefix=$root/build/conda/emscripten
    if ! can_use_emscripten; then
        echo "Emscripten comes from conda-forge: install micromamba, then try again." >&2
        exit 1
    fi
    install_from_conda_forge emscripten emscripten=4.0.9 || exit
    # That package brings a Binaryen that is too old for its own optimised links.
    install_from_conda_forge binaryen binaryen=121 || exit
    export EMSCRIPTEN=$prefix/lib/emscripten-4.0.9 EMSDK_PYTHON=$prefix/bin/python3
    export EM_LLVM_ROOT=$prefix/bin EM_NODE_JS=$prefix/bin/node
    export EM_BINARYEN_ROOT=$root/build/conda/binaryen EM_CACHE=$prefix/cache EM_CONFIG=$prefix/config
    touch "$EM_CONFIG"
}
