"""Superpixels."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic

import numpy as np
from numpy.typing import NDArray

from . import _core, _options
from ._call import VECTOR3, AnyArray, Array, Call, as_array, lists_options
from ._depth import Camera, Scale, send_depth
from ._planes import Planes as Planes  # Released pickles look for it here.

if TYPE_CHECKING:
    from typing_extensions import Unpack

_REGION = np.dtype([("pixels", "i4"), ("center", "f4", 2), ("color", "f4", 3), ("box", "i4", 4)])
_SURFACE = np.dtype(
    [("points", "i4"), ("center", VECTOR3), ("normal", VECTOR3), ("coherence", "f4")]
)


class SuperpixelOptions(_options.SuperpixelOptions, total=False):
    graph: bool
    bgr: bool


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


@lists_options(_options.SuperpixelOptions)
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
        graph: Also find which superpixels touch.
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
