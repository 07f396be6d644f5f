#!/usr/bin/env bash
# Installs what is missing, builds, and runs the commands on sample inputs.
#
#   tools/demo.sh [FOLDER]      where the results go; default: out/demo in the checkout
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
out=$(realpath -m "${1:-$root/out/demo}")
in=$out/inputs
cd "$root"

tools/setup.sh
cmake -S . -B build
cmake --build build --parallel "$(nproc)" --target ocellus-cli ocellus-samples
build/bin/ocellus-samples samples/coffee.jpg "$in"

# Shows the command, and runs it with its results in the folder named first.
ocellus() {
    echo && echo "\$ ocellus ${*:2} -o $out/$1"
    build/bin/ocellus "${@:2}" -o "$out/$1"
}
room=("$in/room.png" --depth "$in/room_depth.png" --camera "$in/room.yaml")

ocellus superpixels superpixels samples --count 400
ocellus superpixels superpixels "${room[@]}" --count 400
ocellus planes planes "${room[@]}"
ocellus stereo stereo "$in/street_left.png" --right "$in/street_right.png" \
    --camera "$in/street.yaml"
ocellus freespace freespace "$in/street_disparity.png" --input disparity \
    --camera "$in/street.yaml" --color "$in/street.png"
ocellus polylines polylines samples
ocellus rectangles rectangles "$in/desk.png" --crop
ocellus neighbors neighbors "$in/room.ply" -k 8
ocellus normals normals "$in/room.ply" -k 32
ocellus downsample downsample "$in/room.ply" --voxel 0.05
ocellus clusters clusters "$in/room.ply" --radius 0.03 --min-points 5
ocellus distance distance "$in/mask.png"
ocellus seams seams "$in/layers" --blend multiband

echo && echo "The pictures to look at:"
find "$out" -name '*preview.jpg' | sort
