"""Distance transforms and Voronoi labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._call import Array, Call, as_array, lists_options, whole_numbers
from ._options import DistanceOptions, VoronoiOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class Distances(Generic[Array]):
    """What a distance transform found for each pixel.

    Attributes:
        distance: float32; inf if there is no site.
        nearest: If asked for, the site as int32 y * W + x, the lowest at a tie; or -1.
        squared: If asked for, the squared distance in pixels as int64; or -1.
    """

    distance: Array
    nearest: Array | None
    squared: Array | None


@lists_options(DistanceOptions)
def distance_transform(mask: Array, **options: Unpack[DistanceOptions]) -> Distances[Array]:
    """The exact distance from each pixel to the nearest site. The sites are `mask`'s zeros."""
    call = Call(mask)
    distance, nearest, squared = _core.distance_transform(
        call.session, call.mask(mask, "mask"), options
    )
    return Distances(
        call.result(distance, np.float32),
        call.result(nearest, np.int32) if options.get("nearest") else None,
        call.result(squared, np.int64) if options.get("squared") else None,
    )


def distance_transform_edt(
    input: ArrayLike,
    sampling: float | Sequence[float] | None = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: NDArray[Any] | None = None,
    indices: NDArray[Any] | None = None,
) -> Any:
    """As `scipy.ndimage.distance_transform_edt`, for one or two axes and in float32.

    Returns the distances to the nearest zero, the coordinates (ndim, ...) of that zero, or both,
    less those for which an array is given to fill. With no zero they are inf and -1.
    """
    array = as_array(input)
    if not (return_distances or return_indices):
        raise ValueError("at least one of return_distances and return_indices must be true")
    if array.ndim not in (1, 2):
        raise ValueError(f"input has {array.ndim} axes; 1 and 2 are supported")
    spacing = np.broadcast_to(1.0 if sampling is None else sampling, array.ndim).tolist()
    image: Any = array if array.ndim == 2 else np.asarray(array)[np.newaxis]
    found = distance_transform(image, spacing=(spacing[0], spacing[-1]), nearest=return_indices)

    wanted = []
    if return_distances:
        wanted.append((found.distance if array.ndim == 2 else found.distance[0], distances))
    if found.nearest is not None:
        flat = np.asarray(found.nearest).reshape(array.shape)
        coordinates = np.where(flat < 0, -1, np.divmod(flat, max(array.shape[-1], 1)))
        wanted.append((coordinates[-array.ndim :], indices))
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
