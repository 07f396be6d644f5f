"""Distance transforms and Voronoi labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, cast, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
from ._call import Array, Call, as_array, lists_options, whole_numbers
from ._options import DistanceOptions, VoronoiOptions
from ._volumes import volume_distances

if TYPE_CHECKING:
    from typing_extensions import Unpack

_CACHED_VALUES = 1 << 15


@dataclass(frozen=True)
class Distances(Generic[Array]):
    """What a distance transform found for each pixel.

    Attributes:
        distance: float32; inf if there is no site.
        nearest: If asked for, the site as an int32 flat index, the lowest at a tie; or -1.
        squared: If asked for, the squared distance in pixels as int64; or -1.
    """

    distance: Array
    nearest: Array | None
    squared: Array | None


class VolumeDistanceOptions(_options.VolumeDistanceOptions, total=False):
    memory_limit: int


@overload
def distance_transform(
    mask: Array, *, labels: bool = False, **options: Unpack[DistanceOptions]
) -> Distances[Array]: ...
@overload
def distance_transform(
    mask: Array, *, labels: bool = False, **options: Unpack[VolumeDistanceOptions]
) -> Distances[Array]: ...
@lists_options(_options.VolumeDistanceOptions, "Options of a volume, and of labels")
@lists_options(DistanceOptions)
def distance_transform(mask: Array, *, labels: bool = False, **options: Any) -> Distances[Array]:
    """The exact distance from each pixel or voxel to the nearest site.

    Args:
        mask: (H, W) or (D, H, W). Its zeros are the sites.
        labels: `mask` holds labels. Each object is measured to the nearest other label.
        memory_limit: A volume on the host that needs more than this many bytes of the device goes
            through it in slabs, with the same result. The default is half of its memory.
    """
    if labels or as_array(mask).ndim > 2:
        return Distances(*volume_distances(mask, labels, options), None)
    call = Call(mask)
    distance, nearest, squared = _core.distance_transform(
        call.session, call.mask(mask, "mask"), options
    )
    return Distances(
        call.result(distance, np.float32),
        call.result(nearest, np.int32) if options.get("nearest") else None,
        call.result(squared, np.int64) if options.get("squared") else None,
    )


def _widened(distance: NDArray[Any], spacing: list[float]) -> NDArray[np.float64]:
    """As float64. With equal spacings a square is a whole number, which restores the lost bits."""
    if min(spacing) != max(spacing):
        return distance.astype(np.float64)
    wide = np.empty(distance.shape)
    narrow, flat = distance.reshape(-1), wide.reshape(-1)
    for start in range(0, flat.size, _CACHED_VALUES):
        part = flat[start : start + _CACHED_VALUES]
        part[...] = narrow[start : start + _CACHED_VALUES]
        part *= 1 / spacing[0]
        np.sqrt(np.rint(np.square(part, out=part), out=part), out=part)
        part *= spacing[0]
    return wide


def _coordinates(nearest: NDArray[Any]) -> NDArray[np.int32]:
    """Flat indices as one int32 for each axis; -1 stays."""
    coordinates = np.empty((nearest.ndim, *nearest.shape), np.int32)
    coordinates[0] = nearest
    for axis in range(nearest.ndim - 1, 0, -1):
        np.divmod(coordinates[0], max(nearest.shape[axis], 1), coordinates[0], coordinates[axis])
    np.copyto(coordinates, -1, where=nearest < 0)
    return coordinates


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
    found = distance_transform(array, spacing=tuple(spacing), nearest=return_indices)

    wanted = []
    if return_distances:
        distance = found.distance
        if isinstance(distance, np.ndarray):
            distance = _widened(distance.reshape(shape), spacing)
        wanted.append((distance, distances))
    if found.nearest is not None:
        wanted.append((_coordinates(np.asarray(found.nearest).reshape(shape)), indices))
    for values, target in wanted:
        if target is not None:
            if target.shape != values.shape:
                raise ValueError(f"an array to fill has shape {target.shape}, not {values.shape}")
            target[...] = values
    returned = tuple(values for values, target in wanted if target is None)
    return returned[0] if len(returned) == 1 else returned or None


@lists_options(VoronoiOptions)
def voronoi_labels(labels: Array, **options: Unpack[VoronoiOptions]) -> Array:
    """Gives each pixel the label of the nearest one that is not `unlabeled`, as int32."""
    array = whole_numbers(labels, "labels", np.int32)
    call = Call(array)
    spread = _core.voronoi_labels(call.session, call.send(array, np.int32), options)
    return cast(Array, call.result(spread, np.int32))
