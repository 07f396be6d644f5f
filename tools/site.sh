#!/usr/bin/env bash
# Builds the manual and the reference into a site with search, in out/site. A broken link fails.
set -euo pipefail
cd "$(dirname "$0")/.."

tools/setup.sh docs
source .ci/steps/python-tools
pip install --quiet mkdocs==1.6.1 mkdocs-material==9.8.3 mkdocstrings-python==2.0.12
cmake -S . -B build -DOCELLUS_BUILD_PYTHON=ON -DPython_EXECUTABLE="$PWD/build/venv/bin/python"
cmake --build build --parallel "$(nproc)" --target ocellus-cli ocellus_python
PYTHONPATH=build/python mkdocs build --quiet --strict --config-file tools/docs/mkdocs.yml
echo "To read it: python3 -m http.server --bind 127.0.0.1 --directory $PWD/out/site"
