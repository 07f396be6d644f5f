"""Times the operations on clouds beside Open3D, fpsample and small_gicp, on the same cores.

python beside_open3d.py DATA        needs: pip install open3d fpsample small_gicp
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import fpsample
import numpy as np
import open3d
import small_gicp

import ocellus


def milliseconds(work: Callable[[], object], runs: int) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return 1000 * float(np.median(times))


def compare(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> None:
    ours()  # compiles the kernels
    our_time, their_time = milliseconds(ours, 5), milliseconds(theirs, 3)
    print(f"{name}: {our_time:.1f} ms beside {their_time:.1f}, {their_time / our_time:.1f} times")


data = Path(sys.argv[1])
sweep = ocellus.io.read_cloud(data / "clouds/velodyne/000001.bin").points.astype(np.float32)
theirs = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(sweep.astype(np.float64)))
source, target = (
    ocellus.io.read_cloud(data / f"scans/kitti00_0000{n}.ply").points for n in (15, 14)
)

compare(
    "voxels", lambda: ocellus.downsample(sweep, voxel=0.2), lambda: theirs.voxel_down_sample(0.2)
)
compare(
    "farthest",
    lambda: ocellus.downsample(sweep, farthest=4096),
    lambda: fpsample.bucket_fps_kdline_sampling(sweep, 4096, h=7, start_idx=0),
)
# Open3D counts the point itself among its neighbours.
compare(
    "outliers", lambda: ocellus.outliers(sweep), lambda: theirs.remove_statistical_outlier(21, 2)
)
compare(
    "clusters",
    lambda: ocellus.clusters(sweep, 0.5, min_points=10),
    lambda: theirs.cluster_dbscan(0.5, 10),
)
compare(
    "register",
    lambda: ocellus.register(source, target, voxel=0.25),
    lambda: small_gicp.align(
        target, source, downsampling_resolution=0.25, num_threads=os.cpu_count()
    ),
)
