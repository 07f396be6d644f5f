"""Draws the guides' pictures from what their own snippets write.

python tools/docs/pictures.py BUILD [GUIDE...]
"""

import shutil
import sys
import tempfile
from pathlib import Path

from PIL import Image

from guides import GUIDES, follow, render_inputs

WIDTH = 960
GAP = 8

#: The rows of each guide's picture.
ROWS = {
    "segment-photos": [["photos/coffee.jpg", "segments/coffee.preview.jpg"]],
    "map-from-a-depth-camera": [["frame/004.preview.jpg", "map/map.preview.jpg"]],
    "map-from-a-stereo-pair": [
        ["disparity/street_left.preview.jpg"],
        ["road/street_left.preview.jpg"],
    ],
    "map-from-a-lidar": [["ground/000.preview.jpg", "map/map.preview.jpg"]],
    "scan-documents": [["pages/desk.preview.jpg", "pages/desk.crop1.png"]],
    "trace-a-drawing": [["sketch.png", "lines/sketch.preview.jpg"]],
    "clean-and-align-scans": [
        ["clean/001.downsampled.preview.jpg", "aligned/001.downsampled.inliers.preview.jpg"]
    ],
    "measure-a-volume": [["sizes/cells.preview.jpg"], ["regions/stack.preview.jpg"]],
    "blend-in-hugin": [[f"layers/layer{i}.png" for i in range(3)] + ["panorama.tif"]],
}


def side_by_side(files: list[Path]) -> Image.Image:
    """The pictures at one height, in a row that is WIDTH wide."""
    parts = [Image.open(file).convert("RGBA") for file in files]
    parts = [part.crop(part.getchannel("A").getbbox()) for part in parts]
    aspects = [part.width / part.height for part in parts]
    height = round((WIDTH - GAP * (len(parts) - 1)) / sum(aspects))
    row = Image.new("RGBA", (WIDTH, height), "white")
    left = 0
    for part, aspect in zip(parts, aspects, strict=True):
        scaled = part.resize((round(height * aspect), height), Image.LANCZOS)
        row.alpha_composite(scaled, (left, 0))
        left += scaled.width + GAP
    return row


def stacked(rows: list[Image.Image]) -> Image.Image:
    picture = Image.new("RGB", (WIDTH, sum(row.height + GAP for row in rows) - GAP), "white")
    top = 0
    for row in rows:
        picture.paste(row, (0, top))
        top += row.height + GAP
    return picture


def main(build: Path, names: list[str]) -> None:
    (GUIDES / "pictures").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        render_inputs(build, Path(scratch, "inputs"))
        for name in names:
            folder = shutil.copytree(Path(scratch, "inputs"), Path(scratch, name))
            follow(GUIDES / f"{name}.md", build, folder)
            rows = [side_by_side([folder / file for file in row]) for row in ROWS[name]]
            stacked(rows).save(GUIDES / f"pictures/{name}.jpg", quality=85)


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), sys.argv[2:] or list(ROWS))
