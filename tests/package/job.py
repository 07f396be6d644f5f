"""A stranger's script, for an installed package: two blobs through a file to their clusters."""

import numpy as np

import ocellus

blob = np.random.default_rng(0).random((500, 3))
ocellus.io.write_cloud("blobs.pcd", ocellus.io.Cloud(np.concatenate([blob, blob + 5])))
labels = ocellus.clusters(ocellus.io.read_cloud("blobs.pcd").points, 0.5)
assert labels.tolist() == [0] * 500 + [1] * 500
