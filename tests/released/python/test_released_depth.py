"""Cameras, depth maps, free space and occupancy maps."""

import numpy as np
import pytest
import released_scenes as scenes
from pytest import approx

import ocellus

CAMERA = ocellus.Intrinsics(scenes.FX, scenes.FY, scenes.CX, scenes.CY)
STEREO = ocellus.StereoCamera(CAMERA, scenes.BASELINE)
DEPTH = scenes.room_depth()

#: For the road, and indoors.
PRESETS = {
    "max_range": (50, 5),
    "half_width": (25, 4),
    "cell_size": (0.2, 0.05),
    "min_obstacle_height": (0.2, 0.04),
    "clearance": (2, 0.6),
    "sill_height": (0.6, 0.1),
    "min_drop": (0.2, 0.04),
    "cross_fall": (0.04, 0.01),
    "min_obstacle_pixels": (64, 64),
    "min_hanging_area": (0.2, 0.005),
    "max_gap": (1, 0.2),
    "disparity_noise": (0.5, 0.5),
    "depth_noise": (0.0013, 0.005),
    "min_camera_height": (0.5, 0.05),
    "max_camera_height": (4, 2.5),
    "max_pitch": (20, 60),
    "max_roll": (15, 25),
    "method": ("viterbi", "viterbi"),
    "camera_height": (None, None),
    "pitch": (None, None),
    "roll": (None, None),
    "plain_rule": (None, None),
}


def indoors(depth=DEPTH, **options):
    return ocellus.free_space(depth, CAMERA, preset="indoor", **options)


def cell_at(states, extent, x, y):
    return scenes.cell_at(states, extent.cell_size, (extent.origin_x, extent.origin_y), x, y)


def test_cameras_and_extents_are_named_tuples():
    camera = ocellus.Intrinsics(fx=1, fy=2, cx=3, cy=4, distortion=(5, 6, 7, 8), fisheye=True)
    assert camera == ocellus.Intrinsics(1, 2, 3, 4, (5, 6, 7, 8), True)
    assert camera[:4] == (camera.fx, camera.fy, camera.cx, camera.cy) == (1, 2, 3, 4)
    assert not CAMERA.distortion and not CAMERA.fisheye and camera._replace(fx=9).fx == 9
    pair = ocellus.StereoCamera(left=camera, baseline=2, disparity_offset=3)
    assert pair[:3] == (pair.left, pair.baseline, pair.disparity_offset) == (camera, 2, 3)
    assert STEREO.disparity_offset == 0
    extent = ocellus.MapExtent(height=1, width=2, cell_size=3, origin_x=4, origin_y=5)
    assert extent[:5] == (1, 2, 3, 4, 5)


def test_encodings():
    stored = np.array([[0, 2560]], np.uint16)
    metres = ocellus.depth_to_meters(depth=stored, camera=CAMERA, scale=None)
    assert metres.dtype == np.float32 and metres[0] == approx([0, 2.56])
    assert ocellus.depth_to_meters(stored, CAMERA, scale=5000)[0, 1] == approx(0.512)
    assert ocellus.depth_to_meters(stored, STEREO)[0, 1] == approx(1.3)
    assert ocellus.depth_to_meters(stored + 1, STEREO, scale="cityscapes")[0] == approx([0, 1.3])
    assert ocellus.depth_to_meters(stored, ocellus.StereoCamera(CAMERA, 0.1, 3))[0, 1] == approx(1)


def test_points_through_each_lens():
    depth = np.full((1, 51), 4000, np.uint16)
    depth[0, 0] = 0

    def point(**lens):
        camera = ocellus.Intrinsics(100, 100, 0, 0, **lens)
        points = ocellus.depth_to_points(depth=depth, camera=camera, scale=2000)
        assert points.dtype == np.float32 and np.isnan(points[0, 0]).all()
        return points[0, 50]

    assert point() == approx([1, 0, 2])
    assert point(distortion=[0, 0, 0, 0], fisheye=True)[0] == approx(2 * np.tan(0.5), abs=1e-4)
    ray = point(distortion=[0.1, 0, 0, 0])[0] / 2
    assert ray * (1 + 0.1 * ray**2) == approx(0.5, abs=1e-4)


def test_normals():
    depth = scenes.room_millimetres(noise=0.002)
    plain = ocellus.depth_to_normals(depth, CAMERA)
    assert plain[scenes.ON_FLOOR] == approx(scenes.FLOOR_NORMAL, abs=0.05)

    def is_plain(**options):
        found = ocellus.depth_to_normals(depth=depth, camera=CAMERA, **options)
        return np.array_equal(found, plain, equal_nan=True)

    assert is_plain(scale=1000, radius=4, max_step=0.03) and is_plain(radius=None, max_step=None)
    assert not is_plain(radius=2) and not is_plain(max_step=0.005)


def test_the_floor_is_free_up_to_the_wall():
    found = ocellus.free_space(depth=DEPTH * 2, camera=CAMERA, scale=2, preset="indoor")
    ground = found.ground
    assert isinstance(found, ocellus.FreeSpace) and isinstance(ground, ocellus.Ground)
    assert ground.status == "found" and ground.description and 0 < ground.support <= 1
    assert ground.camera_height == approx(scenes.HEIGHT, abs=0.03)
    assert (ground.pitch, ground.roll) == approx((scenes.PITCH, 0), abs=1)
    assert np.allclose(ground.axes, scenes.room_pose()[:3, :3], atol=0.02)

    assert all(a.dtype == np.uint8 for a in (found.mask, found.free, found.polar, found.map))
    assert found.mask[scenes.ON_FLOOR] == ocellus.FREE
    assert found.mask[scenes.ON_WALL] == ocellus.OCCUPIED
    assert (found.free[scenes.ON_FLOOR], found.free[scenes.ON_WALL]) == (255, 0)
    assert found.polar.shape == (100, 160) and found.polar[40, 80] == ocellus.FREE
    assert found.extent[:5] == approx((160, 100, 0.05, 0, -4)) and found.map.shape == (160, 100)
    assert cell_at(found.map, found.extent, 2, 0) == ocellus.FREE
    assert cell_at(found.map, found.extent, 4, 0) == ocellus.UNKNOWN

    middle = found.stixels[80]
    assert middle["ending"] == 2 and middle["height"] > 0.3 and 0 < middle["near_range"] < 1
    assert (middle["x"], middle["y"], middle["free_range"]) == approx((3, 0, 3), abs=0.25)
    assert middle["top_row"] < middle["foot_row"] and abs(middle["foot_row"] - 51) <= 3
    assert abs(middle["far_row"] - 51) <= 3 and middle["near_row"] > 110


@pytest.mark.parametrize("column, preset", [(0, "road"), (1, "indoor")])
def test_the_values_of_a_preset(column, preset):
    values = {name: pair[column] for name, pair in PRESETS.items()}
    plain = indoors() if preset == "indoor" else ocellus.free_space(DEPTH, CAMERA)
    spelt = ocellus.free_space(DEPTH, CAMERA, preset=preset, **values)
    assert np.array_equal(plain.mask, spelt.mask) and np.array_equal(plain.map, spelt.map)
    path = [scenes.room_pose()]
    assert ocellus.extent_covering(path, preset=preset) == ocellus.extent_covering(path, **values)


def test_options_override_the_preset():
    found = indoors(max_range=4, half_width=1, cell_size=0.1, method="threshold")
    assert found.extent[:5] == approx((20, 40, 0.1, 0, -1))
    mask = indoors(min_obstacle_height=0.3, sill_height=0.4, clearance=1).mask
    assert mask[46, 80] != 0 and mask[15, 80] == 0  # 0.12 m and 0.8 m up the wall
    assert indoors(plain_rule=(0.3, 0.5)).mask[[59, 60, 119], 80].tolist() == [127, 0, 255]


def test_each_status_of_the_ground():
    ground = indoors(camera_height=0.62, pitch=18, roll=-2).ground
    assert (ground.camera_height, ground.pitch, ground.roll) == approx((0.62, 18, -2))
    assert ground.status == "contradicted"
    assert (
        indoors(np.full_like(DEPTH, 2), camera_height=2, pitch=0, roll=0).ground.status == "assumed"
    )
    for bound in ({"min_camera_height": 1}, {"max_camera_height": 0.3}, {"max_pitch": 5}):
        assert indoors(**bound).ground.status == "not_found", bound
    assert indoors(0 * DEPTH).ground.status == "no_depth"
    assert indoors(1000 * DEPTH).ground.status == "absurd_depth"


@pytest.mark.parametrize(
    "options, once, at_last",
    [
        ({}, (0.4, 0.7), (0.12, 0.97)),
        (
            {"miss": 0.3, "hit": 0.8, "min_probability": 0.2, "max_probability": 0.9},
            (0.3, 0.8),
            (0.2, 0.9),
        ),
    ],
)
def test_occupancy(options, once, at_last):
    pose, frame = scenes.room_pose(x=1), indoors()
    extent = ocellus.extent_covering(poses=[pose], preset="indoor")
    fused = ocellus.OccupancyMap(extent=extent, **options)
    assert fused.extent == extent and np.all(fused.states() == ocellus.UNKNOWN)

    def least_and_most():
        probability = 1 / (1 + np.exp(-fused.log_odds()))
        return probability.min(), probability.max()

    fused.integrate(frame=frame, pose=pose)
    assert least_and_most() == approx(once, abs=0.005)
    for _ in range(8):
        fused.integrate(frame, pose[:3])
    assert least_and_most() == approx(at_last, abs=0.005)
    assert cell_at(fused.states(), extent, 3.5, 0) == ocellus.FREE
