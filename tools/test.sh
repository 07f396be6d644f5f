#!/usr/bin/env bash
# Installs what is missing, builds into build/, and runs the tests. Arguments go to CTest.
# OCELLUS_DEVICE picks the device. Tests on public data sets are skipped without OCELLUS_DATA.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh tests
cmake -S . -B build -DOCELLUS_BUILD_TESTS=ON
cmake --build build --parallel "$(nproc)"
# POCL's own signal handler would hide an integer division by zero in host code.
POCL_SIGFPE_HANDLER=0 ctest --test-dir build --output-on-failure --parallel "$(nproc)" "$@"
