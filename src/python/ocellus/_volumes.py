"""Distances and supervoxels in volumes, whose axes are (z, y, x)."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._call import (
    AnyArray,
    Array,
    Call,
    Out,
    as_array,
    as_mask,
    checked_out,
    lists_options,
    outs_for,
)
from ._options import SupervoxelOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

_VALUE_TYPES = (np.uint8, np.uint16, np.int16, np.float32)


@dataclass(frozen=True)
class Supervoxels(Generic[Array]):
    """The supervoxels of a volume, or the superpixels of a picture of many bands.

    Attributes:
        labels: int32, 0 to count - 1, or -1 for none. Each label is one connected region.
        count: The number of labels.
    """

    labels: Array
    count: int


def _as_volume(
    shape: tuple[int, ...], options: Mapping[str, Any], name: str
) -> tuple[tuple[int, ...], dict[str, Any]]:
    """The shape and the keywords with three axes: a picture is a volume of one slice."""
    if len(shape) not in (2, 3):
        raise ValueError(f"{name} has the axes {shape}, not (H, W) or (D, H, W)")
    keywords = dict(options)
    spacing = keywords.get("spacing")
    if spacing is not None:
        if np.shape(spacing) != (len(shape),):
            raise ValueError(f"spacing cannot be {spacing!r}; {name} has {len(shape)} axes")
        keywords["spacing"] = [float(step) for step in (spacing[0], *spacing)][-3:]
    return (1, *shape)[-3:], keywords


def _as_labels(array: AnyArray) -> AnyArray:
    """Whole numbers of 32 bits that are zero, and equal, where the array's are."""
    if array.dtype in (np.int32, np.uint32):
        return array
    wide = np.asarray(array)
    with np.errstate(invalid="ignore"):
        narrow = wide.astype(np.int32)
    if np.can_cast(wide.dtype, np.int32) or np.array_equal(narrow, wide):
        return narrow
    if wide.dtype.kind not in "iu" and not np.array_equal(np.rint(wide), wide):
        raise ValueError("labels must be whole numbers")
    ranks = np.unique(wide, return_inverse=True)[1].reshape(wide.shape)
    return np.where(wide == 0, 0, ranks + 1).astype(np.int32)


def volume_distances(
    array: AnyArray, labels: bool, options: Mapping[str, Any], outs: tuple[Out, Out]
) -> tuple[Any, Any]:
    """The distances and, if they are asked for, the nearest sites of a mask or of labels."""
    shape, keywords = _as_volume(array.shape, options, "mask")
    voxels = _as_labels(array) if labels else as_mask(array)
    wants_nearest = bool(options.get("nearest"))
    call = Call(array)
    if call.stays_on_device:
        keywords.pop("memory_limit", None)
        found, sites = _core.distances_on_device(
            call.session, call.send(voxels, voxels.dtype), shape, labels, keywords
        )
        return (
            call.result(found, np.float32, array.shape, outs[0]),
            call.result(sites, np.int32, array.shape, outs[1]) if wants_nearest else None,
        )

    def room(out: Out, dtype: DTypeLike) -> NDArray[Any]:
        if out is not None and checked_out(out, array.shape, dtype).flags.c_contiguous:
            return out
        return call.context._empty(array.shape, dtype)

    distance = room(outs[0], np.float32)
    nearest = room(outs[1], np.int32) if wants_nearest else None
    packed: Any = np.ascontiguousarray(voxels).view(np.int32 if labels else np.uint8).reshape(shape)
    measure = _core.label_distances_on_host if labels else _core.mask_distances_on_host
    sites_room = np.empty((0, 0, 0), np.int32) if nearest is None else nearest.reshape(shape)
    measure(call.session, packed, distance.reshape(shape), sites_room, keywords)
    return _moved(distance, outs[0]), None if nearest is None else _moved(nearest, outs[1])


def _moved(values: NDArray[Any], out: Out) -> NDArray[Any]:
    if out is None or out is values:
        return values
    out[...] = values
    return out


@lists_options(SupervoxelOptions)
def supervoxels(
    values: Array,
    *,
    mask: AnyArray | None = None,
    channel_axis: int | None = None,
    out: Supervoxels[Any] | Out = None,
    **options: Unpack[SupervoxelOptions],
) -> Supervoxels[Array]:
    """Divides a volume, or a picture, into small connected regions of like values.

    Args:
        values: (D, H, W) or (H, W), of any type. They are data, with no colour conversion. A voxel
            with a value that is not finite gets the label -1.
        mask: Voxels where it is 0 get the label -1.
        channel_axis: A further axis of `values`, which holds up to 64 channels.
    """
    array = as_array(values)
    call = Call(array, mask)
    if channel_axis not in (None, -1, array.ndim - 1):
        array = np.moveaxis(np.asarray(array), channel_axis or 0, -1)
    axes, channels = (
        (array.shape, 1) if channel_axis is None else (array.shape[:-1], array.shape[-1])
    )
    shape, keywords = _as_volume(axes, options, "values")
    if array.dtype.kind not in "buif":
        raise ValueError(f"values are {array.dtype}, not real numbers")
    if mask is not None:
        included = as_mask(as_array(mask))
        if included.shape != axes:
            raise ValueError(f"mask has shape {included.shape}, not {axes}")
        keywords["mask"] = call.send(included, included.dtype)
    dtype = np.dtype(array.dtype.type if array.dtype.type in _VALUE_TYPES else np.float32)
    labels, count = _core.supervoxels(
        call.session, call.send(array, dtype), dtype.name, shape, channels, keywords
    )
    return Supervoxels(call.result(labels, np.int32, axes, *outs_for(out, "labels")), count)
