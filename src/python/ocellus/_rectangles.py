"""Rectangles seen in perspective. Positions are (x, y), with (0, 0) the centre of the top-left
pixel."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
from ._call import (
    AnyArray,
    Array,
    Call,
    as_array,
    channel_type,
    lists_options,
)
from ._depth import Intrinsics
from ._options import RectifyOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class QuadPose:
    """A rectangle in the camera frame, in units of its width, and the fit's error in pixels."""

    rotation: NDArray[np.float64]
    center: NDArray[np.float64]
    error: float


@dataclass(frozen=True)
class Quad:
    """The picture of a rectangle.

    Attributes:
        corners: float32 (4, 2), clockwise from the top left.
        score: From 0 to 1: how likely it is the main document.
        confidence: From 0 to 1: the share of the outline on edges, less the signs of chance.
        aspect_ratio: The true width over the height.
        pose: If the camera is known.
    """

    corners: NDArray[np.float32]
    score: float
    confidence: float
    aspect_ratio: float
    pose: QuadPose | None


class RectangleOptions(_options.RectangleOptions, total=False):
    camera: Intrinsics
    bgr: bool


@lists_options(_options.RectangleOptions)
def rectangles(image: AnyArray, **options: Unpack[RectangleOptions]) -> list[Quad]:
    """The rectangles seen in perspective, such as documents and cards; the best first.

    A `camera` gives the pose and the true aspect ratio. `bgr` says that the order is OpenCV's.
    """
    call = Call(image)
    found = _core.rectangles(call.session, call.picture(image), options)
    return [
        Quad(np.array(corners, np.float32), score, confidence, aspect_ratio, _pose_of(pose))
        for corners, score, confidence, aspect_ratio, pose in found
    ]


def _pose_of(fields: Any) -> QuadPose | None:
    if fields is None:
        return None
    rotation, center, error = fields
    return QuadPose(np.reshape(rotation, (3, 3)), np.array(center), error)


@lists_options(RectifyOptions)
def rectify(
    image: Array,
    quad: Quad | ArrayLike,
    *,
    camera: Intrinsics | None = None,
    **options: Unpack[RectifyOptions],
) -> Array:
    """A Quad, or four corners clockwise from the top left, as seen from the front.

    The result has the picture's channels, and by default the true aspect ratio.
    """
    corners = np.asarray(quad.corners if isinstance(quad, Quad) else quad, float)
    if corners.shape != (4, 2):
        raise ValueError(f"the corners have shape {corners.shape}, not (4, 2)")
    call = Call(image)
    picture = as_array(image)
    keywords = {"camera": camera, **options}
    front = _core.rectify(call.session, call.picture(picture), corners.tolist(), keywords)
    return cast(Array, call.result(front, (channel_type(picture, "image"), picture.shape[2:])))
