"""Clouds, calibrations, poses and maps in files. None of it needs a device.

Every failure is an `ocellus.FileError` that names the file and the cause.
"""

from __future__ import annotations

import os
import warnings
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._cloud_files import Cloud, read_cloud, write_cloud, write_ply
from ._depth import CalibratedIntrinsics, Intrinsics, StereoCamera
from ._device import on_host
from ._freespace import MapExtent

__all__ = [
    "Calibration",
    "Cloud",
    "read_calibration",
    "read_cloud",
    "read_netpbm",
    "read_poses",
    "read_ros_map",
    "write_cloud",
    "write_ply",
    "write_ros_map",
]

_Path: TypeAlias = str | os.PathLike[str]


def read_netpbm(file: _Path) -> NDArray[Any]:
    """Reads PFM, PGM, PPM or PAM with the stored values, the top row first."""
    values, dtype, shape = _core.read_netpbm(file)
    return np.frombuffer(values, dtype).reshape(shape)


class Calibration:
    """What calibration files say about the left, or only, camera.

    Attributes:
        depth_scale, disparity_scale: The `scale` of the camera's maps, or None. The cameras that
            it returns carry them to every call.
    """

    def __init__(self, native: _core.Calibration) -> None:
        self._native = native
        self.depth_scale = native.depth_scale
        self.disparity_scale = native.disparity_scale

    def __repr__(self) -> str:
        return f"<Calibration: {self._native.description}, depth_scale={self.depth_scale}>"

    def _with_scales(self, fields: Any) -> Intrinsics:
        if self.depth_scale is None and self.disparity_scale is None:
            return Intrinsics(*fields)
        camera = CalibratedIntrinsics(*fields)
        camera.depth_scale, camera.disparity_scale = self.depth_scale, self.disparity_scale
        return camera

    def intrinsics(self, shape: tuple[int, ...]) -> Intrinsics:
        """The camera of a picture or depth map of this shape, with its distortion."""
        return self._with_scales(self._native.intrinsics(*shape[:2]))

    def stereo(self, shape: tuple[int, ...]) -> StereoCamera:
        """The rectified pair of a disparity map of this shape."""
        left, baseline, offset = self._native.stereo(*shape[:2])
        return StereoCamera(self._with_scales(left), baseline, offset)


def read_calibration(
    *files: _Path,
    baseline: float | None = None,
    depth_scale: float | None = None,
    lens: Literal["radtan", "fisheye"] | None = None,
    camera_name: str | None = None,
    rectified: bool = False,
) -> Calibration:
    """Reads one file, or a left and a right one: fx fy cx cy in YAML or JSON, a bare matrix, ROS,
    OpenCV, Kalibr, EuRoC, COLMAP, ORB-SLAM, RealSense, KITTI or Middlebury.

    A length unit that must be guessed gives a warning. Errors name the command's flags, which are
    these keywords; `depth_scale` is --scale.

    Args:
        baseline, depth_scale, lens: Override the files: metres, the stored value per metre, and
            the model of the distortion coefficients.
        camera_name: Which camera of a file with several, such as "cam1" or "depth".
        rectified: The pictures are rectified already, so P counts, or K without its distortion.
    """
    overrides = {"baseline": baseline, "depth_scale": depth_scale, "lens": lens}
    native = _core.read_calibration(
        files, {**overrides, "camera_name": camera_name, "rectified": rectified}
    )
    if native.unit_note:
        warnings.warn(native.unit_note, stacklevel=2)
    return Calibration(native)


def read_poses(
    file: _Path,
    world_up: Literal["x", "y", "z", "-x", "-y", "-z"] | None = None,
    *,
    columns: str | None = None,
    scale: float | None = None,
    inverse: bool = False,
    axes: Literal["opencv", "opengl", "ros"] | None = None,
    mount: _Path | None = None,
) -> tuple[NDArray[np.float64], NDArray[np.float64] | None]:
    """Reads a path: poses (N, 4, 4) in a world whose z is up, and seconds if it has times.

    `file` is a table of TUM, EuRoC or KITTI, COLMAP's images.txt, or a folder with a matrix for
    each frame. The last two come in the order of their frames' names.

    Args:
        world_up: The file's own up axis: by default z for TUM and EuRoC, -y for KITTI, and else
            the one to which the cameras' tops point.
        columns: In place of a header: "tum", "euroc", "kitti", or as "t[ns],x,y,z,qw,qx,qy,qz".
        scale: Metres in the file's unit of length.
        inverse: The poses lead from the world to the camera.
        axes: The camera's in the poses: z forward, z backward, or x forward.
        mount: The poses are a body's, and this calibration's T_BS or T_cam_imu places the camera.
    """
    layout = {"world_up": world_up, "columns": columns, "scale": scale}
    fields, times = _core.read_poses(
        file, {**layout, "inverse": inverse, "axes": axes, "mount": mount}
    )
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
    _core.write_ros_map(file, np.ascontiguousarray(on_host(states), np.uint8), extent)
