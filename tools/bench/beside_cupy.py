#!/usr/bin/env python3
"""Times calls of the Python package beside CuPy's, on one NVIDIA GPU, and checks that they agree.

Prints a Markdown table of medians. "Resident" calls take and return device arrays, and include the
final wait. "Host" calls take and return NumPy arrays.
"""

import argparse
import statistics
import time
from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
from cupyx.scipy import ndimage, spatial

import ocellus

SIDE = 4096
POINTS = 1_000_000
Work = Callable[[], Any]


class Table:
    """Times pairs of calls, each for about `seconds`, and prints a row for each pair."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.context = ocellus.current_context()
        print(f"{self.context.device.name}, CuPy {cupy.__version__}\n")
        print("| call | arrays | Ocellus, ms | CuPy, ms | ratio |\n|---|---|---|---|---|")

    def median_ms(self, work: Work, wait: Work) -> float:
        """The first call only warms up."""
        times: list[float] = []
        while len(times) < 4 or sum(times[1:]) < self.seconds:
            start = time.perf_counter()
            work()
            wait()
            times.append(time.perf_counter() - start)
        return 1000 * statistics.median(times[1:])

    def row(self, name: str, arrays: str, ours: Work, theirs: Work) -> None:
        """Times both calls."""
        our_ms = self.median_ms(ours, self.context.synchronize)
        their_ms = self.median_ms(theirs, cupy.cuda.Device().synchronize)
        ratio = their_ms / our_ms
        print(f"| {name} | {arrays} | {our_ms:.3f} | {their_ms:.3f} | {ratio:.1f} |", flush=True)


def require_close(ours: Any, theirs: Any) -> None:
    """A wrong answer is not worth timing."""
    if not cupy.allclose(cupy.asarray(np.asarray(ours)), theirs, rtol=1e-5, atol=1e-6):
        raise SystemExit("Ocellus and CuPy disagree")


def time_distances(table: Table, density: float) -> None:
    """Random sites. CuPy gives float32, and from NumPy ours gives float64, as SciPy does."""
    mask = np.random.default_rng(0).random((SIDE, SIDE), np.float32) >= density
    our_mask, their_mask = ocellus.to_device(mask), cupy.asarray(mask)
    ours = ocellus.distance_transform_edt

    def theirs(array: Any) -> Any:
        return ndimage.distance_transform_edt(array, float64_distances=False)

    require_close(ours(our_mask), theirs(their_mask))
    name = f"distance_transform_edt, {SIDE}x{SIDE}, density {density}"
    table.row(name, "resident", lambda: ours(our_mask), lambda: theirs(their_mask))
    table.row(name, "host", lambda: ours(mask), lambda: theirs(cupy.asarray(mask)).get())


def time_queries(table: Table, points: Any, queries: Any, k: int) -> None:
    """The k nearest, into trees that are already built."""
    octree, our_tree = ocellus.Octree(points), ocellus.KDTree(points)
    their_tree = spatial.KDTree(cupy.asarray(points))
    our_queries, their_queries = ocellus.to_device(queries), cupy.asarray(queries)
    require_close(our_tree.query(queries, k)[0], their_tree.query(their_queries, k)[0])
    table.row(
        f"k_nearest, k = {k}",
        "resident",
        lambda: octree.k_nearest(our_queries, k),
        lambda: their_tree.query(their_queries, k),
    )
    table.row(
        f"KDTree.query, k = {k}",
        "host",
        lambda: our_tree.query(queries, k),
        lambda: [part.get() for part in their_tree.query(cupy.asarray(queries), k)],
    )


def time_neighbors(table: Table) -> None:
    """Uniform points in a cube, and as many other queries."""
    points, queries = np.random.default_rng(1).random((2, POINTS, 3), np.float32)
    our_points, their_points = ocellus.to_device(points), cupy.asarray(points)
    table.row(
        f"KDTree of {POINTS:,} points",
        "resident",
        lambda: ocellus.KDTree(our_points),
        lambda: spatial.KDTree(their_points),
    )
    for k in (1, 16):
        time_queries(table, points, queries, k)


def main() -> None:
    """Runs the chosen rows."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.5, help="time spent on each call")
    parser.add_argument("--only", choices=["distances", "neighbors"])
    arguments = parser.parse_args()
    table = Table(arguments.seconds)
    if arguments.only != "neighbors":
        for density in (1e-4, 0.01, 0.5):
            time_distances(table, density)
    if arguments.only != "distances":
        time_neighbors(table)


if __name__ == "__main__":
    main()
