"""Times superpixels beside fast-slic's AVX2 code, from NumPy to NumPy, on an x86 CPU.

pip install fast-slic pillow; python tools/bench/beside_fast_slic.py PICTURE

The picture is brought to 1920x1080. Both sides run with their defaults, at which their quality is
scored. fast-slic also runs with our five iterations.
"""

import argparse
import statistics
import time
from collections.abc import Callable

import numpy as np
from fast_slic.avx2 import SlicAvx2
from PIL import Image

import ocellus

RUNS = 15
WIDTH, HEIGHT = 1920, 1080

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("picture")
parser.add_argument("--size", type=int, default=16, help="the side of a superpixel")
parser.add_argument(
    "--cpu-time",
    action="store_true",
    help="on a busy CPU: the peer's one thread, in processor time",
)
arguments = parser.parse_args()
clock = time.process_time if arguments.cpu_time else time.perf_counter
picture = np.array(Image.open(arguments.picture).convert("RGB").resize((WIDTH, HEIGHT)))


def milliseconds(work: Callable[[], object]) -> float:
    """The time of one call."""
    start = clock()
    work()
    return 1000 * (clock() - start)


def fast_slic(iterations: int) -> object:
    """A new one each time, since it would go on from its last centres."""
    count = WIDTH * HEIGHT // arguments.size**2
    peer = SlicAvx2(num_components=count, num_threads=1 if arguments.cpu_time else -1)
    return peer.iterate(picture, iterations)


works: list[Callable[[], object]] = [
    lambda: fast_slic(10),
    lambda: fast_slic(5),
    lambda: ocellus.superpixels(picture, size=arguments.size),
    lambda: ocellus.superpixels(picture, size=arguments.size, refine=True),
]
# They take turns, so that all meet the same load. The first turn warms up.
turns = [[milliseconds(work) for work in works] for _ in range(RUNS + 1)][1:]
theirs, shorter, *ours = (statistics.median(times) for times in zip(*turns, strict=True))
print(f"fast-slic {theirs:.1f} ms, and {shorter:.1f} ms with five iterations")
for name, own in zip(("Ocellus", "with refine"), ours, strict=True):
    print(f"{name} {own:.1f} ms: {theirs / own:.2f} and {shorter / own:.2f} times its speed")
