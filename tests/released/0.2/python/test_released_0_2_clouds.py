"""What 0.2 added for clouds, maps and their files."""

import inspect

import numpy as np
import pytest
import released_scenes as scenes
import released_scenes_0_2 as more

import ocellus

CAMERA = ocellus.Intrinsics(scenes.FX, scenes.FY, scenes.CX, scenes.CY)
POINTS = more.THREE_POINTS


def test_thinning_cleaning_and_clustering():
    means = ocellus.downsample(points=POINTS, voxel=1)
    assert isinstance(means, ocellus.Downsampled) and means.voxels.tolist() == [0, 0, 1]
    assert means.points[0, 0] == 0.5
    assert ocellus.downsample(POINTS[None], batch=True, farthest=2).indices.tolist() == [[0, 2]]
    stray = ocellus.outliers(points=POINTS, radius=1, min_neighbors=1)
    assert isinstance(stray, ocellus.Outliers) and stray.mask.tolist() == [False, False, True]
    assert np.array_equal(stray.points, POINTS[stray.inliers])
    assert ocellus.outliers(POINTS, k=1, sigma=1).mask[2]
    labels = ocellus.clusters(points=POINTS, radius=1, min_points=2, min_size=1)
    (first,) = ocellus.summarize_clusters(points=POINTS, labels=labels)
    assert labels.tolist() == [0, 0, -1] and first["size"] == 2
    assert (first["low"][0], first["center"][0], first["high"][0]) == (0.25, 0.5, 0.75)


@pytest.mark.parametrize("method", ["gicp", "plane", "point"])
def test_registration(method):
    found = ocellus.register(
        source=more.corner(),
        target=more.corner(0.01),
        initial=np.eye(4),
        method=method,
        voxel=0,
        max_distance=0.1,
        max_iterations=100,
    )
    assert isinstance(found, ocellus.Alignment) and found.converged and not found.reason
    assert found.fitness > 0.9 and found.rmse < 0.005 and found.iterations > 0
    assert found.transform[0, 3] == pytest.approx(0.01, abs=0.001)


def test_the_tree():
    tree = ocellus.Octree(scenes.sheet())
    for orient, z in {"auto": -1, "viewpoint": -1, "up": 1, "consistent": 1}.items():
        assert np.allclose(tree.normals(k=8, orient=orient)[0][:, 2], z)
    assert tree.k_nearest(scenes.sheet(), 1, batch_size=7)[1].ravel().tolist() == [*range(30)]
    assert np.all(tree.radius_search(scenes.sheet(), 0.1, batch_size=7).counts == 1)


def test_a_sweep():
    found = ocellus.free_space(more.sweep(), max_slope=10, min_range=0)
    assert found.labels[0] == ocellus.FREE and found.quarter_turns == 0
    assert np.isinf(found.scan[360]) and found.bearings[360] == pytest.approx(0)
    assert ocellus.choose_preset(more.sweep()) == "road"


def test_a_stored_map_goes_on(tmp_path):
    depth = scenes.room_depth()
    assert ocellus.choose_preset(depth, CAMERA, camera_height=0.6, pitch=15, roll=0) == "indoor"
    live = ocellus.OccupancyMap.load(more.STORED / "map.yaml", hit=0.7)
    stored = np.load(more.STORED / "map.evidence.npy")
    assert np.array_equal(live.log_odds(), stored) and live.extent.yaw == 0
    seen = np.ones(scenes.SHAPE, np.uint8)
    live.observe(depth, CAMERA, pose=scenes.room_pose(), preset="indoor", mask=seen, max_bank=0.25)
    assert live.log_odds().min() < stored.min()
    live.center_on(pose=scenes.room_pose(1))
    live.cover(area=ocellus.MapExtent(10, 10, live.extent.cell_size, 9, 0, yaw=0))
    live.save(tmp_path / "map.yaml")
    assert np.array_equal(ocellus.io.read_ros_map(tmp_path / "map.yaml")[0], live.states())


@pytest.mark.parametrize("kind", ["ply", "pcd", "las"])
def test_stored_clouds_keep_their_attributes(kind, tmp_path):
    cloud = ocellus.io.read_cloud(more.STORED / f"survey.inliers.{kind}")
    assert cloud.attributes["intensity"].tolist() == [10, 30] and (kind == "las") == bool(cloud.las)
    assert cloud.merge([0, 0]).attributes["intensity"].tolist() == [20]
    ocellus.io.write_cloud(file=tmp_path / f"a.{kind}", cloud=cloud.select([1]).move(np.eye(4)))
    assert ocellus.io.read_cloud(tmp_path / f"a.{kind}").points[0, 0] == pytest.approx(500000.75)


def test_the_options_of_readers(tmp_path):
    (tmp_path / "a.csv").write_text("id,a,b,c\n7,1,2,3\n")
    cloud = ocellus.io.read_cloud(tmp_path / "a.csv", columns=("a", "b", "c"))
    assert cloud.points.tolist() == [[1, 2, 3]] and cloud.reading
    calibration = ocellus.io.read_calibration(
        more.STORED / "inputs/camchain.yaml",
        camera_name="cam1",
        depth_scale=5000,
        lens="radtan",
        rectified=False,
    )
    assert calibration.intrinsics(scenes.SHAPE).fx == 131
    (tmp_path / "a.txt").write_text("100 0 0 1 0 0 0\n")
    options = {"columns": "x,y,z,qw,qx,qy,qz", "scale": 0.01, "inverse": True, "axes": "opencv"}
    poses, _ = ocellus.io.read_poses(tmp_path / "a.txt", "z", mount=None, **options)
    assert poses[0, 0, 3] == pytest.approx(-1)


def test_the_names_of_bags():
    pytest.importorskip("rosbags")
    from ocellus.ros import Bag, DepthFrame, Sweep

    for call, names in {
        Bag: "path poses posed_frame",
        Bag.depth: "self topic camera_info rectified",
        Bag.clouds: "self topic",
        Bag.pose: "self frame time world",
        Bag.close: "self",
    }.items():
        assert " ".join(inspect.signature(call).parameters).startswith(names)
    assert DepthFrame._fields == ("time", "frame", "depth", "camera", "scale")
    assert Sweep._fields == ("time", "frame", "points")
