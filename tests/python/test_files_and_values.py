"""Ranges of values, calibrations and clouds as users have them, and their pickles."""

import copy
import pickle

import numpy as np
import pytest

import ocellus

ORB_SLAM = """%YAML:1.0
Camera.type: "KannalaBrandt8"
Camera.fx: 80
Camera.fy: 80
Camera.cx: 79.5
Camera.cy: 59.5
Camera.k1: 0.02
Camera.k2: -0.01
Camera.k3: 0.003
Camera.k4: -0.001
DepthMapFactor: 5000
"""
WALL = np.full((120, 160), 10000, np.uint16)


def again(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture
def calibration(tmp_path):
    (tmp_path / "camera.yaml").write_text(ORB_SLAM)
    calibration = ocellus.io.read_calibration(tmp_path / "camera.yaml")
    (tmp_path / "camera.yaml").unlink()
    return calibration


def test_any_type_and_range_gives_the_result_of_uint8():
    page = np.random.default_rng(0).integers(0, 20, (90, 120), np.uint8)
    page[20:70, 25:95] += 236
    wide = page.astype(int)
    labels, segments = ocellus.superpixels(page).labels, ocellus.segments(page)
    assert len(segments) == 4
    for same in (page.astype("f4"), (wide - wide.mean()) / wide.std(), wide, wide - 128):
        np.testing.assert_array_equal(ocellus.superpixels(same).labels, labels)
        np.testing.assert_array_equal(ocellus.segments(same), segments)
    (quad,) = ocellus.rectangles(page.astype("f4"), max_count=1)
    np.testing.assert_allclose(quad.corners, ocellus.rectangles(page)[0].corners, atol=0.01)


def test_fit_range():
    values = np.array([[-10, 0, 30, 90]], np.int16)
    np.testing.assert_allclose(ocellus.fit_range(values), [[0, 0.1, 0.4, 1]], rtol=1e-6)
    np.testing.assert_allclose(ocellus.fit_range(values, (0, 60)), [[0, 0, 0.5, 1]], rtol=1e-6)
    assert isinstance(ocellus.fit_range(ocellus.to_device(values)), ocellus.DeviceArray)
    with pytest.raises(ValueError, match="must differ"):
        ocellus.fit_range(values, (1, 1))


def test_a_slam_fisheye_sees_what_opencv_says(calibration):
    cv2 = pytest.importorskip("cv2")
    matrix = np.array([[80, 0, 79.5], [0, 80, 59.5], [0, 0, 1]])
    pixels = np.array([[[10.0, 60], [150, 10], [80, 110]]])
    rays = cv2.fisheye.undistortPoints(pixels, matrix, np.array([0.02, -0.01, 0.003, -0.001]))[0]
    points = ocellus.depth_to_points(WALL, calibration.intrinsics(WALL.shape))
    columns, rows = pixels[0].T.astype(int)
    np.testing.assert_allclose(points[rows, columns], np.c_[2 * rays, [2, 2, 2]], rtol=1e-5)


def test_a_camera_carries_the_scale_of_its_file(calibration):
    camera = calibration.intrinsics(WALL.shape)
    assert camera == ocellus.Intrinsics(*camera)
    for same in (camera, again(camera), copy.copy(camera), camera._replace(fx=81)):
        assert ocellus.depth_to_meters(WALL, same)[60, 80] == pytest.approx(2)
    assert ocellus.depth_to_meters(WALL, camera, scale=1000)[60, 80] == pytest.approx(10)
    for floats in (WALL.astype("f4"), WALL / 5000):
        assert ocellus.depth_to_meters(floats, camera)[60, 80] == pytest.approx(2)


def test_calibrations_and_poses_take_the_commands_options(tmp_path):
    file = tmp_path / "file.txt"
    file.write_text("1 PINHOLE 160 120 9 9 80 60\n2 OPENCV 160 120 80 80 80 60 0.1 0 0 0")
    read = again(ocellus.io.read_calibration(file))
    with pytest.raises(ocellus.FileError, match="both suit"):
        read.intrinsics(WALL.shape)
    read = ocellus.io.read_calibration(file, camera_name="2", lens="fisheye", depth_scale=4)
    assert read.intrinsics(WALL.shape).fisheye and read.depth_scale == 4
    read = ocellus.io.read_calibration(file, camera_name="2", rectified=True)
    assert read.intrinsics(WALL.shape) == ocellus.Intrinsics(80, 80, 79.5, 59.5)

    file.write_text("1 0 0 0 10 20 30")
    poses, times = ocellus.io.read_poses(file, columns="qw qx qy qz x y z", scale=0.1, axes="ros")
    expected = [[0, 0, 1, 1], [-1, 0, 0, 2], [0, -1, 0, 3], [0, 0, 0, 1]]
    assert times is None and np.allclose(poses, [expected])


def test_a_calibration_can_be_pickled(calibration):
    restored = again(calibration)
    assert restored.intrinsics(WALL.shape) == calibration.intrinsics(WALL.shape)
    assert restored.depth_scale == 5000 and "ORB-SLAM" in repr(restored)
    with pytest.raises(ocellus.FileError, match="camera.yaml: .* another picture size"):
        restored.intrinsics((480, 640))


@pytest.mark.parametrize("origin", [np.zeros(3, "f4"), np.array([388096.0, 3948996, 120])])
def test_trees_can_be_pickled(origin):
    points = np.random.default_rng(0).random((300, 3), "f4") + origin
    points[7] = np.nan
    queries = points[10:30].copy()
    tree, like_scipy = ocellus.Octree(points), ocellus.KDTree(points)
    points[:] = 0  # The pickle must not depend on the caller's array.
    restored = again(again(tree))
    assert len(restored) == 300
    np.testing.assert_array_equal(restored.k_nearest(queries, 4), tree.k_nearest(queries, 4))
    np.testing.assert_array_equal(again(like_scipy).query(queries, 4), like_scipy.query(queries, 4))


def test_what_lives_on_a_device_says_why_it_cannot_be_pickled():
    blender = ocellus.Blender([np.full((2, 2), 255, np.uint8)])
    grid = ocellus.OccupancyMap(ocellus.MapExtent(4, 4, 1, 0, 0))
    for value in (blender, grid, ocellus.current_context()):
        with pytest.raises(TypeError, match=f"{type(value).__name__}.* lives on a device"):
            pickle.dumps(value)


def test_results_on_the_device_are_pickled_as_numpy_arrays():
    found = ocellus.distance_transform(ocellus.to_device([[0, 1, 1]]))
    assert again(found).distance.tolist() == [[0, 1, 2]]


def test_of_kittis_four_columns_three_are_taken(tmp_path):
    sweep = np.random.default_rng(0).random((50, 4), "f4")
    expected = ocellus.Octree(sweep[:, :3]).k_nearest(sweep[:, :3], 3)[1]
    np.testing.assert_array_equal(ocellus.Octree(sweep).k_nearest(sweep, 3)[1], expected)
    with pytest.warns(UserWarning, match="first three"):
        np.testing.assert_array_equal(ocellus.KDTree(sweep).query(sweep, 3)[1], expected)
    ocellus.io.write_ply(tmp_path / "a.ply", sweep)
    np.testing.assert_array_equal(ocellus.io.read_cloud(tmp_path / "a.ply").points, sweep[:, :3])


def test_write_ply_refuses_what_it_would_get_wrong(tmp_path):
    with pytest.raises(ocellus.FileError, match="writes PLY, not .pcd"):
        ocellus.io.write_ply(tmp_path / "a.pcd", [[1, 2, 3]])
    with pytest.raises(ValueError, match="300"):
        ocellus.io.write_ply(tmp_path / "a.ply", [[1, 2, 3]], colors=[[300, 0, 0]])
    assert not list(tmp_path.iterdir())
