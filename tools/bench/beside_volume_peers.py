#!/usr/bin/env python3
"""Times distances beside `edt` and supervoxels beside scikit-image, from NumPy to NumPy.

Prints a Markdown table of the least times, and checks that the distances agree. `edt` gets every
core; scikit-image can use only one.
"""

import argparse
import os
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import edt
import nibabel
import numpy as np
from numpy.typing import NDArray
from skimage.segmentation import slic

import ocellus

SIDE = 256


def least_ms(work: Callable[[], Any], runs: int, clock: Callable[[], float]) -> float:
    times = []
    for _ in range(runs):
        start = clock()
        work()
        times.append(1000 * (clock() - start))
    return min(times)


def balls(random: np.random.Generator) -> NDArray[np.int32]:
    """64 labelled balls, with radii from a 32nd to an eighth of the side."""
    labels = np.zeros((SIDE,) * 3, np.int32)
    for label in range(1, 65):
        middle, radius = random.uniform(0, SIDE, 3), random.uniform(SIDE / 32, SIDE / 8)
        box = [slice(max(int(at - radius), 0), min(int(at + radius) + 1, SIDE)) for at in middle]
        z, y, x = (steps - at for steps, at in zip(np.ogrid[tuple(box)], middle, strict=True))
        labels[tuple(box)][z**2 + y**2 + x**2 < radius**2] = label
    return labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scan", help="a NIfTI file, for the supervoxels")
    parser.add_argument("--one-core", action="store_true", help="one thread each, in CPU time")
    arguments = parser.parse_args()
    cores = 1 if arguments.one_core else len(os.sched_getaffinity(0))
    os.environ["POCL_MAX_PTHREAD_COUNT"] = str(cores)
    clock = time.process_time if arguments.one_core else time.perf_counter
    print(f"{ocellus.current_context().device.name}, {cores} cores\n")
    print("| workload | Ocellus, ms | peer, ms | ratio |\n|---|---|---|---|")

    def row(name: str, ours: Callable[[], Any], peer: Callable[[], Any], peer_runs: int) -> None:
        own, other = least_ms(ours, 5, clock), least_ms(peer, peer_runs, clock)
        print(f"| {name} | {own:.0f} | {other:.0f} | {other / own:.1f} |", flush=True)

    random = np.random.default_rng(1)
    labels = balls(random)
    for name, voxels, spacing in (
        ("1% sites", random.random(labels.shape, np.float32) > 0.01, (1.0, 1.0, 1.0)),
        ("inside balls", labels != 0, (1.0, 1.0, 1.0)),
        ("outside balls", labels == 0, (1.0, 1.0, 1.0)),
        ("unequal spacing", labels == 0, (2.3, 0.7, 0.7)),
        ("labels", labels, (1.0, 1.0, 1.0)),
    ):
        ours = partial(ocellus.distance_transform, voxels, labels=voxels is labels, spacing=spacing)
        peer = partial(edt.edt, voxels, anisotropy=spacing, parallel=cores)
        np.testing.assert_allclose(ours().distance, peer(), rtol=1e-4)
        row(f"distances, {name}", ours, peer, 2)

    scan: Any = nibabel.load(arguments.scan)
    values = np.ascontiguousarray(np.squeeze(scan.get_fdata(dtype="f4")).T)
    values /= values.max()
    spacing = scan.header.get_zooms()[2::-1]
    row(
        "supervoxels",
        partial(ocellus.supervoxels, values, count=20000, spacing=spacing),
        partial(slic, values, 20000, 0.1, spacing=spacing, channel_axis=None, start_label=1),
        1,
    )


if __name__ == "__main__":
    main()
