"""Clouds, calibrations, poses and maps in files. None of it needs a device.

Every failure is an `ocellus.FileError` that names the file and the cause.
"""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._call import VECTOR3
from ._depth import Intrinsics, StereoCamera
from ._freespace import MapExtent

__all__ = [
    "Calibration",
    "Cloud",
    "read_calibration",
    "read_cloud",
    "read_netpbm",
    "read_poses",
    "read_ros_map",
    "write_ply",
    "write_ros_map",
]

_Path: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Cloud:
    """The points of a file, with what it says about them.

    Attributes:
        points: float64 (N, 3) in the file's order, with those that are not finite.
        normals, colors, curvature: float32 (N, 3), uint8 RGB (N, 3) and float32 (N,), or None.
        width: The points in a row of an organised cloud, else 0.
        viewpoint: The sensor's position, if the file has it.
    """

    points: NDArray[np.float64]
    normals: NDArray[np.float32] | None
    colors: NDArray[np.uint8] | None
    curvature: NDArray[np.float32] | None
    width: int
    viewpoint: list[float] | None


def read_cloud(file: _Path) -> Cloud:
    """Reads .pcd, .ply, KITTI's .bin, .npy, or text (.xyz, .csv, .pts, .txt)."""
    points, normals, colors, curvature, width, viewpoint = _core.read_cloud(file)
    return Cloud(
        np.frombuffer(points, np.float64).reshape(-1, 3),
        np.frombuffer(normals, VECTOR3) if normals else None,
        np.frombuffer(colors, np.uint8).reshape(-1, 3) if colors else None,
        np.frombuffer(curvature, np.float32) if curvature else None,
        width,
        viewpoint,
    )


def write_ply(
    file: _Path,
    points: ArrayLike,
    *,
    normals: ArrayLike | None = None,
    colors: ArrayLike | None = None,
    curvature: ArrayLike | None = None,
) -> None:
    """Writes binary PLY, whole or not at all. The arrays are as in Cloud, or (..., 3)."""
    shape = np.shape(points)

    def packed(
        name: str, values: ArrayLike | None, dtype: DTypeLike, needed: tuple[int, ...]
    ) -> bytes:
        if values is None:
            return b""
        array = np.asarray(values)
        if array.shape != needed or (dtype == np.uint8 and array.dtype.kind == "f"):
            raise ValueError(
                f"{name} is {array.dtype} {array.shape}, not {np.dtype(dtype)} {needed}"
            )
        return array.astype(dtype).tobytes()

    _core.write_ply(
        file,
        packed("points", points, np.float64, (*shape[:-1], 3)),
        packed("normals", normals, np.float32, shape),
        packed("colors", colors, np.uint8, shape),
        packed("curvature", curvature, np.float32, shape[:-1]),
    )


def read_netpbm(file: _Path) -> NDArray[Any]:
    """Reads PFM, PGM or PPM with the stored values, the top row first."""
    values, dtype, shape = _core.read_netpbm(file)
    return np.frombuffer(values, dtype).reshape(shape)


class Calibration:
    """What calibration files say about the left, or only, camera.

    Attributes:
        depth_scale, disparity_scale: The `scale` of the camera's maps, or None.
    """

    def __init__(self, native: _core.Calibration) -> None:
        self._native = native
        self.depth_scale = native.depth_scale
        self.disparity_scale = native.disparity_scale

    def intrinsics(self, shape: tuple[int, ...]) -> Intrinsics:
        """The camera of a picture or depth map of this shape, with its distortion."""
        return Intrinsics(*self._native.intrinsics(*shape[:2]))

    def stereo(self, shape: tuple[int, ...]) -> StereoCamera:
        """The rectified pair of a disparity map of this shape."""
        left, baseline, offset = self._native.stereo(*shape[:2])
        return StereoCamera(Intrinsics(*left), baseline, offset)


def read_calibration(*files: _Path, baseline: float | None = None) -> Calibration:
    """Reads one file, or a left and a right one: flat YAML or JSON, ROS, OpenCV, KITTI, Middlebury.

    `baseline`, in metres, overrides the files. A length unit that must be guessed gives a warning.
    """
    native = _core.read_calibration(files, {"baseline": baseline})
    if native.unit_note:
        warnings.warn(native.unit_note, stacklevel=2)
    return Calibration(native)


def read_poses(
    file: _Path, world_up: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None
) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    """Reads a TUM or KITTI path: poses (N, 4, 4) in a world whose z is up, and times if it has any.

    `world_up` is the file's own up axis: by default z for TUM and -y for KITTI.
    """
    fields, times = _core.read_poses(file, {"world_up": world_up})
    poses = np.tile(np.eye(4), (len(fields), 1, 1))
    for pose, (rotation, translation) in zip(poses, fields, strict=True):
        pose[:3, :3], pose[:3, 3] = np.reshape(rotation, (3, 3)), translation
    return poses, np.array(times) if times else None


def read_ros_map(file: _Path) -> tuple[NDArray[np.uint8], MapExtent]:
    """Reads the YAML file of a ROS map: the states of its cells, and where it lies."""
    states, fields = _core.read_ros_map(file)
    extent = MapExtent(*fields)
    return np.frombuffer(states, np.uint8).reshape(extent.height, extent.width), extent


def write_ros_map(file: _Path, states: ArrayLike, extent: MapExtent) -> None:
    """Writes the YAML file of a ROS map, and beside it a PGM of the same name."""
    if np.shape(states) != (extent.height, extent.width):
        raise ValueError(f"states of shape {np.shape(states)} do not fit {extent}")
    _core.write_ros_map(file, np.ascontiguousarray(states, np.uint8), extent)
