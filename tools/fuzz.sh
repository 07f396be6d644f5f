#!/usr/bin/env bash
# Fuzzes our parsers under ASan and UBSan: tools/fuzz.sh [SECONDS [TARGET...]].
# Each target (default: all of tests/fuzz/seeds.py) runs for SECONDS (default: 60). It needs
# clang with libFuzzer. The corpus grows in build-fuzz/corpus, and an input that breaks a reader is
# kept in build-fuzz/findings, with the report in build-fuzz/logs.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-60}
targets=("${@:2}")
build=$PWD/build-fuzz
words=$PWD/tests/fuzz/words.dict

cmake -S tests/fuzz -B "$build" -DCMAKE_CXX_COMPILER=clang++
cmake --build "$build" --parallel "$(nproc)"
python3 tests/fuzz/seeds.py "$build/corpus"
if ((${#targets[@]} == 0)); then
    mapfile -t targets < <(ls "$build/corpus")
fi

mkdir -p "$build/findings" "$build/logs"
# Each input is written as a file, which is many times faster in memory.
scratch=$(mktemp -d -p /dev/shm 2>/dev/null || mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# A picture that a few bytes can truly hold may be large; OpenCV then reports a lack of memory.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=32:alloc_dealloc_mismatch=0

fuzz() {
    local log=$build/logs/$1.txt
    mkdir "$1" && cd "$1"
    # No input of 4 KB may cost a reader more than that at once, or ten seconds.
    if OCELLUS_FUZZ_TARGET=$1 "$build/ocellus-fuzz" "$build/corpus/$1" \
        -max_total_time="$seconds" -max_len=4096 -timeout=10 \
        -dict="$words" -artifact_prefix="$build/findings/$1-" >"$log" 2>&1; then
        echo "$1: $(tail -n 1 "$log")"
    else
        echo "$1: FAILED, see $log" && return 1
    fi
}

export -f fuzz
export build seconds words
printf '%s\n' "${targets[@]}" | xargs -L 1 -P "$(nproc)" bash -c 'fuzz "$1"' fuzz
