"""Distance transforms and Voronoi labels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeAlias, cast, overload

import numpy as np

from . import _core, _options
from ._call import (
    Array,
    Call,
    Out,
    as_array,
    lists_options,
    members,
    outs_for,
    stacked_shape,
    whole_numbers,
)
from ._options import DistanceOptions, VoronoiOptions
from ._volumes import volume_distances

if TYPE_CHECKING:
    from typing_extensions import Unpack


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


_DistancesOut: TypeAlias = Distances[Any] | tuple[Out, ...] | Out


@overload
def distance_transform(
    mask: Array | Sequence[Array],
    *,
    labels: bool = False,
    batch: bool = False,
    out: _DistancesOut = None,
    **options: Unpack[DistanceOptions],
) -> Distances[Array]: ...
@overload
def distance_transform(
    mask: Array,
    *,
    labels: bool = False,
    out: _DistancesOut = None,
    **options: Unpack[VolumeDistanceOptions],
) -> Distances[Array]: ...
@lists_options(_options.VolumeDistanceOptions, "Options of a volume, and of labels")
@lists_options(DistanceOptions)
def distance_transform(
    mask: Any,
    *,
    labels: bool = False,
    batch: bool = False,
    out: _DistancesOut = None,
    **options: Any,
) -> Distances[Any]:
    """The exact distance from each pixel or voxel to the nearest site.

    Args:
        mask: (H, W) or (D, H, W). Its zeros are the sites.
        labels: `mask` holds labels. Each object is measured to the nearest other label.
        batch: `mask` is (B, H, W), or a list of masks of one shape. Each is measured by itself.
        out: Takes the result's `distance`, `nearest` and `squared`.
        memory_limit: A volume on the host that needs more than this many bytes of the device goes
            through it in slabs, with the same result. The default is half of its memory.
    """
    outs = outs_for(out, "distance", "nearest", "squared")
    shape = None
    if batch:
        if labels:
            raise ValueError("a batch takes masks, not labels")
        call = Call(*members(mask))
        stacks = call.stacks(mask, "mask", call.mask)
        found = _core.batch_distance_transform(call.session, stacks, options)
        shape = stacked_shape(stacks)
    else:
        array = as_array(mask)
        if labels or array.ndim > 2:
            return Distances(*volume_distances(array, labels, options, (outs[0], outs[1])), None)
        call = Call(array)
        found = _core.distance_transform(call.session, call.mask(array, "mask"), options)
    return Distances(
        call.result(found[0], np.float32, shape, outs[0]),
        call.result(found[1], np.int32, shape, outs[1]) if options.get("nearest") else None,
        call.result(found[2], np.int64, shape, outs[2]) if options.get("squared") else None,
    )


@lists_options(VoronoiOptions)
def voronoi_labels(labels: Array, *, out: Out = None, **options: Unpack[VoronoiOptions]) -> Array:
    """Gives each pixel the label of the nearest one that is not `unlabeled`, as int32."""
    array = whole_numbers(labels, "labels", np.int32)
    call = Call(array)
    spread = _core.voronoi_labels(call.session, call.send(array, np.int32), options)
    return cast(Array, call.result(spread, np.int32, out=out))
