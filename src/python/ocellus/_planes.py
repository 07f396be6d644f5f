"""Planes and clean depth, from a depth map and the picture that goes with it, if any."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, cast

import numpy as np

from . import _core, _options
from ._call import VECTOR3, AnyArray, Array, Call, Out, lists_options, outs_for
from ._depth import Camera, Intrinsics, Scale, StereoCamera, send_depth
from ._options import DepthFilterOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

_PLANE = np.dtype([("normal", VECTOR3), ("distance", "f4"), ("pixels", "i4")])


class PlaneOptions(_options.PlaneOptions, total=False):
    bgr: bool


@dataclass(frozen=True)
class Planes(Generic[Array]):
    """The planes of a frame.

    Attributes:
        labels: int32 (H, W), an index into `planes` or -1.
        planes: Records, the largest first: normal, distance and pixels; normal . p + distance = 0.
        depth: float32 (H, W) in metres, snapped to the planes.
        normals: float32 (H, W, 3).
        depth_noise: The standard deviation of depth at 1 m, as given or measured.
    """

    labels: Array
    planes: Array
    depth: Array
    normals: Array
    depth_noise: float


@lists_options(_options.PlaneOptions)
def planes(
    image: Array | None = None,
    depth: AnyArray | Camera | None = None,
    camera: Camera | None = None,
    *,
    scale: Scale = None,
    out: Planes[Any] | tuple[Out, ...] | Out = None,
    **options: Unpack[PlaneOptions],
) -> Planes[Array]:
    """Finds the planes of an RGB-D frame, and snaps depth to them.

    `image`, `depth`, `camera`, `scale` and `bgr` are as for `superpixels`. Without a picture, call
    `planes(depth, camera)`. `out` takes the labels, the depth and the normals.
    """
    if isinstance(depth, Intrinsics | StereoCamera):
        camera, depth = depth, None
    picture, values = (None, image) if depth is None else (image, depth)
    if values is None or camera is None:
        raise TypeError("planes() needs a depth map and a camera")
    call = Call(picture, values)
    sent = None if picture is None else call.picture(picture)
    arrays, depth_noise = _core.planes(
        call.session, sent, send_depth(call, values, camera, scale), options
    )
    labels, found, clean, normals = arrays
    labels_out, depth_out, normals_out = outs_for(out, "labels", "depth", "normals")
    return Planes(
        call.result(labels, np.int32, out=labels_out),
        call.result(found, _PLANE),
        call.result(clean, np.float32, out=depth_out),
        call.result(normals, VECTOR3, out=normals_out),
        depth_noise,
    )


@lists_options(DepthFilterOptions)
def filter_depth(
    image: Array,
    depth: AnyArray,
    camera: Camera,
    *,
    scale: Scale = None,
    out: Out = None,
    **options: Unpack[DepthFilterOptions],
) -> Array:
    """Smooths depth, but not across edges of depth or of `image`. Returns float32 metres.

    `image`, `depth`, `camera` and `scale` are as for `superpixels`.
    """
    call = Call(image, depth)
    smooth = _core.filter_depth(
        call.session, call.picture(image), send_depth(call, depth, camera, scale), options
    )
    return cast(Array, call.result(smooth, np.float32, out=out))
