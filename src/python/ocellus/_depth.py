"""Cameras, and the points and normals of depth and disparity maps."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, cast

import numpy as np

from . import _core
from ._call import VECTOR3, AnyArray, Array, Call, Out, channel_type, image_of, lists_options
from ._options import DepthNormalOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Intrinsics(NamedTuple):
    """A camera, in pixels. Its frame has x right, y down and z forward."""

    fx: float
    fy: float
    cx: float
    cy: float
    #: In OpenCV's order: k1, k2, p1, p2, k3, ...; or k1 to k4 for a fisheye.
    distortion: Sequence[float] = ()
    fisheye: bool = False


class CalibratedIntrinsics(Intrinsics):
    """Intrinsics from a file, which remember the scale that it gives to the camera's maps."""

    depth_scale: float | None = None
    disparity_scale: float | None = None

    def _replace(self, /, **fields: Any) -> CalibratedIntrinsics:
        changed = super()._replace(**fields)
        vars(changed).update(vars(self))
        return changed


class StereoCamera(NamedTuple):
    """A rectified pair: z = fx * baseline / (disparity + disparity_offset).

    Given in place of Intrinsics, it says that the map holds disparity.
    """

    left: Intrinsics
    baseline: float
    disparity_offset: float = 0.0


Camera: TypeAlias = Intrinsics | StereoCamera
#: Stored value per metre, or per pixel of disparity. None is that of the camera's calibration file,
#: else 1000 for uint16 depth, 256 for uint16 disparity, else 1.
Scale: TypeAlias = float | Literal["cityscapes"] | None

_MOST_METRES = 300


def _calibrated_scale(array: AnyArray, camera: Camera) -> float | None:
    if isinstance(camera, StereoCamera):
        is_stored = array.dtype.kind != "f"
        return getattr(camera.left, "disparity_scale", None) if is_stored else None
    scale: float | None = getattr(camera, "depth_scale", None)
    if scale is None or array.dtype.kind != "f":
        return scale
    # Floats are metres, as our own results are, unless they are too large for that.
    if not isinstance(array, np.ndarray):
        return None
    measured = array[np.isfinite(array) & (array > 0)]
    return scale if 2 * np.count_nonzero(measured > _MOST_METRES) > measured.size else None


def send_depth(call: Call, depth: AnyArray, camera: Camera, scale: Scale) -> _core.DepthInput:
    """The map on the device, with its meaning."""
    array = image_of(depth, "depth")
    if scale is None:
        scale = _calibrated_scale(array, camera)
    encoding: dict[str, object] = {"scale": scale}
    if scale == "cityscapes":
        encoding.update(scale=256, stored_offset=1)
    if isinstance(camera, StereoCamera):
        encoding.update(baseline=camera.baseline, disparity_offset=camera.disparity_offset)
        camera = camera.left
    return _core.describe_depth(call.send(array, channel_type(array, "depth")), camera, encoding)


def depth_to_meters(depth: Array, camera: Camera, *, scale: Scale = None, out: Out = None) -> Array:
    """z in metres as float32 (H, W), and 0 without a measurement.

    `depth` is a depth map, or with a StereoCamera a disparity map. `scale` is its stored value per
    metre or per pixel: by default that of the camera's calibration file, else 1000 for uint16
    depth, 256 for uint16 disparity, else 1.
    """
    call = Call(depth)
    metres = _core.depth_to_meters(call.session, send_depth(call, depth, camera, scale))
    return cast(Array, call.result(metres, np.float32, out=out))


def depth_to_points(depth: Array, camera: Camera, *, scale: Scale = None, out: Out = None) -> Array:
    """The point that each pixel sees, as float32 (H, W, 3) in metres; NaN without a measurement.

    The arguments are those of `depth_to_meters`.
    """
    call = Call(depth)
    points = _core.depth_to_points(call.session, send_depth(call, depth, camera, scale))
    return cast(Array, call.result(points, VECTOR3, out=out))


@lists_options(DepthNormalOptions)
def depth_to_normals(
    depth: Array,
    camera: Camera,
    *,
    scale: Scale = None,
    out: Out = None,
    **options: Unpack[DepthNormalOptions],
) -> Array:
    """Unit normals that face the camera, as float32 (H, W, 3); NaN where there is none.

    Each is fitted to a window, but not across an edge of depth. The arguments are those of
    `depth_to_meters`.
    """
    call = Call(depth)
    normals = _core.depth_to_normals(call.session, send_depth(call, depth, camera, scale), options)
    return cast(Array, call.result(normals, VECTOR3, out=out))
