#!/usr/bin/env bash
# Fuzzes a reader under the address and undefined-behaviour sanitizers. The corpus, and any input
# that fails, stay in build/fuzz/READER.
set -euo pipefail
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/build.sh"

if (($# < 2)) || [[ ! $1 =~ ^(gltf|ifc|obj|ply|stl|fbx|dae|path)$ ]]; then
    echo "Usage: tests/fuzz/run.sh gltf|ifc|obj|ply|stl|fbx|dae|path SECONDS [LIBFUZZER_OPTION...]" >&2
    exit 2
fi
reader=$1 folder=$root/build/fuzz/$1 samples=$root/../shared

seed_gltf() {
    local file buffer
    find "$samples/gltf" -name '*.glb' -size -16k -exec cp -f {} corpus \;
    find "$samples/gltf" "$samples/files" -name '*.gltf' -size -16k | while read -r file; do
        buffer=$(dirname "$file")/$(grep -oP '"uri" *: *"\K[^":]*\.bin' "$file" | head -n 1 || true)
        {
            sed -E 's/"[^":]*\.bin"/"scene.bin"/; s/^[[:space:]]+//' "$file"
            printf '\0'
            if [[ -f $buffer ]]; then cat "$buffer"; fi
        } >"corpus/$(cksum <"$file" | tr ' ' -)"
    done
}

seed_ifc() {
    cp -f "$samples"/files/*.ifc corpus
}

seed_path() {
    local file
    find "$samples/scenes" -name '*.csv' | while read -r file; do
        head -n 4 "$file" >"corpus/$(basename "$file")"
        head -n 4 "$file" | tr ',.' ';,' >"corpus/semicolons-$(basename "$file")"
    done
}

seed_format() {
    local file
    find /usr/share/assimp/models "$samples/files" -iname "*.$reader" -size -32k | while read -r file; do
        cat "$file" "${file%.*}.mtl" >"corpus/$(cksum <"$file" | tr ' ' -)" 2>/dev/null || true
    done
}

if [[ $reader == gltf || $reader == ifc || $reader == path ]]; then
    kind=$reader packages=() longest=16384
else
    kind=format packages=(assimp-testmodels) longest=32768
fi
install_packages "${build_packages[@]}" "${test_packages[@]}" clang libclang-rt-dev "${packages[@]}"
build fuzz ON "${kind}_fuzzer"
mkdir -p "$folder/corpus"
cd "$folder"
if [[ -d $samples ]]; then "seed_$kind"; fi

# The readers' own string literals are the words worth inserting.
find "$root/tools/loader" \( -path "*/loader/$reader/*" -o -name "*_$reader.cpp" -o -name "$reader*.cpp" \) \
    -type f -print0 | xargs -0 grep -ohE '"[A-Za-z0-9_:;,]+"' | sort -u >words
SIGHTLINE_FUZZ_FORMAT=$reader exec ../tests/fuzz/"${kind}_fuzzer" corpus -dict=words \
    -max_len="$longest" -timeout=20 -max_total_time="$2" -print_final_stats=1 "${@:3}"
