"""Stereo pairs in Python."""

import pickle

import numpy as np
import pytest

import ocellus

TEXTURE = np.random.default_rng(1).integers(0, 256, (120, 300), np.uint8)
LEFT, RIGHT = TEXTURE[:, :200], TEXTURE[:, 20:220]
CAMERA = ocellus.Intrinsics(100, 100, 99.5, 59.5)


def test_a_pair_gives_its_disparity_and_nan_where_there_is_none():
    disparity = ocellus.stereo(LEFT, RIGHT)
    assert disparity.dtype == np.float32
    assert np.isnan(disparity[:, :18]).all()
    assert np.abs(disparity[:, 26:] - 20).max() < 0.3


def test_disparity_goes_to_free_space_without_leaving_the_device():
    rows, columns = np.indices(LEFT.shape)
    floor = np.maximum(rows - 30, 0) // 3  # a camera three baselines up
    right = TEXTURE[rows, columns + floor]
    disparity = ocellus.stereo(ocellus.to_device(LEFT), ocellus.to_device(right))
    assert isinstance(disparity, ocellus.DeviceArray)
    camera = ocellus.StereoCamera(ocellus.Intrinsics(200, 200, 99.5, 31), 0.5)
    assert ocellus.free_space(disparity, camera).ground.camera_height == pytest.approx(1.5, 0.05)


def test_a_bad_pair_is_a_value_error():
    with pytest.raises(ValueError, match="swapped"):
        ocellus.stereo(RIGHT, LEFT)
    with pytest.raises(ValueError, match="not rectified"):
        ocellus.stereo(LEFT[5:], RIGHT[:-5])
    with pytest.raises(ValueError, match="199x120"):
        ocellus.stereo(LEFT, RIGHT[:, 1:])
    with pytest.warns(UserWarning, match="lower min_disparity"):
        ocellus.stereo(LEFT, RIGHT, min_disparity=30, max_disparity=158)
    assert np.isnan(ocellus.stereo(RIGHT, LEFT, check=False)).all()


def test_a_raw_pair_is_rectified_first(tmp_path):
    lower = CAMERA._replace(cy=CAMERA.cy + 6)
    raw = LEFT, np.roll(RIGHT, 6, axis=0)
    how = ocellus.Rectification.of(CAMERA, lower, np.eye(3), [-0.4, 0, 0], LEFT.shape)
    disparity = ocellus.stereo(*raw, rectification=pickle.loads(pickle.dumps(how)))
    assert np.median(ocellus.depth_to_meters(disparity, how.camera)) == pytest.approx(2, 0.02)

    file = tmp_path / "rig.yaml"
    file.write_text(
        "M1: [100, 0, 99.5, 0, 100, 59.5, 0, 0, 1]\nM2: [100, 0, 99.5, 0, 100, 65.5, 0, 0, 1]\n"
        "R: [0, 0, 0]\nT: [-40, 0, 0]\n"
    )
    with pytest.warns(UserWarning, match="millimetres"):
        assert ocellus.Rectification.read(file, shape=LEFT.shape).camera.baseline == 0.04
    assert ocellus.Rectification.read(file, shape=LEFT.shape, baseline=0.4).camera == how.camera
    file.write_text("fx: 100\nfy: 100\ncx: 99.5\ncy: 59.5\nbaseline: 0.4\n")
    assert ocellus.Rectification.read(file, shape=LEFT.shape) is None


def test_rectified_pictures_keep_their_type():
    shifted = ocellus.StereoCamera(CAMERA._replace(cx=CAMERA.cx - 8), 0.4, 4)
    how = ocellus.Rectification(CAMERA, np.eye(3), CAMERA, np.eye(3), shifted, (100, 150))
    color = np.dstack([LEFT, RIGHT, LEFT])
    left, right = ocellus.rectify_pair(color, RIGHT, how)
    assert np.array_equal(left, color[:100, 8:158])
    assert np.array_equal(right, RIGHT[:100, 4:154])


def test_a_camera_matrix_that_numpy_saved_describes_no_raw_pair(tmp_path):
    np.save(tmp_path / "K.npy", [[500, 0, 320], [0, 500, 240], [0, 0, 1]])
    assert ocellus.Rectification.read(tmp_path / "K.npy", shape=(480, 640), baseline=0.1) is None
