#!/usr/bin/env bash
# Checks the files named, or the whole project, with clang-format, clang-tidy, ruff and mypy.
# clang-tidy reads the compile commands in OCELLUS_BUILD_DIR (default: build).
set -euo pipefail
cd "$(dirname "$0")/.."
build=${OCELLUS_BUILD_DIR:-build}

if (($#)); then
    files=$(printf '%s\n' "$@")
else
    files=$(git ls-files)
fi
matching() { grep -E "$1" <<<"$files" || true; }

matching '\.(cpp|hpp|cl|h)$' | xargs -r clang-format --dry-run --Werror
matching '\.pyi?$' | xargs -r ruff check --quiet
matching '\.pyi?$' | xargs -r ruff format --quiet --check
matching '^(src|tools|examples)/.*\.pyi?$' | xargs -r mypy --no-error-summary
# Version 22 passes over the system's headers, which makes it three times as fast.
matching '\.cpp$' | xargs -r -n 1 -P "$(nproc)" clang-tidy-22 --quiet -p "$build" 2> >(
    grep -v 'warnings\? generated' >&2)
