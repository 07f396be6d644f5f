"""Rectangles seen in perspective. Positions are (x, y), with (0, 0) the centre of the top-left
pixel."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
from ._call import AnyArray, Array, Call, Out, as_array, channel_type, lists_options, picture_of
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
        confidence: From 0 to 1: the share of the outline on edges, less the signs of chance and
            of being only a part. Above 0.9, it is very likely whole.
        aspect_ratio: The true width over the height.
        pose: If the camera is known.
        outline: float32 (N, 2): the closed polyline along its edge, clockwise from the first
            corner. The corners are among its vertices, and a flat rectangle has no others.
        is_open: Whether the top, right, bottom and left side is the picture's border.
    """

    corners: NDArray[np.float32]
    score: float
    confidence: float
    aspect_ratio: float
    pose: QuadPose | None
    outline: NDArray[np.float32] | None = None
    is_open: tuple[bool, ...] = (False, False, False, False)

    @property
    def open_sides(self) -> int:
        """How many sides are the picture's border, which cuts the page off."""
        return sum(self.is_open)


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
        Quad(
            np.array(corners, np.float32),
            score,
            confidence,
            aspect_ratio,
            _pose_of(pose),
            np.array(outline, np.float32),
            tuple(is_open),
        )
        for corners, score, confidence, aspect_ratio, pose, outline, is_open in found
    ]


def _pose_of(fields: Any) -> QuadPose | None:
    if fields is None:
        return None
    rotation, center, error = fields
    return QuadPose(np.reshape(rotation, (3, 3)), np.array(center), error)


def _shape_of(quad: object) -> tuple[Any, ...] | None:
    """What the corners alone do not tell, unless they have been moved off the outline."""
    if not isinstance(quad, Quad) or quad.outline is None:
        return None
    outline = np.asarray(quad.outline).tolist()
    if len(outline) == 4 and not quad.open_sides:
        return None
    if any(corner not in outline for corner in np.asarray(quad.corners).tolist()):
        return None
    return outline, quad.is_open, quad.aspect_ratio


@lists_options(RectifyOptions)
def rectify(
    image: Array,
    quad: Quad | ArrayLike,
    *,
    camera: Intrinsics | None = None,
    out: Out = None,
    **options: Unpack[RectifyOptions],
) -> Array:
    """A Quad, or four corners clockwise from the top left, as seen from the front.

    The result has the picture's channels, and by default the true aspect ratio. The sides of a Quad
    whose outline is bent become straight.
    """
    corners = np.asarray(quad.corners if isinstance(quad, Quad) else as_array(quad), float)
    if corners.shape != (4, 2):
        raise ValueError(f"the corners have shape {corners.shape}, not (4, 2)")
    call = Call(image)
    given = as_array(image)
    picture = picture_of(given, "image")
    keywords = {"camera": camera, **options}
    front = _core.rectify(
        call.session, call.picture(picture), corners.tolist(), _shape_of(quad), keywords
    )
    pixel = channel_type(picture, "image"), picture.shape[2:]
    return cast(Array, call.picture_like(given, front, pixel, out))
