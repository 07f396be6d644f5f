"""The operations on whole clouds, and the attributes that travel with them."""

import os
import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial import cKDTree

import ocellus

SURVEY = np.array([665187.0, 5648349.0, 241.0])


def cloud(seed=0, count=2000):
    return np.random.default_rng(seed).random((count, 3), np.float32)


def test_a_chain_on_the_device_equals_the_chain_on_the_host():
    def chain(points):
        cleaned = ocellus.outliers(ocellus.downsample(points, voxel=0.05).points, k=7).points
        return cleaned, ocellus.clusters(cleaned, 0.07)

    points, labels = chain(ocellus.to_device(cloud()))
    assert isinstance(labels, ocellus.DeviceArray)
    assert np.array_equal(points.numpy(), chain(cloud())[0])
    tree = cKDTree(points.numpy())
    count, theirs = connected_components(tree.sparse_distance_matrix(tree, 0.07))
    assert 10 < count < len(theirs) / 2
    assert np.array_equal(labels.numpy(), theirs)
    assert (
        ocellus.summarize_clusters(points, labels)["size"].tolist() == np.bincount(theirs).tolist()
    )


def test_doubles_come_back_at_their_own_coordinates():
    points = cloud() + SURVEY
    thinned = ocellus.downsample(points, voxel=0.5)
    assert np.abs(thinned.points[3] - points[thinned.voxels == 3].mean(axis=0)).max() < 1e-6
    for picked in (ocellus.downsample(points, farthest=9), ocellus.downsample(cloud(), farthest=9)):
        assert np.allclose(picked.points % 1, cloud()[picked.indices], atol=1e-6)
    found = ocellus.outliers(points, radius=0.06, min_neighbors=2)
    assert np.array_equal(found.points, points[~found.mask])


def test_a_batch_equals_its_clouds_one_by_one():
    batch = cloud().reshape(4, 500, 3)
    found = ocellus.downsample(batch, farthest=20, batch=True)
    assert found.points.shape == (4, 20, 3)
    for one, indices in zip(batch, found.indices, strict=True):
        assert np.array_equal(indices, ocellus.downsample(one, farthest=20).indices)
    with pytest.raises(ValueError, match="B, N, 3"):
        ocellus.downsample(cloud(), farthest=20, batch=True)


def test_register_takes_kitti_arrays_and_an_initial_transform():
    target = np.c_[cloud(), np.ones(2000, np.float32)]
    truth = np.eye(4)
    truth[:3, 3] = 5, 0.01, -0.02
    source = cloud() - truth[:3, 3]
    assert "do not overlap" in ocellus.register(source, target).reason
    found = ocellus.register(source, target, np.round(truth), method="plane")
    assert found.converged
    assert np.abs(found.transform - truth).max() < 1e-4


def test_attributes_follow_their_points_into_a_file(tmp_path):
    points = cloud() + SURVEY
    classes = (cloud()[:, 2] > 0.5).astype(np.uint8)
    whole = ocellus.io.Cloud(
        points, attributes={"classification": classes, "my height": points[:, 2]}
    )
    thinned = whole.merge(ocellus.downsample(points, voxel=0.5).voxels).select([7, 0])
    assert ocellus.io.write_cloud(tmp_path / "a.las", thinned) == []
    read = ocellus.io.read_cloud(tmp_path / "a.las")
    assert read.attributes["classification"].tolist() == [1, 0]
    assert np.abs(read.attributes["my height"] - read.points[:, 2]).max() < 1e-6
    with pytest.warns(UserWarning, match="classification"):
        ocellus.io.write_cloud(tmp_path / "a.npy", thinned)


@pytest.mark.skipif(not os.environ.get("OCELLUS_DATA"), reason="OCELLUS_DATA is not set")
def test_the_example_takes_four_sweeps_to_a_path_a_map_and_obstacles(tmp_path, monkeypatch):
    sweeps = Path(os.environ["OCELLUS_DATA"]) / "lidar"
    monkeypatch.setattr("sys.argv", ["", str(sweeps), str(tmp_path), "--pattern", "kitti00_*.bin"])
    runpy.run_path(str(Path(__file__).parents[2] / "examples/lidar_job.py"))
    truth = np.loadtxt(sweeps / "poses_kitti00.txt")
    assert np.abs(np.loadtxt(tmp_path / "poses.txt") - truth).max() < 0.05
    assert (tmp_path / "map.pgm").exists()
    obstacles = ocellus.io.read_cloud(tmp_path / "obstacles.ply")
    assert obstacles.attributes["cluster"].max() > 20
    assert np.quantile(obstacles.points[:, 2], 0.1) > -1.7  # the road is 1.72 m below the sensor
