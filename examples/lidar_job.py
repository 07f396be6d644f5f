"""Takes a folder of lidar sweeps to a trajectory, a map and clustered obstacles.

python lidar_job.py sweeps/ out/ [--pattern 'kitti00_*.bin']
"""

import argparse
from pathlib import Path

import numpy as np

import ocellus

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("sweeps", type=Path)
parser.add_argument("out", type=Path)
parser.add_argument("--pattern", default="*.bin")
arguments = parser.parse_args()
arguments.out.mkdir(parents=True, exist_ok=True)
files = sorted(arguments.sweeps.glob(arguments.pattern))
sweeps = [ocellus.io.read_cloud(file).points for file in files]

# Each sweep is laid on the one before it, starting from the last motion.
poses, motion = [np.eye(4)], np.eye(4)
for file, source, target in zip(files[1:], sweeps[1:], sweeps, strict=False):
    found = ocellus.register(source, target, motion, voxel=0.25)
    if not found.converged:
        raise SystemExit(f"{file}: {found.reason}")
    motion = found.transform
    poses.append(poses[-1] @ motion)
np.savetxt(arguments.out / "poses.txt", np.array(poses)[:, :3].reshape(-1, 12))

fused = ocellus.OccupancyMap(ocellus.extent_covering(poses))
standing = []
for sweep, pose in zip(sweeps, poses, strict=True):
    seen = ocellus.free_space(sweep)
    fused.integrate(seen, pose)
    standing.append(sweep[seen.labels == ocellus.OCCUPIED] @ pose[:3, :3].T + pose[:3, 3])
fused.save(arguments.out / "map.yaml")

thinned = ocellus.downsample(np.concatenate(standing), voxel=0.1).points
obstacles = ocellus.outliers(thinned).points
labels = ocellus.clusters(obstacles, 0.5, min_points=10, min_size=30)
cloud = ocellus.io.Cloud(obstacles, attributes={"cluster": labels})
ocellus.io.write_cloud(arguments.out / "obstacles.ply", cloud)

driven = np.linalg.norm(poses[-1][:3, 3])
print(f"{driven:.2f} m driven past {len(ocellus.summarize_clusters(obstacles, labels))} obstacles")
