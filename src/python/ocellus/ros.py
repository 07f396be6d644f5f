"""Depth, clouds and poses from ROS 1 and ROS 2 bags, with no ROS installed.

It needs the `rosbags` package: pip install 'ocellus[ros]'.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core import FileError
from ._depth import Intrinsics
from ._transforms import Transforms, motion_of

try:
    from rosbags.highlevel import AnyReader, AnyReaderError
    from rosbags.rosbag1 import ReaderError as Ros1Error
    from rosbags.rosbag2 import ReaderError as Ros2Error
    from rosbags.typesys import Stores, get_typestore
except ImportError as error:
    raise ImportError("ocellus.ros needs rosbags: pip install 'ocellus[ros]'") from error

__all__ = ["Bag", "DepthFrame", "Sweep"]

_IMAGE = "sensor_msgs/msg/Image"
_CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
_CLOUD = "sensor_msgs/msg/PointCloud2"
_TF = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")
_ODOMETRY = "nav_msgs/msg/Odometry"
_POSES = ("geometry_msgs/msg/PoseStamped", "geometry_msgs/msg/PoseWithCovarianceStamped", _ODOMETRY)

_DEPTH_TYPES = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}
_FIELD_TYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8"), 1))
_PINHOLES = ("plumb_bob", "rational_polynomial", "Brown Conrady")
_FISHEYES = ("equidistant", "fisheye", "Kannala Brandt4")


class DepthFrame(NamedTuple):
    """The arguments of `ocellus.free_space`, with the message's stamp in seconds and its frame."""

    time: float
    frame: str
    depth: NDArray[Any]
    camera: Intrinsics
    scale: float


class Sweep(NamedTuple):
    """A cloud's points, float32 (N, 3) in the message's order and frame."""

    time: float
    frame: str
    points: NDArray[np.float32]


def _seconds(header: Any) -> float:
    return float(header.stamp.sec + header.stamp.nanosec * 1e-9)


def _values(message: Any, kind: str, offset: int, steps: tuple[int, int]) -> NDArray[Any]:
    """One number of each pixel or point, in the host's byte order."""
    stored = np.dtype(kind).newbyteorder(">" if message.is_bigendian else "<")
    shape = (message.height, message.width)
    if 0 in shape:
        return np.empty(shape, kind)
    return np.ndarray(shape, stored, message.data, offset, steps).astype(kind)


def _depth_of(image: Any) -> NDArray[Any]:
    if image.encoding not in _DEPTH_TYPES:
        raise ValueError(f"its encoding is {image.encoding}, and depth is 16UC1, mono16 or 32FC1")
    kind = _DEPTH_TYPES[image.encoding]
    return _values(image, kind, 0, (image.step, np.dtype(kind).itemsize))


def _points_of(cloud: Any) -> NDArray[np.float32]:
    fields = {field.name: field for field in cloud.fields}
    if not all(axis in fields and fields[axis].datatype in _FIELD_TYPES for axis in "xyz"):
        raise ValueError(f"it has no numbers x, y and z, but {', '.join(fields)}")
    # Some drivers leave row_step at 0.
    steps = (cloud.row_step or cloud.width * cloud.point_step, cloud.point_step)
    axes = [
        _values(cloud, _FIELD_TYPES[fields[a].datatype], fields[a].offset, steps) for a in "xyz"
    ]
    return np.asarray(np.stack(axes, -1).reshape(-1, 3), np.float32)


def _camera_of(info: Any, shape: tuple[int, ...], rectified: bool) -> Intrinsics:
    # ROS 1 has these in capitals.
    k, p, d = (getattr(info, name if hasattr(info, name) else name.upper()) for name in "kpd")
    fx, fy, cx, cy = p[[0, 5, 2, 6]] if rectified and p[0] > 0 else k[[0, 4, 2, 5]]
    if not (fx > 0 and fy > 0):
        raise ValueError("its camera_info is not calibrated")
    across, down, roi = info.binning_x or 1, info.binning_y or 1, info.roi
    height, width = (roi.height or info.height) // down, (roi.width or info.width) // across
    if shape != (height, width):
        raise ValueError(f"it is {shape[1]}x{shape[0]}, but its camera_info is {width}x{height}")
    center = ((cx - roi.x_offset + 0.5) / across - 0.5, (cy - roi.y_offset + 0.5) / down - 0.5)
    camera = Intrinsics(float(fx / across), float(fy / down), float(center[0]), float(center[1]))
    is_fisheye = info.distortion_model in _FISHEYES
    if rectified or not (is_fisheye or np.any(d)):
        return camera
    if not is_fisheye and info.distortion_model not in _PINHOLES:
        raise ValueError(f"its lens model {info.distortion_model!r} is not supported")
    return camera._replace(distortion=tuple(d[:4] if is_fisheye else d), fisheye=is_fisheye)


class Bag:
    """A ROS 1 .bag file, or a ROS 2 folder, .mcap or .db3 file. Use it in a `with` block.

    A topic may be left out where only one fits. A file or message that cannot be read is a
    FileError, and a topic or pose that is not there a LookupError.

    Args:
        poses: A topic of Odometry, PoseStamped or PoseWithCovarianceStamped, to use in place of
            what tf says of its frame. The last two name none: give theirs as `posed_frame`.
            Without it, poses come from tf, and from odometry for a frame that tf does not place.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        poses: str | None = None,
        posed_frame: str | None = None,
    ) -> None:
        self._path = Path(path)
        self._poses, self._posed_frame = poses, posed_frame
        with self._reading("cannot be read as a ROS bag"):
            self._reader = AnyReader([self._path], default_typestore=get_typestore(Stores.LATEST))
            self._reader.open()
        #: Each topic's type, such as "sensor_msgs/msg/Image".
        self.topics: dict[str, str] = {c.topic: c.msgtype for c in self._reader.connections}

    def close(self) -> None:
        """Closes the files."""
        self._reader.close()

    def __enter__(self) -> Bag:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def depth(
        self,
        topic: str | None = None,
        *,
        camera_info: str | None = None,
        rectified: bool | None = None,
    ) -> Iterator[DepthFrame]:
        """The depth frames of an Image topic, each with the camera_info recorded last before it.

        Args:
            camera_info: Its topic. By default, the one whose name is most like the depth's.
            rectified: Whether to use P and no distortion. By default, if the topic says "rect".
        """
        images = [name for name in self._of_type([_IMAGE]) if topic or self._holds_depth(name)]
        topic = self._pick(topic, images, "uncompressed depth")
        infos = self._of_type([_CAMERA_INFO])
        camera_info = self._pick(
            camera_info, infos if camera_info else _closest(topic, infos), "camera_info"
        )
        is_rectified = "_rect" in topic if rectified is None else rectified
        return self._depth_frames(topic, camera_info, is_rectified)

    def clouds(self, topic: str | None = None) -> Iterator[Sweep]:
        """The clouds of a PointCloud2 topic."""
        return self._sweeps(self._pick(topic, self._of_type([_CLOUD]), "cloud"))

    def pose(self, frame: str, time: float, world: str | None = None) -> NDArray[np.float64]:
        """The matrix (4, 4) from `frame` to `world` at `time`, interpolated between the poses.

        `world` is by default the root of the frame's tree, such as "map" or "odom".
        """
        return self._transforms.pose(frame, world, time)

    @contextmanager
    def _reading(self, subject: str) -> Iterator[None]:
        try:
            yield
        except (AnyReaderError, Ros1Error, Ros2Error, OSError, TypeError, ValueError) as error:
            raise FileError(f"{self._path}: {subject}: {error}") from error

    def _of_type(self, types: Collection[str]) -> list[str]:
        return [topic for topic, kind in self.topics.items() if kind in types]

    def _pick(self, given: str | None, fitting: list[str], what: str) -> str:
        if given in fitting or (given is None and len(fitting) == 1):
            return given or fitting[0]
        if not fitting:
            raise LookupError(f"{self._path} has no {what} topic among {', '.join(self.topics)}")
        problem = f"{given} is not a {what} topic" if given else f"name the {what} topic"
        raise LookupError(f"{self._path}: {problem}; it has {', '.join(fitting)}")

    def _messages(self, *topics: str) -> Iterator[tuple[str, Any]]:
        connections = [c for c in self._reader.connections if c.topic in topics]
        with self._reading(f"{', '.join(topics)} cannot be read"):
            for connection, _, data in self._reader.messages(connections) if connections else ():
                yield connection.topic, self._reader.deserialize(data, connection.msgtype)

    def _first(self, *topics: str) -> Any:
        return next((message for _, message in self._messages(*topics)), None)

    def _holds_depth(self, topic: str) -> bool:
        encoding = getattr(self._first(topic), "encoding", None)
        return encoding in _DEPTH_TYPES and (encoding != "mono16" or "depth" in topic.lower())

    def _depth_frames(self, topic: str, camera_info: str, rectified: bool) -> Iterator[DepthFrame]:
        # RealSense's own recordings state their unit; ROS's is the millimetre.
        units = [name for name in self.topics if name.endswith("/Depth Units/value")]
        unit = self._first(*_closest(topic, units))
        whole_scale = 1000.0 if unit is None else round(1 / float(unit.data), 2)
        info = self._first(camera_info)
        if info is None:
            raise LookupError(f"{self._path}: {camera_info} has no messages")
        for name, message in self._messages(topic, camera_info):
            if name == camera_info:
                info = message
                continue
            time = _seconds(message.header)
            with self._reading(f"{topic} at {time:.3f} s"):
                depth = _depth_of(message)
                camera = _camera_of(info, depth.shape, rectified)
            scale = whole_scale if depth.dtype == np.uint16 else 1.0
            yield DepthFrame(time, message.header.frame_id, depth, camera, scale)

    def _sweeps(self, topic: str) -> Iterator[Sweep]:
        for _, message in self._messages(topic):
            time = _seconds(message.header)
            with self._reading(f"{topic} at {time:.3f} s"):
                points = _points_of(message)
            yield Sweep(time, message.header.frame_id, points)

    @cached_property
    def _transforms(self) -> Transforms:
        transforms = Transforms()
        named = [self._pick(self._poses, self._of_type(_POSES), "pose")] if self._poses else []
        self._add_poses(transforms, named)
        placed = transforms.frames()
        for topic, message in self._messages(*self._of_type(_TF)):
            for link in message.transforms:
                if link.child_frame_id.lstrip("/") not in placed:
                    motion = motion_of(link.transform.translation, link.transform.rotation)
                    ends = link.header.frame_id, link.child_frame_id
                    transforms.add(*ends, _seconds(link.header), motion, topic.endswith("_static"))
        if not named:
            self._add_poses(transforms, self._of_type([_ODOMETRY]))
        return transforms

    def _add_poses(self, transforms: Transforms, topics: list[str]) -> None:
        """The first topic to place a frame that has no place yet is the only one."""
        for topic in topics:
            placed = transforms.frames()
            for _, message in self._messages(topic):
                frame = self._posed_frame or getattr(message, "child_frame_id", "")
                if not frame and self._poses:
                    raise LookupError(f"{topic} does not say whose poses it has: give posed_frame")
                if not frame or frame.lstrip("/") in placed:
                    break
                pose = getattr(message.pose, "pose", message.pose)
                motion = motion_of(pose.position, pose.orientation)
                transforms.add(
                    message.header.frame_id, frame, _seconds(message.header), motion, False
                )


def _closest(topic: str, others: list[str]) -> list[str]:
    """Those of `others` that share the most leading parts with `topic`."""
    shared = [len(os.path.commonprefix([topic.split("/"), name.split("/")])) for name in others]
    return [name for name, count in zip(others, shared, strict=True) if count == max(shared)]
