"""Distances in a Zarr array of any size, on as many machines as Dask has.

python dask_distances.py MASK.zarr DISTANCES.zarr MAX_DISTANCE SPACING_Z SPACING_Y SPACING_X
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from typing import Any

import dask.array as da
import numpy as np

import ocellus


def distances(mask: Any, spacing: Sequence[float], max_distance: float, **options: Any) -> Any:
    """`ocellus.distance_transform(mask).distance` of a Dask array, exact up to `max_distance`."""

    def measure(block: Any) -> Any:
        keywords: Any = dict(options, spacing=spacing, max_distance=max_distance)
        return ocellus.distance_transform(block, **keywords).distance

    # Every site within max_distance of a chunk lies in its halo. The array's own faces get none.
    axes = zip(spacing, mask.shape, strict=True)
    halo = tuple(min(math.ceil(max_distance / step), side) for step, side in axes)
    floats = np.empty((0,) * mask.ndim, np.float32)
    found = mask.map_overlap(measure, depth=halo, boundary="none", meta=floats)
    return found.rechunk(mask.chunksize)


if __name__ == "__main__":
    source, target, reach, *steps = sys.argv[1:]
    spacing = [float(step) for step in steps]
    mask = da.from_zarr(source)  # type: ignore[no-untyped-call]
    distances(mask, spacing, float(reach)).to_zarr(target)
