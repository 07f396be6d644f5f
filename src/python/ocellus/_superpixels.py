"""Superpixels."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, overload

import numpy as np
from numpy.typing import NDArray

from . import _core, _options
from ._call import (
    VECTOR3,
    AnyArray,
    Array,
    Call,
    Out,
    as_array,
    lists_options,
    members,
    outs_for,
    stacked_shape,
)
from ._depth import Camera, Scale, send_depth
from ._device import DeviceArray, to_device
from ._planes import Planes as Planes  # Released pickles look for it here.
from ._volumes import Supervoxels, supervoxels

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


@dataclass(frozen=True)
class SuperpixelBatch(Generic[Array]):
    """The superpixels of many pictures. An index, or iterating, gives one picture's `Superpixels`.

    Attributes:
        labels: int32 (B, H, W). Each picture's start at 0.
        regions: Records (B, the greatest count). Those beyond a picture's count are zeros.
        counts: int32 (B,), on the host: the number of each picture's labels.
        graphs: One for each picture, if they were asked for.
    """

    labels: Array
    regions: Array
    counts: NDArray[np.int32]
    graphs: list[SuperpixelGraph[Array]] | None

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, index: int) -> Superpixels[Array]:
        index = range(len(self))[index]
        labels = _start_of(self.labels, index, self.labels.shape[1])
        regions = _start_of(self.regions, index, int(self.counts[index]))
        surfaces: Any = np.empty(0, _SURFACE)
        if isinstance(regions, DeviceArray):
            surfaces = to_device(surfaces, regions.context)
        return Superpixels(labels, regions, surfaces, self.graphs[index] if self.graphs else None)

    def __iter__(self) -> Iterator[Superpixels[Array]]:
        return map(self.__getitem__, range(len(self)))


def _start_of(stack: AnyArray, index: int, length: int) -> Any:
    return stack._part(index, length) if isinstance(stack, DeviceArray) else stack[index, :length]


def _graph_of(call: Call, parts: Sequence[_core.Memory]) -> SuperpixelGraph[Any]:
    return SuperpixelGraph(*(call.result(part, np.int32) for part in parts))


def _find_in_batch(
    images: Any, mask: Any, out: Out, options: dict[str, Any]
) -> SuperpixelBatch[Any]:
    call = Call(*members(images), *members(mask))
    pictures = call.stacks(images, "image", call.picture)
    masks = []
    if mask is not None:
        mask = mask if isinstance(mask, list | tuple) else as_array(mask)
        if getattr(mask, "ndim", None) == 2:
            options["mask"] = call.mask(mask, "mask")
        else:
            masks = call.stacks(mask, "mask", call.mask)
    (labels, regions, *parts), counts = _core.batch_superpixels(
        call.session, pictures, masks, options
    )
    graphs = [_graph_of(call, parts[first : first + 3]) for first in range(0, len(parts), 3)]
    return SuperpixelBatch(
        call.result(labels, np.int32, stacked_shape(pictures), out),
        call.result(regions, _REGION),
        np.array(counts, np.int32),
        graphs if options.get("graph") else None,
    )


@overload
def superpixels(
    image: Array | Sequence[Array],
    *,
    batch: Literal[True],
    mask: AnyArray | Sequence[AnyArray] | None = None,
    out: SuperpixelBatch[Any] | Out = None,
    **options: Unpack[SuperpixelOptions],
) -> SuperpixelBatch[Array]: ...
@overload
def superpixels(
    image: Array,
    *,
    volume: Literal[True],
    channels: Literal["all"] | None = None,
    mask: AnyArray | None = None,
    out: Supervoxels[Any] | Out = None,
    **options: Unpack[_options.SupervoxelOptions],
) -> Supervoxels[Array]: ...
@overload
def superpixels(
    image: Array,
    *,
    channels: Literal["all"],
    mask: AnyArray | None = None,
    out: Supervoxels[Any] | Out = None,
    **options: Unpack[_options.SupervoxelOptions],
) -> Supervoxels[Array]: ...
@overload
def superpixels(
    image: Array,
    *,
    mask: AnyArray | None = None,
    depth: AnyArray | None = None,
    camera: Camera | None = None,
    scale: Scale = None,
    points: AnyArray | None = None,
    normals: AnyArray | None = None,
    out: Superpixels[Any] | Out = None,
    **options: Unpack[SuperpixelOptions],
) -> Superpixels[Array]: ...
@lists_options(_options.SuperpixelOptions)
def superpixels(
    image: Any,
    *,
    batch: bool = False,
    volume: bool = False,
    channels: Literal["color", "all"] | None = None,
    mask: Any = None,
    depth: AnyArray | None = None,
    camera: Camera | None = None,
    scale: Scale = None,
    points: AnyArray | None = None,
    normals: AnyArray | None = None,
    out: Any = None,
    **options: Any,
) -> Superpixels[Any] | Supervoxels[Any] | SuperpixelBatch[Any]:
    """Divides a picture into small connected regions that follow its edges.

    Args:
        image: Grey, RGB or RGBA (with `bgr`, OpenCV's order); uint8, uint16, or float in 0..1.
        mask: Pixels where it is 0 get the label -1.
        depth, camera, scale: As for `depth_to_meters`. Borders then follow steps and creases too.
        points, normals: (H, W, 3) each, in place of `depth`.
        graph: Also find which superpixels touch.
        out: Takes the labels.
        batch: `image` is a stack or a list of pictures of one shape, without depth. `mask` is one
            for all, or one for each. Every picture's result equals that of a call of its own.
        volume, channels: With `volume` the image is (D, H, W), and with `channels="all"` a further
            last axis holds bands of data. Options and result are then those of `supervoxels`.
    """
    if channels not in (None, "color", "all"):
        raise ValueError(f"channels cannot be {channels!r}; it is one of color, all")
    (out,) = outs_for(out, "labels")
    if batch:
        if (
            volume
            or channels == "all"
            or any(part is not None for part in (depth, points, normals))
        ):
            raise ValueError("a batch takes pictures alone: no depth, volume or bands of data")
        return _find_in_batch(image, mask, out, options)
    if volume or channels == "all":
        if depth is not None or points is not None:
            raise ValueError("depth goes with neither a volume nor bands of data")
        values: Any = as_array(image)
        has_bands = channels == "all" and values.ndim > 2 + volume
        return supervoxels(
            values, mask=mask, channel_axis=-1 if has_bands else None, out=out, **options
        )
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
        call.result(labels, np.int32, out=out),
        call.result(regions, _REGION),
        call.result(surfaces, _SURFACE),
        _graph_of(call, graph) if graph else None,
    )


def slic(
    image: AnyArray,
    n_segments: int = 100,
    compactness: float | None = None,
    max_num_iter: int = 10,
    *,
    enforce_connectivity: bool = True,
    start_label: int = 1,
    mask: AnyArray | None = None,
    channel_axis: int | None = -1,
    spacing: Sequence[float] | None = None,
    convert2lab: bool | None = None,
) -> NDArray[np.intp]:
    """Superpixel labels, as from `skimage.segmentation.slic`.

    Labels start at `start_label`, and pixels outside `mask` get `start_label - 1`. They are always
    connected. A grey, RGB or RGBA picture goes through Lab unless `convert2lab` is false or there
    is a `spacing`. Those, volumes and other numbers of channels are data, as for `supervoxels`.

    `compactness` has scikit-image's scale. By default it is 10 for a picture, and for data what
    `supervoxels` takes: 5 with three channels, and otherwise 0.05.
    """
    if start_label not in (0, 1):
        raise ValueError("start_label must be 0 or 1")
    if n_segments < 1:
        raise ValueError("n_segments must be at least 1")
    picture: Any = as_array(image)
    has_channels = picture.ndim > 2 and channel_axis is not None
    if has_channels and channel_axis not in (-1, picture.ndim - 1):
        picture = np.moveaxis(np.asarray(picture), channel_axis or 0, -1)
    if not isinstance(picture, DeviceArray):
        narrow = np.asarray(picture, np.float32 if picture.dtype.kind == "f" else None)
        picture = to_device(narrow, Call(mask).context)
    options: dict[str, Any] = dict(
        mask=mask, count=n_segments, compactness=compactness, iterations=max_num_iter
    )
    is_picture = picture.ndim == 2 or (has_channels and picture.shape[2:] in ((1,), (3,), (4,)))
    if is_picture and spacing is None and convert2lab in (None, True):
        labels = superpixels(picture, **options).labels
    elif convert2lab:
        raise ValueError("convert2lab needs a grey or colour picture, and no spacing")
    else:
        has_lab_scale = is_picture or (has_channels and picture.shape[-1] == 3)
        if compactness is not None and not (has_lab_scale and convert2lab is None):
            options["compactness"] = min(max(100 * compactness, 0.01), 1e4)
        options.update(spacing=spacing, channel_axis=-1 if has_channels else None)
        labels = supervoxels(picture, **options).labels
    wide = _core.widen_integers(labels.context._session, labels._memory, start_label)
    return DeviceArray(labels.context, wide, labels.shape, np.dtype(np.int64))._move_to_host()
