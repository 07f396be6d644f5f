"""SciPy's distance transform, in its types."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._call import AnyArray, Out, as_array, as_mask
from ._device import DeviceArray, current_context, to_device
from ._voronoi import distance_transform

_CACHED_VALUES = 1 << 15
#: What a voxel may take of the device's memory. A larger volume goes through it in slabs.
_BYTES_PER_VOXEL = 64
_SPACING_LIMIT = 1e15


def _widened(distance: AnyArray, shape: tuple[int, ...], are_roots: bool, out: Out) -> NDArray[Any]:
    """As float64. If their squares are whole numbers, that restores the lost bits."""
    if isinstance(distance, DeviceArray):
        memory = _core.widen_distances(distance.context._session, distance._memory, are_roots)
        return _fetched(DeviceArray(distance.context, memory, shape, np.dtype(np.float64)), out)
    wide = distance.astype(np.float64).reshape(-1)
    for start in range(0, wide.size if are_roots else 0, _CACHED_VALUES):
        part = wide[start : start + _CACHED_VALUES]
        np.sqrt(np.rint(np.square(part, out=part), out=part), out=part)
    return wide.reshape(shape)


def _coordinates(nearest: AnyArray, shape: tuple[int, ...], out: Out) -> NDArray[Any]:
    """Flat indices as one int32 for each axis; -1 stays."""
    axes = len(shape)
    if isinstance(nearest, DeviceArray):
        session = nearest.context._session
        memory = _core.split_indices(session, nearest._memory, nearest.shape[-2:], axes)
        return _fetched(DeviceArray(nearest.context, memory, (axes, *shape), nearest.dtype), out)
    coordinates = np.empty((axes, *shape), np.int32)
    coordinates[0] = nearest.reshape(shape)
    for axis in range(axes - 1, 0, -1):
        np.divmod(coordinates[0], max(shape[axis], 1), coordinates[0], coordinates[axis])
    np.copyto(coordinates, -1, where=nearest.reshape(shape) < 0)
    return coordinates


def _fetched(array: DeviceArray, out: Out) -> NDArray[Any]:
    """In `out`, if that needs no conversion."""
    fits = isinstance(out, np.ndarray) and (out.shape, out.dtype) == (array.shape, array.dtype)
    if out is not None and fits and out.flags.writeable:
        return array._copy_to(out)
    return array._move_to_host()


def distance_transform_edt(
    input: ArrayLike,
    sampling: float | Sequence[float] | None = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: NDArray[Any] | None = None,
    indices: NDArray[Any] | None = None,
) -> Any:
    """As `scipy.ndimage.distance_transform_edt`, for one to three axes.

    Returns the float64 distances to the nearest zero, the int32 coordinates (ndim, ...) of that
    zero, or both, less those for which an array is given to fill. With no zero they are inf and -1.
    The distances of a DeviceArray of two or three axes stay on the device, as float32.
    """
    array: Any = as_array(input)
    if not (return_distances or return_indices):
        raise ValueError("at least one of return_distances and return_indices must be true")
    if array.ndim > 3:
        raise ValueError(f"input has {array.ndim} axes; 1, 2 and 3 are supported")
    shape = array.shape or (1,)
    steps = np.asarray(1.0 if sampling is None else sampling, float)
    if steps.ndim > 1 or steps.size not in (1, len(shape)):
        raise ValueError(f"sampling is {sampling!r}, but input has {len(shape)} axes")
    spacing = np.abs(np.broadcast_to(steps, len(shape))).tolist()
    if array.ndim < 2:
        array, spacing = np.asarray(array).reshape(1, shape[0]), spacing * 2
    stays = isinstance(array, DeviceArray)
    are_roots = min(spacing) == max(spacing) and 1 / _SPACING_LIMIT <= spacing[0] <= _SPACING_LIMIT
    scale = spacing[0] if are_roots and not stays else 1.0
    if not stays and array.size * _BYTES_PER_VOXEL <= current_context().device.memory_bytes:
        array = to_device(as_mask(array))
    steps_of_one = tuple(step / scale for step in spacing)
    found = distance_transform(array, spacing=steps_of_one, nearest=return_indices)

    wanted = []
    if return_distances:
        distance = found.distance
        if not stays:
            distance = _widened(distance, shape, are_roots, distances)
            if scale != 1:
                distance *= scale
        wanted.append((distance, distances))
    if found.nearest is not None:
        wanted.append((_coordinates(found.nearest, shape, indices), indices))
    for values, target in wanted:
        if target is not None and target is not values:
            if target.shape != values.shape:
                raise ValueError(f"an array to fill has shape {target.shape}, not {values.shape}")
            target[...] = values
    returned = tuple(values for values, target in wanted if target is None)
    return returned[0] if len(returned) == 1 else returned or None
