#!/usr/bin/python3
"""Times content seams beside OpenCV's graph cut, and ocellus-enblend beside enblend.

The seams are those of a Hugin project at its own size. The blend is of the same project, which nona
warps to a canvas of at least 50 megapixels. Needs hugin-tools, enblend and python3-opencv.
"""

import argparse
import json
import math
import os
import re
import runpy
import subprocess
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np

SCORE = runpy.run_path(str(Path(__file__).parents[1] / "score.py"))["score"]


def run(*command: object) -> str:
    """Returns the command's output."""
    return subprocess.run([*map(str, command)], check=True, capture_output=True, text=True).stdout


def measure(*command: object) -> str:
    """The command's time and peak memory."""
    start = time.perf_counter()
    with subprocess.Popen([*map(str, command)], stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"failed: {command}")
    wall, busy = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{wall:.1f} s, {busy:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MiB"


def graph_cut(files: list[Path], out: Path) -> float:
    """Writes OpenCV's owners.png, and returns the milliseconds that its seams took."""
    layers = [cv2.imread(str(file), cv2.IMREAD_UNCHANGED) for file in files]
    boxes = [cv2.boundingRect(layer[..., 3] // 128) for layer in layers]
    places = [np.s_[y : y + height, x : x + width] for x, y, width, height in boxes]
    crops = [layer[place] for layer, place in zip(layers, places, strict=True)]
    colors = [crop[..., :3].astype(np.float32) for crop in crops]
    masks = [cv2.UMat(crop[..., 3] // 128 * 255) for crop in crops]
    start = time.perf_counter()
    found = cv2.detail_GraphCutSeamFinder("COST_COLOR").find(colors, [b[:2] for b in boxes], masks)
    milliseconds = 1000 * (time.perf_counter() - start)
    masks = found or masks  # OpenCV 4.6 changes them in place
    owners = np.full(layers[0].shape[:2], 65535, np.uint16)
    for number, (place, mask) in enumerate(zip(places, masks, strict=True)):
        owners[place][mask.get() != 0] = number
    cv2.imwrite(str(out / "owners.png"), owners)
    return milliseconds


def compare_seams(project: Path, programs: Path, scratch: Path) -> tuple[int, int]:
    """Returns the rows and columns of the project's canvas."""
    folder, out = scratch / "hugin", scratch / "out"
    folder.mkdir()
    run("nona", "-m", "PNG_m", "-o", folder / "layer", project)
    files = sorted(folder.iterdir())
    layers = np.array([cv2.imread(str(file), cv2.IMREAD_UNCHANGED) for file in files])
    np.save(folder / "weir.npy", layers)

    run(programs / "ocellus", "seams", folder, "-o", out, "--method", "content")
    bench = [programs / "ocellus-bench", "--data", scratch, "--filter", "seams-content", "--json"]
    (row,) = json.loads(run(*bench))
    print(f"content seams: {row['host_ms']:.1f} ms, {SCORE('seams', folder, out)}")
    print(f"OpenCV's graph cut: {graph_cut(files, out):.0f} ms, {SCORE('seams', folder, out)}")
    return layers.shape[1], layers.shape[2]


def enlarged(line: str, scale: int, folder: Path) -> str:
    """A line of a project, with `scale` times the canvas and crop, and whole paths to photos."""
    if line.startswith("p "):
        return re.sub(r"(?:(?<= [whS])|(?<=,))\d+", lambda side: str(scale * int(side[0])), line)
    if line.startswith("i "):
        return re.sub(r'(?<= n")[^"]+', lambda name: str(folder / name[0]), line)
    return line


def compare_blends(project: Path, scale: int, programs: Path, scratch: Path) -> None:
    """From nona's TIFF files to one such file, with Hugin's default compression."""
    large = scratch / "large.pto"
    large.write_text("".join(enlarged(line, scale, project.parent) for line in project.open()))
    run("nona", "-z", "LZW", "-m", "TIFF_m", "-o", scratch / "layer", large)
    arguments = ["--compression=LZW", "-o", scratch / "out.tif", *sorted(scratch.glob("layer*"))]
    run(programs / "ocellus-enblend", *arguments)  # compiles
    print(f"ocellus-enblend: {measure(programs / 'ocellus-enblend', *arguments)}")
    print(f"enblend: {measure('enblend', *arguments)}")


def main() -> None:
    """Measures and prints."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="a .pto file")
    parser.add_argument("--programs", type=Path, default=Path("build/bin"))
    parser.add_argument("--megapixels", type=float, default=50, help="0 leaves the blend out")
    arguments = parser.parse_args()
    project = arguments.project.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        rows, columns = compare_seams(project, arguments.programs, Path(scratch))
        if scale := math.ceil(math.sqrt(arguments.megapixels * 1e6 / (rows * columns))):
            print(f"a canvas of {scale * columns}x{scale * rows}")
            compare_blends(project, scale, arguments.programs, Path(scratch))


if __name__ == "__main__":
    main()
