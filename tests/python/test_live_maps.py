"""Sweeps, live maps, and bags that are written here with rosbags."""

import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import ocellus

CAMERA = ocellus.Intrinsics(130, 130, 79.5, 59.5)
HEIGHT, WALL = 0.4, 3.02
#: From a level camera's frame to one with x forward and z up, as a matrix and as x, y, z, w.
OPTICAL = np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])
OPTICAL_QUATERNION = (-0.5, 0.5, -0.5, 0.5)


def depth_at(x):
    """The floor and the wall, from `x` metres along."""
    down = np.maximum((np.arange(120) - 59.5) / 130, 1e-9)
    return np.tile(np.minimum(HEIGHT / down, WALL - x)[:, None], 160).astype(np.float32)


def sweep_at(x):
    turn, rise = np.meshgrid(np.radians(np.arange(0, 360, 0.5)), np.radians(np.arange(-30, 0)))
    rays = np.dstack([np.cos(turn), np.sin(turn), np.tan(rise)]).reshape(-1, 3)
    to_wall = np.where(rays[:, 0] > 0, (WALL - x) / rays[:, 0], np.inf)
    return (rays * np.minimum(-HEIGHT / rays[:, 2], to_wall)[:, None]).astype(np.float32)


def pose_at(x):
    return np.column_stack([OPTICAL, [x, 0, HEIGHT]])


def state(states, extent, x, y):
    column, row = (np.array([x - extent.origin_x, y - extent.origin_y]) // extent.cell_size).astype(
        int
    )
    return states[extent.height - 1 - row, column]


def test_a_sweep_with_more_fields():
    points = sweep_at(0)
    found = ocellus.free_space(np.column_stack([points, points[:, 0]]), preset="indoor")
    assert found.ground.camera_height == pytest.approx(HEIGHT, abs=0.01)
    assert (found.labels[np.abs(points[:, :2]).max(1) < 2.8] == ocellus.FREE).all()
    assert found.scan[found.bearings == 0] == pytest.approx(WALL, abs=0.01)
    assert state(found.map, found.extent, -2, 0) == ocellus.FREE and found.mask.size == 0
    assert ocellus.choose_preset(points) == "indoor"
    with pytest.raises(ValueError, match="camera"):
        ocellus.free_space(depth_at(0))


def test_a_mask_and_planes_from_depth_alone():
    shown = np.ones((120, 160), bool)
    shown[100:] = False
    found = ocellus.free_space(depth_at(0), CAMERA, preset="indoor", mask=shown)
    assert (found.mask[99, 80], found.mask[100, 80]) == (ocellus.FREE, ocellus.UNKNOWN)
    distances = ocellus.planes(depth_at(0), CAMERA).planes["distance"]
    assert distances == pytest.approx([WALL, HEIGHT], abs=0.01)


def test_opencvs_raw_disparity_has_its_scale_named():
    raw, pair = np.round(16 * 13 / depth_at(0)).astype(np.int16), ocellus.StereoCamera(CAMERA, 0.1)
    raw[:, :9] = -16
    with pytest.raises(ValueError, match="scale=16"):
        ocellus.free_space(raw, pair)
    found = ocellus.free_space(raw, pair, scale=16, preset="indoor")
    assert found.ground.camera_height == pytest.approx(HEIGHT, abs=0.01)


def test_a_saved_map_goes_on_as_if_it_had_not_stopped(tmp_path):
    live = ocellus.OccupancyMap(ocellus.MapExtent(80, 80, 0.05, 0, -2))
    live.observe(depth_at(0), CAMERA, pose_at(0), preset="indoor")
    live.save(tmp_path / "map.yaml")
    loaded = ocellus.OccupancyMap.load(tmp_path / "map.yaml")
    for fused in (live, loaded):
        fused.center_on(pose_at(2.6))
        frame = fused.observe(depth_at(2.6), CAMERA, pose_at(2.6), preset="indoor")
        assert frame.ground.status == "assumed"
    np.testing.assert_array_equal(live.log_odds(), loaded.log_odds())
    assert loaded.extent.origin_x == pytest.approx(0.6)
    assert state(loaded.states(), loaded.extent, WALL, 0) == ocellus.OCCUPIED


def test_a_transposed_pose_is_refused():
    live = ocellus.OccupancyMap(ocellus.MapExtent(80, 80, 0.05, 0, -2))
    live.center_on(pose_at(1))
    with pytest.raises(ValueError, match="transposed"):
        live.center_on(np.vstack([pose_at(1), (0, 0, 0, 1)]).T)


def test_a_mask_may_lie_in_another_context():
    mask = np.indices(depth_at(0).shape)[1] > 20
    elsewhere = ocellus.to_device(mask, ocellus.Context())
    found, expected = (
        ocellus.free_space(depth_at(0), CAMERA, preset="indoor", mask=given).mask
        for given in (elsewhere, mask)
    )
    np.testing.assert_array_equal(found, expected)
    assert (found[~mask] == ocellus.UNKNOWN).all()


class Recording:
    """A robot drives toward the wall at 1 m/s, with a camera and a lidar."""

    def __init__(self, version):
        typesys = pytest.importorskip("rosbags.typesys")
        self.is_old = version == 1
        self.store = typesys.get_typestore(
            typesys.Stores.ROS1_NOETIC if self.is_old else typesys.Stores.ROS2_HUMBLE
        )
        if self.is_old:
            text = "geometry_msgs/TransformStamped[] transforms"
            self.store.register(typesys.get_types_from_msg(text, "tf2_msgs/msg/TFMessage"))

    def make(self, kind, *fields):
        return self.store.types[kind.replace("/", "/msg/")](*fields)

    def header(self, time, frame):
        stamp = self.make("builtin_interfaces/Time", 100 + int(time), round(time % 1 * 1e9))
        return self.make("std_msgs/Header", *[0] * self.is_old, stamp, frame)

    def tf(self, time, parent, child, position, rotation=(0, 0, 0, 1)):
        halves = (
            self.make("geometry_msgs/Vector3", *position),
            self.make("geometry_msgs/Quaternion", *rotation),
        )
        motion = self.make("geometry_msgs/Transform", *halves)
        link = self.make("geometry_msgs/TransformStamped", self.header(time, parent), child, motion)
        return self.make("tf2_msgs/TFMessage", [link])

    def camera_info(self):
        k = np.array([[130, 0, 79.5], [0, 130, 59.5], [0, 0, 1]])
        matrices = np.zeros(5), k.ravel(), np.eye(3).ravel(), (k @ np.eye(3, 4)).ravel()
        whole = self.make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
        return self.make(
            "sensor_msgs/CameraInfo",
            self.header(0, "eye"),
            120,
            160,
            "plumb_bob",
            *matrices,
            0,
            0,
            whole,
        )

    def image(self, time):
        """Big-endian, with padded rows."""
        rows = np.pad(np.round(1000 * depth_at(time)), ((0, 0), (0, 3))).astype(">u2")
        return self.make(
            "sensor_msgs/Image",
            self.header(time, "eye"),
            120,
            160,
            "16UC1",
            1,
            326,
            rows.view("u1").ravel(),
        )

    def cloud(self, time):
        """Its fields are in another order, and it is mounted like the camera."""
        data = np.pad((sweep_at(time) @ OPTICAL)[:, ::-1], ((0, 0), (1, 0))).astype("f4", order="C")
        fields = [self.make("sensor_msgs/PointField", n, 4 * i, 7, 1) for i, n in enumerate("izyx")]
        layout = 1, len(data), fields, False, 16, data.nbytes
        return self.make(
            "sensor_msgs/PointCloud2",
            self.header(time, "eye"),
            *layout,
            data.view("u1").ravel(),
            True,
        )

    def messages(self):
        yield "/tf_static", self.tf(0, "base", "eye", (0, 0, HEIGHT), OPTICAL_QUATERNION)
        yield "/front/depth/camera_info", self.camera_info()
        yield from (("/tf", self.tf(time, "/odom", "base", (time, 0, 0))) for time in (0, 1))
        for time in (0.25, 0.5, 2.5):  # the last has no pose
            yield "/front/depth/image_rect_raw", self.image(time)
            yield "/points", self.cloud(time)

    def write(self, folder):
        from rosbags import rosbag1, rosbag2

        path = folder / ("drive.bag" if self.is_old else "drive")
        serialize = self.store.serialize_ros1 if self.is_old else self.store.serialize_cdr
        connections = {}
        with rosbag1.Writer(path) if self.is_old else rosbag2.Writer(path, version=9) as bag:
            for count, (topic, message) in enumerate(self.messages(), 1):
                kind = message.__msgtype__
                if topic not in connections:
                    connections[topic] = bag.add_connection(topic, kind, typestore=self.store)
                bag.write(connections[topic], count, serialize(message, kind))
        return path


@pytest.fixture(params=[1, 2])
def bag_path(request, tmp_path):
    return Recording(request.param).write(tmp_path)


def test_a_bag_gives_what_was_recorded(bag_path, tmp_path):
    from ocellus.ros import Bag

    with Bag(bag_path) as bag:
        frame, sweep = next(bag.depth()), next(bag.clouds())
        assert (frame.time, frame.frame, frame.camera) == (100.25, "eye", CAMERA)
        np.testing.assert_allclose(frame.depth / frame.scale, depth_at(0.25), atol=0.00051)
        np.testing.assert_allclose(sweep.points @ OPTICAL.T, sweep_at(0.25))
        np.testing.assert_allclose(bag.pose("eye", 100.25)[:3], pose_at(0.25), atol=1e-9)
        np.testing.assert_allclose(bag.pose("odom", 100.5, "base")[:3, 3], [-0.5, 0, 0])
        with pytest.raises(LookupError, match="'base' has no pose at 107"):
            bag.pose("eye", 107)
        with pytest.raises(LookupError, match="/front/depth/image_rect_raw"):
            bag.depth("/points")
    (tmp_path / "note.bag").write_text("no bag")
    with pytest.raises(ocellus.FileError, match="note.bag"):
        Bag(tmp_path / "note.bag")


@pytest.mark.parametrize("topic", ["/points", "/front/depth/image_rect_raw"])
def test_the_example_takes_a_bag_to_a_map(bag_path, tmp_path, monkeypatch, topic):
    file = tmp_path / "map.yaml"
    monkeypatch.setattr(sys, "argv", ["", str(bag_path), str(file), "--topic", topic])
    runpy.run_path(str(Path(__file__).parents[2] / "examples/bag_to_map.py"))
    stored = ocellus.io.read_ros_map(file)
    assert state(*stored, WALL, 0.3) == ocellus.OCCUPIED and state(*stored, 2, 0.3) == ocellus.FREE
