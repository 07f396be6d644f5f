"""Thinning, cleaning, clustering and aligning point clouds.

Each call takes points (..., 3), or KITTI's (N, 4), and skips those that are not finite. float32
DeviceArrays stay on the device. Other types are worked on around their own middle, so that survey
coordinates keep their millimetres.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._call import VECTOR3, AnyArray, Array, Call, Out, as_array, lists_options
from ._octree import _doubles, _points_of
from ._options import ClusterOptions, DownsampleOptions, OutlierOptions, RegisterOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

_SUMMARY = np.dtype([("size", "i8"), ("center", "f8", 3), ("low", "f8", 3), ("high", "f8", 3)])


@dataclass(frozen=True)
class Downsampled(Generic[Array]):
    """A thinned cloud.

    Attributes:
        points: (M, 3), or (B, M, 3) for a batch: float32 if the input was, else float64.
        voxels: With `voxel`, which of `points` each input point went into, or -1.
        indices: With `farthest`, where each of `points` is in its own cloud. In a batch, a cloud
            with too few finite points is padded with -1 and NaN.
    """

    points: Array
    voxels: Array | None
    indices: Array | None


@dataclass(frozen=True)
class Outliers(Generic[Array]):
    """`mask` is True for outliers and points that are not finite. `points` (M, 3) are the others,
    and `inliers` their indices."""

    mask: Array
    inliers: Array
    points: Array


@dataclass(frozen=True)
class Alignment:
    """Where one cloud lies on another.

    Attributes:
        transform: (4, 4), with target = transform @ source.
        fitness, rmse: The share of the thinned source that has a match, and how far those are.
        converged, reason: Whether the result can be trusted, and if not, why.
    """

    transform: NDArray[np.float64]
    fitness: float
    rmse: float
    iterations: int
    converged: bool
    reason: str


def split_transform(transform: ArrayLike) -> tuple[list[float], list[float]]:
    """The rotation, row by row, and the translation of a (4, 4) matrix."""
    matrix = np.asarray(as_array(transform), np.float64)
    if matrix.shape != (4, 4) or not np.allclose(matrix[3], (0, 0, 0, 1)):
        raise ValueError("a transform must be (4, 4), and end in the row 0, 0, 0, 1")
    return matrix[:3, :3].ravel().tolist(), matrix[:3, 3].tolist()


def _native(call: Call, points: AnyArray, *others: AnyArray) -> Any:
    all_floats = all(array.dtype == np.float32 for array in (points, *others))
    return call.send(points, np.float32) if all_floats else _doubles(points)


@lists_options(DownsampleOptions)
def downsample(
    points: Array, *, batch: bool = False, **options: Unpack[DownsampleOptions]
) -> Downsampled[Array]:
    """Keeps the mean of each `voxel`, or the `farthest` points from point 0 on.

    With `batch`, the points are (B, N, 3), and each of the B clouds is sampled by itself.
    """
    array: AnyArray = _points_of(points, "the points")
    if batch and (array.ndim != 3 or array.shape[0] == 0):
        raise ValueError(f"a batch has the shape (B, N, 3), not {array.shape}")
    call = Call(array)
    clouds = array.shape[0] if batch else 1
    kept, origin, numbers = _core.downsample(call.session, _native(call, array), clouds, options)
    shape = (array.shape[0], kept.shape[0] // array.shape[0]) if batch else None
    thinned = call.result(kept, VECTOR3, shape)
    if array.dtype != np.float32:
        thinned = np.asarray(thinned) + np.array(origin)
    if options.get("voxel"):
        return Downsampled(thinned, call.result(numbers, np.int32, array.shape[:-1]), None)
    return Downsampled(thinned, None, call.result(numbers, np.int32, shape))


@lists_options(OutlierOptions)
def outliers(points: Array, **options: Unpack[OutlierOptions]) -> Outliers[Array]:
    """Finds the points that lie far from their `k` nearest, or have too few within `radius`."""
    array: AnyArray = _points_of(points, "the points")
    call = Call(array)
    mask, indices, kept = _core.outliers(call.session, _native(call, array), dict(options))
    inliers = call.result(indices, np.int32)
    if array.dtype == np.float32:
        cleaned = call.result(kept, VECTOR3)
    else:
        cleaned = np.reshape(array, (-1, 3))[np.asarray(inliers)]
    return Outliers(call.result(mask, np.bool_, array.shape[:-1]), inliers, cleaned)


@lists_options(ClusterOptions)
def clusters(
    points: Array, radius: float, *, out: Out = None, **options: Unpack[ClusterOptions]
) -> Array:
    """DBSCAN's labels, as int32: -1 for noise, else numbered in the order of their first points.

    The clusters are those of scikit-learn's `DBSCAN(eps=radius, min_samples=min_points)`.
    """
    array: AnyArray = _points_of(points, "the points")
    call = Call(array)
    labels = _core.clusters(call.session, _native(call, array), {"radius": radius, **options})
    return cast(Array, call.result(labels, np.int32, array.shape[:-1], out))


def summarize_clusters(points: AnyArray, labels: AnyArray) -> NDArray[np.void]:
    """A record for each label from 0 on, with `size`, `center`, and a box's `low` and `high`."""
    flat = np.ascontiguousarray(as_array(labels), np.int32).ravel()
    rows = np.frombuffer(_core.summarize_clusters(_doubles(_points_of(points, "the points")), flat))
    summaries = rows.view(_SUMMARY)
    summaries["size"] = rows.reshape(-1, _SUMMARY.itemsize // rows.itemsize)[:, 0].astype(np.int64)
    return summaries


@lists_options(RegisterOptions)
def register(
    source: AnyArray,
    target: AnyArray,
    initial: ArrayLike | None = None,
    **options: Unpack[RegisterOptions],
) -> Alignment:
    """Lays `source` on `target`, starting from the (4, 4) transform `initial`.

    Check `converged`: clouds that do not overlap, or that can slide, raise no error.
    """
    moving, fixed = _points_of(source, "the source"), _points_of(target, "the target")
    transform = np.eye(4)
    start = split_transform(transform if initial is None else initial)
    call = Call(moving, fixed)
    clouds = _native(call, moving, fixed), _native(call, fixed, moving)
    rotation, translation, *verdict = _core.register_clouds(
        call.session, *clouds, *start, dict(options)
    )
    transform[:3, :3], transform[:3, 3] = np.reshape(rotation, (3, 3)), translation
    return Alignment(transform, *verdict)
