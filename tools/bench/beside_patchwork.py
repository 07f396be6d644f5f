"""Times the ground of a KITTI sweep beside Patchwork++, from NumPy to NumPy.

pip install pypatchworkpp; python tools/bench/beside_patchwork.py SWEEP.bin
"""

import statistics
import sys
import time
from collections.abc import Callable

import numpy as np
import pypatchworkpp

import ocellus

RUNS = 40


def milliseconds(work: Callable[[], object]) -> float:
    """The wall time of one call."""
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


points = np.fromfile(sys.argv[1], np.float32).reshape(-1, 4)
peer = pypatchworkpp.patchworkpp(pypatchworkpp.Parameters())
works: list[Callable[[], object]] = [
    lambda: ocellus.free_space(points),
    lambda: peer.estimateGround(points),
]
# They take turns, so that both meet the same load. The first turn warms up.
turns = [[milliseconds(work) for work in works] for _ in range(RUNS + 1)][1:]
ours, theirs = (statistics.median(times) for times in zip(*turns, strict=True))
print(f"Ocellus {ours:.2f} ms, Patchwork++ {theirs:.2f} ms: {theirs / ours:.1f} times its speed")
