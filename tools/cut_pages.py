#!/usr/bin/python3
"""Crops one side off each page of a data set, and writes the photos with their new truth.

    cut_pages.py data/pages OUT      writes OUT/tuned and OUT/held_out, for score.py rectangles

Each page is cut at the bottom and at one other side, 5% to 25% short of the nearer corner.
"""

import sys
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

SIDES = ("top", "right", "bottom", "left")
LEAST_LEFT = 0.12  # of the photo's longer side


def cut(photo: Array, corners: Array, side: str, share: float) -> tuple[Array, Array] | None:
    """The cropped photo and the visible corners. None if the page is too tilted for that."""
    axis = 1 if side in ("top", "bottom") else 0
    keeps_start = side in ("right", "bottom")
    order = np.argsort(corners[:, axis])
    kept, lost = np.split(order if keeps_start else order[::-1], 2)
    inner, outer = corners[kept[1], axis], corners[lost[0], axis]
    border = round(outer + share * (inner - outer))
    if (lost[0] - lost[1]) % 2 == 0 or abs(border - inner) < LEAST_LEFT * max(photo.shape):
        return None

    visible = corners.copy()
    for corner in lost:
        start = corners[next(other for other in kept if (other - corner) % 2)]
        along = corners[corner] - start
        visible[corner] = start + along * (border - 0.5 - start[axis]) / along[axis]
    if not keeps_start:
        visible[:, axis] -= border
    part = slice(border) if keeps_start else slice(border, None)
    return (photo[part] if axis == 1 else photo[:, part]), visible


def write_cut_pages(pages: Path, out: Path) -> None:
    random = np.random.default_rng(1)
    files = sorted(pages.glob("*.jpg"))
    for half, folder in enumerate((out / "tuned", out / "held_out")):
        folder.mkdir(parents=True, exist_ok=True)
        for number, file in enumerate(files[half::2]):
            photo = cv2.imread(str(file))
            corners = np.loadtxt(file.with_suffix(".quad.csv"), delimiter=",", skiprows=1)
            for side in ("bottom", ("top", "right", "left")[number % 3]):
                if made := cut(photo, corners.reshape(4, 2), side, random.uniform(0.05, 0.25)):
                    name = folder / f"{file.stem}_{side}"
                    cv2.imwrite(f"{name}.jpg", made[0])
                    row = ",".join(f"{value:.2f}" for value in made[1].flat)
                    Path(f"{name}.quad.csv").write_text(f"x1,y1,x2,y2,x3,y3,x4,y4\n{row}\n")


if __name__ == "__main__":
    write_cut_pages(Path(sys.argv[1]), Path(sys.argv[2]))
