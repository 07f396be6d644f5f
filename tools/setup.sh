#!/usr/bin/env bash
# Installs the Debian or Ubuntu packages that are missing, and names them first.
#
#   tools/setup.sh [GROUP...]
#
# Without a group: what the library and its tools need, and POCL to run them on the CPU.
#   tests    Catch2, pytest and the tests' oracles
#   peers    the libraries that ocellus-bench times beside ours, and Hugin with enblend
#   checks   the linters, Oclgrind, clang, and what builds the Python package
#   rusticl  Mesa's OpenCL
#   guides   what the guides use beside Ocellus
#   docs     what builds the manual's site
#   release  what builds the packages
#   amd, intel, arm64, windows   the compilers and emulators of those steps in .ci/steps
#   roots    what makes a bare Debian in a folder
set -euo pipefail

packages=(build-essential cmake ninja-build pkg-config help2man
    ocl-icd-opencl-dev opencl-clhpp-headers libeigen3-dev pocl-opencl-icd
    libcli11-dev nlohmann-json3-dev libyaml-cpp-dev libpugixml-dev liblzf-dev
    libtiff-dev libjpeg-dev libpng-dev libexif-dev libnifti2-dev zlib1g-dev
    libopenexr-dev libheif-dev libavformat-dev libavcodec-dev
    libopencv-core-dev libopencv-imgproc-dev libopencv-imgcodecs-dev libopencv-videoio-dev)
for group in "$@"; do
    case $group in
    tests) packages+=(catch2 parallel locales python3-pytest python3-numpy python3-scipy
        python3-skimage python3-sklearn python3-opencv python3-pil python3-yaml python3-tifffile
        python3-nibabel ffmpeg libheif-examples) ;;
    peers) packages+=(libopencv-calib3d-dev libopencv-contrib-dev libnanoflann-dev
        hugin-tools enblend) ;;
    checks) packages+=(git clang clang-format clang-tidy-22 libclang-rt-dev llvm-dev oclgrind file
        python3-dev python3-venv python3-zarr) ;;
    rusticl) packages+=(mesa-opencl-icd) ;;
    guides) packages+=(python3-dev python3-venv parallel) ;;
    docs) packages+=(doxygen python3-dev python3-venv python3-numpy) ;;
    release) packages+=(git file python3-dev python3-venv) ;;
    amd) packages+=(python3 clang-19) ;;
    intel) packages+=(python3 libclang-cpp14) ;;
    arm64) packages+=(g++-aarch64-linux-gnu qemu-user-static) ;;
    windows) packages+=(g++-mingw-w64-x86-64-posix wine wine64) ;;
    roots) packages+=(mmdebstrap debian-archive-keyring) ;;
    *) echo "tools/setup.sh: no group named $group" >&2 && exit 2 ;;
    esac
done

# Later systems keep libheif's codecs in packages of their own.
if ! grep -qsE 'bookworm|jammy' /etc/os-release; then
    packages+=(libheif-plugin-libde265)
    [[ " $* " != *" tests "* ]] || packages+=(libheif-plugin-x265)
fi

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt. The build needs its counterparts of: ${packages[*]}"
    exit 0
fi

as_root=(env DEBIAN_FRONTEND=noninteractive)
((EUID == 0)) || as_root=(sudo "${as_root[@]}")

# LASzip reads and writes LAZ. Debian 12 alone lacks it, and the build goes on without.
if ! grep -qs bookworm /etc/os-release; then
    packages+=(liblaszip-dev)
elif command -v micromamba >/dev/null && [[ ! -d /usr/local/include/laszip ]]; then
    echo "Installing LASzip from conda-forge into /usr/local"
    scratch=$(mktemp -d)
    if micromamba create -y -q -p "$scratch/env" -c conda-forge --no-deps laszip; then
        "${as_root[@]}" cp -a "$scratch"/env/lib/liblaszip.so* /usr/local/lib
        "${as_root[@]}" cp -a "$scratch/env/include/laszip" /usr/local/include
        "${as_root[@]}" ldconfig
    fi
    rm -rf "$scratch"
fi

missing=()
for package in "${packages[@]}"; do
    if ! dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
        missing+=("$package")
    fi
done
((${#missing[@]})) || exit 0

echo "Installing: ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -y -qq --no-install-recommends "${missing[@]}"
