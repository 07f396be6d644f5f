#!/usr/bin/env bash
# Builds a .deb, a wheel and a source archive of the committed tree.
#
#   tools/release.sh [FOLDER]      where they go; default: dist in the checkout
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
dist=$(realpath -m "${1:-$root/dist}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$root"
export CMAKE_GENERATOR=Ninja

tools/setup.sh release
name=ocellus-$(sed -n 's/^  VERSION //p' CMakeLists.txt)
mkdir -p "$dist"
git archive --prefix="$name/" --output="$dist/$name.tar.gz" HEAD

# Both packages are built from that archive, which proves it whole.
cd "$work"
tar -xf "$dist/$name.tar.gz"
# A .deb cannot depend on what lies in /usr/local.
cmake -S "$name" -B build -DBUILD_SHARED_LIBS=ON -DOCELLUS_BUILD_TESTS=OFF \
    -DCMAKE_INSTALL_PREFIX=/usr -DCMAKE_IGNORE_PREFIX_PATH=/usr/local
cmake --build build --target ocellus-cli
(cd build && cpack -G DEB)
cp build/*.deb "$dist"

# auditwheel puts the file libraries into the wheel. The OpenCL loader must be the system's own.
/usr/bin/python3 -m venv venv
venv/bin/pip install --quiet auditwheel patchelf
venv/bin/pip wheel --no-deps --wheel-dir wheels "./$name"
PATH=$work/venv/bin:$PATH auditwheel repair --exclude libOpenCL.so.1 --wheel-dir "$dist" wheels/*.whl
ls "$dist"
