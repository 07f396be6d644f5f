"""ocellus.io, on the files that the release stored and on new ones."""

import numpy as np
import pytest
import released_scenes as scenes
from pytest import approx
from released_scenes import STORED

import ocellus
from ocellus import io

STATES = [[0, 127, 255], [255, 255, 127]]
EXTENT = ocellus.MapExtent(2, 3, 0.25, -1.5, 2)
SURVEY = scenes.sheet() + scenes.SURVEY_ORIGIN
COLORS = np.arange(90, dtype=np.uint8).reshape(30, 3)


def check_small_map(file):
    states, extent = io.read_ros_map(file=file)
    assert states.dtype == np.uint8 and states.tolist() == STATES and extent == EXTENT


def test_maps(tmp_path):
    check_small_map(STORED / "small_map.yaml")
    io.write_ros_map(tmp_path / "a.yaml", STATES, EXTENT)
    io.write_ros_map(file=str(tmp_path / "b.yaml"), states=STATES, extent=EXTENT)
    for name in "ab":
        check_small_map(tmp_path / f"{name}.yaml")
        assert io.read_netpbm(tmp_path / f"{name}.pgm").tolist() == [[0, 205, 254], [254, 254, 205]]


def test_the_stored_map_of_the_room():
    states, extent = io.read_ros_map(STORED / "fused/map.yaml")
    assert states.shape == (extent.height, extent.width) and extent.cell_size == approx(0.1)
    origin = extent.origin_x, extent.origin_y
    ahead = [scenes.cell_at(states, 0.1, origin, x, 0.05) for x in (0.15, 2.05, 2.95, 3.05, 3.35)]
    assert ahead[:2] == [ocellus.UNKNOWN, ocellus.FREE] and ahead[4] == ocellus.UNKNOWN
    assert ocellus.OCCUPIED in ahead[2:4]


def test_stored_clouds():
    cloud = io.read_cloud(file=STORED / "sheet.normals.ply")
    assert isinstance(cloud, io.Cloud) and cloud.points.dtype == np.float64
    assert np.array_equal(cloud.points, scenes.sheet()) and cloud.colors is None
    assert np.allclose(cloud.normals, (0, 0, -1)) and np.allclose(cloud.curvature, 0)
    assert cloud.width == 0 and cloud.viewpoint is None

    cloud = io.read_cloud(STORED / "survey.ply")
    assert np.array_equal(cloud.points, SURVEY) and np.array_equal(cloud.colors, COLORS)
    assert cloud.normals is None and cloud.curvature is None


def test_new_clouds(tmp_path):
    file, normals = tmp_path / "a.ply", scenes.cloud(30)
    io.write_ply(file, SURVEY)
    assert np.array_equal(io.read_cloud(file).points, SURVEY)
    io.write_ply(file=file, points=SURVEY, normals=normals, colors=COLORS, curvature=normals[:, 0])
    cloud = io.read_cloud(str(file))
    assert np.array_equal(cloud.normals, normals) and np.array_equal(cloud.colors, COLORS)
    assert np.array_equal(cloud.curvature, normals[:, 0])

    cloud = io.read_cloud(STORED / "inputs/organised.pcd")
    assert cloud.points[3].tolist() == [1, 1, 5] and cloud.width == 2
    assert list(cloud.viewpoint) == [7, 8, 9]


def test_stored_pictures():
    grey, colour, floats = (
        io.read_netpbm(file=STORED / f"ramp.{e}") for e in ("pgm", "ppm", "pfm")
    )
    assert grey.dtype == np.uint16 and grey.tolist() == [[0, 1000, 2000], [3000, 4000, 5000]]
    assert colour.dtype == np.uint8 and np.array_equal(colour, np.arange(18).reshape(2, 3, 3))
    assert floats.dtype == np.float32 and floats.tolist() == [[0, 0.5, 1], [1.5, 2, 2.5]]


def test_calibrations():
    calibration = io.read_calibration(STORED / "inputs/camera.yaml")
    assert isinstance(calibration, io.Calibration)
    assert (calibration.depth_scale, calibration.disparity_scale) == (5000, 16)
    camera = calibration.intrinsics(shape=(120, 160, 3))
    assert isinstance(camera, ocellus.Intrinsics) and camera[:4] == (130, 131, 79.5, 59.5)
    assert camera.distortion[0] == approx(0.1) and not camera.fisheye
    with pytest.raises(ocellus.FileError):
        calibration.intrinsics((480, 640))

    files = STORED / "inputs/left.yaml", STORED / "inputs/right.yaml"
    pair = io.read_calibration(*files).stereo(shape=(120, 160))
    assert isinstance(pair, ocellus.StereoCamera) and pair.left.fx == 130
    assert (pair.baseline, pair.disparity_offset) == approx((0.1, 2))
    assert io.read_calibration(*files, baseline=0.3).stereo((120, 160)).baseline == approx(0.3)
    assert io.read_calibration(*files).depth_scale is None


def test_poses():
    poses, times = io.read_poses(STORED / "inputs/tum.txt")
    assert times.tolist() == [10, 10.5]
    assert np.allclose(poses[1], [[-1, 0, 0, 1], [0, -1, 0, 2], [0, 0, 1, 3], [0, 0, 0, 1]])

    kitti = STORED / "inputs/kitti.txt"  # one pose, at (1, 2, 3)
    poses, times = io.read_poses(file=kitti, world_up=None)
    assert times is None and np.allclose(poses, io.read_poses(kitti, "-y")[0])
    for up, height in {"x": 1, "y": 2, "z": 3, "-x": -1, "-y": -2, "-z": -3}.items():
        assert io.read_poses(kitti, world_up=up)[0][0, 2, 3] == approx(height)
