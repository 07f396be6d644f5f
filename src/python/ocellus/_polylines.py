"""Edges, polylines, segments and rectangles. Positions are (x, y), with (0, 0) the centre of the
top-left pixel."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._call import AnyArray, Array, Call, as_array, channel_type
from ._depth import Intrinsics

if TYPE_CHECKING:
    from typing_extensions import Unpack

_PATH = np.dtype([("first", "i4"), ("count", "i4"), ("closed", "i4")])


class EdgeOptions(TypedDict, total=False):
    min_contrast: float
    min_length: int
    bgr: bool
    drawing: bool
    keep_gaps: bool


class PolylineOptions(EdgeOptions, total=False):
    tolerance: float


class SegmentOptions(PolylineOptions, total=False):
    min_segment: float
    max_gap: float
    max_gap_share: float


def _send(call: Call, image: AnyArray, options: Mapping[str, object]) -> _core.Memory:
    return call.mask(image, "a drawing") if options.get("drawing") else call.picture(image)


@dataclass(frozen=True)
class Edges(Generic[Array]):
    """Ordered chains of edge points.

    Attributes:
        points: float32 (N, 4), chain after chain: x, y and the gradient.
        chains: A record for each chain: first, count and closed.
        map: uint8 (H, W), 255 on the chains.
    """

    points: Array
    chains: Array
    map: Array


def edges(image: Array, **options: Unpack[EdgeOptions]) -> Edges[Array]:
    """Finds sub-pixel edges, and links them into chains.

    Args:
        image: Grey, RGB or RGBA (with `bgr`, OpenCV's order); uint8, uint16, or float in 0..1.
        min_contrast: From 0 to 1; by default it is chosen from the picture's noise.
        min_length: Chains of fewer pixels are dropped.
        drawing: The image is an edge map or a line drawing, whose lines are not zero.
        keep_gaps: Do not join a drawing's line ends across one empty pixel.
    """
    call = Call(image)
    points, chains, drawn = _core.edges(call.session, _send(call, image, options), options)
    return Edges(
        call.result(points, (np.float32, 4)),
        call.result(chains, _PATH),
        call.result(drawn, np.uint8),
    )


@dataclass(frozen=True)
class Polylines(Generic[Array]):
    """Iterating gives each polyline's vertices (n, 2) and whether it is closed.

    Attributes:
        vertices: float32 (N, 2), polyline after polyline.
        paths: A record for each polyline: first, count and closed.
    """

    vertices: Array
    paths: Array

    def __len__(self) -> int:
        return len(self.paths)

    def __iter__(self) -> Iterator[tuple[NDArray[np.float32], bool]]:
        vertices = np.asarray(self.vertices)
        for first, count, closed in np.asarray(self.paths).tolist():
            yield vertices[first : first + count], bool(closed)


def polylines(image: Array, **options: Unpack[PolylineOptions]) -> Polylines[Array]:
    """One polyline for each chain of `edges`, within `tolerance` pixels of all its points."""
    call = Call(image)
    vertices, paths = _core.polylines(call.session, _send(call, image, options), options)
    return Polylines(call.result(vertices, (np.float32, 2)), call.result(paths, _PATH))


def segments(image: Array, **options: Unpack[SegmentOptions]) -> Array:
    """Straight edges, as float32 (N, 5): x1, y1, x2, y2 and strength.

    They are at least `min_segment` pixels long, and are joined across gaps of up to `max_gap`
    pixels and `max_gap_share` of their length. The other options are those of `polylines`.
    """
    call = Call(image)
    found = _core.segments(call.session, _send(call, image, options), options)
    return cast(Array, call.result(found, (np.float32, 5)))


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


class RectangleOptions(TypedDict, total=False):
    camera: Intrinsics
    min_side: float
    min_confidence: float
    max_count: int
    bgr: bool


def rectangles(image: AnyArray, **options: Unpack[RectangleOptions]) -> list[Quad]:
    """The rectangles seen in perspective, such as documents and cards; the best first.

    `min_side` is a share of the picture's longer side, `min_confidence` the least Quad.confidence.
    A `camera` gives the pose and the true aspect ratio. `max_count` keeps only the best.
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


def rectify(
    image: Array,
    quad: Quad | ArrayLike,
    *,
    shape: tuple[int, int] | None = None,
    camera: Intrinsics | None = None,
) -> Array:
    """A Quad, or four corners clockwise from the top left, as seen from the front.

    The result has the picture's channels and `shape`, by default at the true aspect ratio.
    """
    corners = np.asarray(quad.corners if isinstance(quad, Quad) else quad, float)
    if corners.shape != (4, 2):
        raise ValueError(f"the corners have shape {corners.shape}, not (4, 2)")
    call = Call(image)
    picture = as_array(image)
    options = {"shape": shape, "camera": camera}
    front = _core.rectify(call.session, call.picture(picture), corners.tolist(), options)
    return cast(Array, call.result(front, (channel_type(picture, "image"), picture.shape[2:])))
