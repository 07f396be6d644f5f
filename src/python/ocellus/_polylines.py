"""Edges, polylines and segments. Positions are (x, y), with (0, 0) the centre of the top-left
pixel."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Literal, cast

import numpy as np
from numpy.typing import NDArray

from . import _core, _options
from ._call import AnyArray, Array, Call, Out, lists_options
from ._rectangles import Quad, QuadPose  # noqa: F401  Released pickles look for them here.

if TYPE_CHECKING:
    from typing_extensions import Unpack

_PATH = np.dtype([("first", "i4"), ("count", "i4"), ("closed", "i4")])


class EdgeOptions(_options.EdgeOptions, _options.DrawingOptions, total=False):
    bgr: bool
    drawing: bool


class PolylineOptions(EdgeOptions, _options.PolylineOptions, total=False):
    pass


class SegmentOptions(PolylineOptions, _options.SegmentOptions, total=False):
    pass


def binarize_drawing(
    image: Array, *, threshold: float | Literal["auto", "adaptive"] = "auto", out: Out = None
) -> Array:
    """The lines of a scanned or rendered drawing, for `drawing=True`: uint8 (H, W), 255 on them.

    A number from 0 to 255 splits the pixels at that grey, and the fewer are the lines. "adaptive"
    compares each pixel with the ground around it. "auto" does so if the ground is uneven, and else
    splits halfway between the darkest and the lightest.
    """
    call = Call(image)
    lines = _core.binarize_drawing(call.session, call.picture(image), {"threshold": threshold})
    return cast(Array, call.result(lines, np.uint8, out=out))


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


@lists_options(_options.DrawingOptions, "Options for a drawing")
@lists_options(_options.EdgeOptions, "Options for a picture")
def edges(image: Array, **options: Unpack[EdgeOptions]) -> Edges[Array]:
    """Finds sub-pixel edges, and links them into chains.

    Args:
        image: Grey, RGB or RGBA (with `bgr`, OpenCV's order); uint8, uint16, or float in 0..1.
        drawing: The image is an edge map or a line drawing, whose lines are not zero.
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


@lists_options(_options.PolylineOptions)
def polylines(image: Array, **options: Unpack[PolylineOptions]) -> Polylines[Array]:
    """One polyline for each chain of `edges`, whose options it takes too."""
    call = Call(image)
    vertices, paths = _core.polylines(call.session, _send(call, image, options), options)
    return Polylines(call.result(vertices, (np.float32, 2)), call.result(paths, _PATH))


@lists_options(_options.SegmentOptions)
def segments(image: Array, **options: Unpack[SegmentOptions]) -> Array:
    """Straight edges, as float32 (N, 5): x1, y1, x2, y2 and strength.

    Pieces of one line are joined across gaps. It takes the options of `polylines` too.
    """
    call = Call(image)
    found = _core.segments(call.session, _send(call, image, options), options)
    return cast(Array, call.result(found, (np.float32, 5)))
