"""Superpixels, planes and clean depth."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypedDict, cast

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._call import VECTOR3, AnyArray, Array, Call, as_array
from ._depth import Camera, Scale, send_depth

if TYPE_CHECKING:
    from typing_extensions import Unpack

_REGION = np.dtype([("pixels", "i4"), ("center", "f4", 2), ("color", "f4", 3), ("box", "i4", 4)])
_SURFACE = np.dtype(
    [("points", "i4"), ("center", VECTOR3), ("normal", VECTOR3), ("coherence", "f4")]
)
_PLANE = np.dtype([("normal", VECTOR3), ("distance", "f4"), ("pixels", "i4")])


class SuperpixelOptions(TypedDict, total=False):
    size: int
    count: int
    compactness: float
    iterations: int
    refine: bool
    graph: bool
    bgr: bool
    depth_weight: float
    normal_weight: float
    skip_missing_depth: bool
    metric: Literal["lab", "nasp"]
    update: Literal["mean", "bilateral"]
    sigmas: tuple[float, float, float, float]


@dataclass(frozen=True)
class SuperpixelGraph(Generic[Array]):
    """Label i touches `neighbors[offsets[i]:offsets[i + 1]]`, along `border_lengths` sides."""

    offsets: Array
    neighbors: Array
    border_lengths: Array


@dataclass(frozen=True)
class Superpixels(Generic[Array]):
    """The superpixels of a picture.

    Attributes:
        labels: int32 (H, W), 0 to count - 1, or -1 for none. Each label is one connected region.
        regions: A record for each label: pixels, center (x, y), color (RGB, 0 to 255) and
            box (x, y, width, height).
        surfaces: With depth, a record for each label: points, center, normal and coherence.
        graph: If it was asked for.
    """

    labels: Array
    regions: Array
    surfaces: Array
    graph: SuperpixelGraph[Array] | None

    @property
    def count(self) -> int:
        """The number of labels."""
        return len(self.regions)


def superpixels(
    image: Array,
    *,
    mask: AnyArray | None = None,
    depth: AnyArray | None = None,
    camera: Camera | None = None,
    scale: Scale = None,
    points: AnyArray | None = None,
    normals: AnyArray | None = None,
    **options: Unpack[SuperpixelOptions],
) -> Superpixels[Array]:
    """Divides a picture into small connected regions that follow its edges.

    Args:
        image: Grey, RGB or RGBA (with `bgr`, OpenCV's order); uint8, uint16, or float in 0..1.
        mask: Pixels where it is 0 get the label -1.
        depth, camera, scale: As for `depth_to_meters`. Borders then follow steps and creases too.
        points, normals: (H, W, 3) each, in place of `depth`.
        size, count: The side of a superpixel in pixels, or about how many there are to be.
        compactness: Higher is squarer; lower follows edges more closely.
        iterations: How often the centres move.
        refine: Afterwards move border pixels closer to edges.
        graph: Also find which superpixels touch.

    The other options tune the distance with depth; see docs/superpixels.md.
    """
    if (points is None) != (normals is None) or (points is not None and depth is not None):
        raise ValueError("give either depth, or both points and normals")
    call = Call(image, mask, depth, points, normals)
    keywords: dict[str, object] = dict(options)
    if mask is not None:
        keywords["mask"] = call.mask(mask, "mask")
    if depth is not None:
        if camera is None:
            raise ValueError("depth needs a camera")
        keywords["depth"] = send_depth(call, depth, camera, scale)
    if points is not None:
        keywords["points"] = call.vectors(points, "points")
        keywords["normals"] = call.vectors(normals, "normals")
    labels, regions, surfaces, *graph = _core.superpixels(
        call.session, call.picture(image), keywords
    )
    return Superpixels(
        call.result(labels, np.int32),
        call.result(regions, _REGION),
        call.result(surfaces, _SURFACE),
        SuperpixelGraph(*(call.result(part, np.int32) for part in graph)) if graph else None,
    )


def slic(
    image: AnyArray,
    n_segments: int = 100,
    compactness: float = 10.0,
    max_num_iter: int = 10,
    *,
    enforce_connectivity: bool = True,
    start_label: int = 1,
    mask: AnyArray | None = None,
    channel_axis: int | None = -1,
) -> NDArray[np.intp]:
    """Superpixel labels, as from `skimage.segmentation.slic`.

    Labels start at `start_label`, and pixels outside `mask` get `start_label - 1`. The picture is
    2D, always goes through Lab, and its labels are always connected.
    """
    if start_label not in (0, 1):
        raise ValueError("start_label must be 0 or 1")
    if n_segments < 1:
        raise ValueError("n_segments must be at least 1")
    picture: Any = as_array(image)
    if picture.ndim == 3 and channel_axis is None:
        raise ValueError("volumes are not supported; a picture's third axis is its channels")
    if picture.ndim == 3 and channel_axis in (0, 1, -2, -3):
        picture = np.moveaxis(np.asarray(picture), channel_axis, -1)
    found = superpixels(
        picture, mask=mask, count=n_segments, compactness=compactness, iterations=max_num_iter
    )
    return np.asarray(found.labels, np.intp) + start_label


class PlaneOptions(TypedDict, total=False):
    depth_noise: float
    merge_tolerance: float
    snap_tolerance: float
    max_bend: float
    min_share: float
    smooth: bool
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


def planes(
    image: Array,
    depth: AnyArray,
    camera: Camera,
    *,
    scale: Scale = None,
    **options: Unpack[PlaneOptions],
) -> Planes[Array]:
    """Finds the planes of an RGB-D frame, and snaps depth to them.

    Args:
        image, depth, camera, scale, bgr: As for `superpixels`.
        depth_noise: The standard deviation of depth at 1 m; by default it is measured.
        merge_tolerance, snap_tolerance: In standard deviations.
        max_bend: A region that turns by more degrees is curved.
        min_share: The least share of the picture that a plane covers.
        smooth: Pixels on no plane go through `filter_depth`.
    """
    call = Call(image, depth)
    arrays, depth_noise = _core.planes(
        call.session, call.picture(image), send_depth(call, depth, camera, scale), options
    )
    labels, found, clean, normals = arrays
    return Planes(
        call.result(labels, np.int32),
        call.result(found, _PLANE),
        call.result(clean, np.float32),
        call.result(normals, VECTOR3),
        depth_noise,
    )


class FilterOptions(TypedDict, total=False):
    radius: int
    space_sigma: float
    color_sigma: float
    depth_noise: float
    fill_holes: bool


def filter_depth(
    image: Array,
    depth: AnyArray,
    camera: Camera,
    *,
    scale: Scale = None,
    **options: Unpack[FilterOptions],
) -> Array:
    """Smooths depth, but not across edges of depth or of `image`. Returns float32 metres.

    Args:
        image, depth, camera, scale: As for `superpixels`.
        radius, space_sigma: The window, in pixels.
        color_sigma: In 8-bit levels.
        depth_noise: The standard deviation of depth at 1 m.
        fill_holes: A pixel without depth continues the surface most like it in colour.
    """
    call = Call(image, depth)
    smooth = _core.filter_depth(
        call.session, call.picture(image), send_depth(call, depth, camera, scale), options
    )
    return cast(Array, call.result(smooth, np.float32))
