"""Neighbour search in point clouds."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._call import (
    VECTOR3,
    AnyArray,
    Array,
    Call,
    Out,
    as_array,
    lists_options,
    outs_for,
)
from ._device import on_host
from ._options import CloudNormalOptions, NearestOptions, RadiusOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


@dataclass(frozen=True)
class RadiusNeighbors(Generic[Array]):
    """Query q has `indices[offsets[q]:offsets[q + 1]]`, nearest first, and those `distances`.

    `counts[q]` points are in its range, however many were kept.
    """

    offsets: Array
    indices: Array
    distances: Array
    counts: Array


_RESULT_TYPES = (np.int64, np.int32, np.float32, np.int32)


def without_reflectance(array: AnyArray) -> AnyArray:
    """The x, y and z of KITTI's (N, 4) array. Any other is returned as it is."""
    return np.asarray(array)[:, :3] if array.shape[1:] == (4,) else array


def _points_of(given: Any, name: str) -> AnyArray:
    array = without_reflectance(as_array(given))
    if array.shape[-1:] != (3,):
        raise ValueError(f"{name} have shape {array.shape}, not (..., 3) or (N, 4)")
    return array


def _doubles(points: AnyArray) -> NDArray[np.float64]:
    return np.ascontiguousarray(points, np.float64).reshape(-1, 3)


class Octree:
    """A cloud (..., 3) on the device, ordered for search. Indices count through it in C order.

    Points that are not finite are nobody's neighbours. A cloud that is not float32 is searched in
    float32 around its own middle, so that survey coordinates keep their millimetres; queries into
    it go by way of the host, even as DeviceArrays. Of KITTI's (N, 4) array, x, y and z are taken.

    A pickle holds the points, and builds the tree again when it is first used.
    """

    def __init__(self, points: AnyArray) -> None:
        array = _points_of(points, "the points")
        self._call = call = Call(array)
        source = call.send(array, np.float32) if array.dtype == np.float32 else _doubles(array)
        self._tree = _core.Octree(call.session, source)
        self._is_shifted = any(self._tree.origin())
        self._shape = array.shape[:-1]

    def __getstate__(self) -> dict[str, Any]:
        if "_pickled_points" in vars(self):
            return vars(self)
        points = np.asarray(self._call.result(self._tree.points(), VECTOR3, self._shape))
        if self._is_shifted:
            points = points + np.array(self._tree.origin())
        return {"_pickled_points": points, "_shape": self._shape}

    if not TYPE_CHECKING:  # which would take any name for an attribute

        def __getattr__(self, name: str) -> Any:
            # An error while unpickling would hang a multiprocessing pool, so the device waits.
            points = vars(self).get("_pickled_points")
            if points is not None and name in ("_call", "_tree", "_is_shifted"):
                Octree.__init__(self, points)
                vars(self).pop("_pickled_points", None)
            return object.__getattribute__(self, name)

    def __len__(self) -> int:
        return math.prod(self._shape)

    def _send(self, call: Call, queries: AnyArray) -> _core.Memory:
        if self._is_shifted:
            return self._tree.upload(_doubles(queries))
        return call.send(queries, np.float32)

    @lists_options(NearestOptions)
    def k_nearest(
        self,
        queries: Array,
        k: int = 1,
        *,
        batch_size: int | None = None,
        out: tuple[Out, Out] | None = None,
        **options: Unpack[NearestOptions],
    ) -> tuple[Array, Array]:
        """Distances (float32) and indices (int32), each (..., k), padded with inf and -1.

        They are ordered by distance, then index. With a `batch_size`, the device holds only that
        many neighbours at once, so the result may exceed its memory; it is then in NumPy arrays.
        """
        array: AnyArray = _points_of(queries, "the queries")
        call = Call(array, context=self._call.context)
        sent, keywords = self._send(call, array), {"k": k, **options}
        shape = (*array.shape[:-1], k)
        distances_out, indices_out = outs_for(out, "distances", "indices")
        if batch_size is not None:
            if out is not None:
                raise ValueError("out does not go with batch_size")
            batches = {"batch_size": batch_size}
            found = RadiusNeighbors(*self._tree.nearest_to_host(sent, keywords, batches))
            return found.distances.reshape(shape), found.indices.reshape(shape)
        indices, distances = self._tree.nearest(sent, keywords)
        return (
            call.result(distances, np.float32, shape, distances_out),
            call.result(indices, np.int32, shape, indices_out),
        )

    def _wide_nearest(
        self, queries: AnyArray, k: int, epsilon: float, bound: float, out: object
    ) -> tuple[Any, Any]:
        """In SciPy's types and on the host. Its bound is exclusive."""
        call = Call(queries, context=self._call.context)
        call.stays_on_device = False
        keywords = {"k": k, "epsilon": epsilon, "max_distance": bound}
        indices, distances = self._tree.nearest(self._send(call, queries), keywords)
        distances, indices = _core.widen_neighbors(
            call.session, distances, indices, bound, len(self)
        )
        shape = queries.shape[:-1] if k == 1 else (*queries.shape[:-1], k)
        distances_out, indices_out = outs_for(out, "distances", "indices")
        return (
            call.result(distances, np.float64, shape, distances_out),
            call.result(indices, np.int64, shape, indices_out),
        )

    def _send_with_radius(
        self, queries: AnyArray, radius: Any, options: Mapping[str, object]
    ) -> tuple[Call, _core.Memory, dict[str, object]]:
        call = Call(queries, radius, context=self._call.context)
        radii = as_array(radius)
        keywords = dict(options)
        if radii.ndim == 0:
            keywords["radius"] = float(radius)
        elif radii.shape == queries.shape[:-1]:
            keywords["radii"] = call.send(radii, np.float32)
        else:
            raise ValueError(f"{radii.shape} radii do not fit {queries.shape[:-1]} queries")
        return call, self._send(call, queries), keywords

    @lists_options(RadiusOptions)
    def radius_search(
        self,
        queries: Array,
        radius: float | AnyArray,
        *,
        batch_size: int | None = None,
        **options: Unpack[RadiusOptions],
    ) -> RadiusNeighbors[Array]:
        """The points in range of each query, nearest first.

        `radius` is one number, or one for each query. `batch_size` is that of `k_nearest`.
        """
        array: AnyArray = _points_of(queries, "the queries")
        call, sent, keywords = self._send_with_radius(array, radius, options)
        if batch_size is not None:
            return RadiusNeighbors(
                *self._tree.within_to_host(sent, keywords, {"batch_size": batch_size})
            )
        return RadiusNeighbors(*map(call.result, self._tree.within(sent, keywords), _RESULT_TYPES))

    def radius_search_in_batches(
        self,
        queries: ArrayLike,
        radius: float | ArrayLike,
        *,
        batch_size: int = 1 << 24,
        **options: Unpack[RadiusOptions],
    ) -> Iterator[tuple[int, RadiusNeighbors[NDArray[Any]]]]:
        """`radius_search` for results of any size, as NumPy arrays.

        Yields the number of a batch's first query and the results from that query on. A batch has
        at most `batch_size` neighbours, unless it is a single query.
        """
        if batch_size < 1:
            raise ValueError("batch_size must be above zero")
        points, radii = on_host(_points_of(queries, "the queries")), on_host(radius)
        lengths = np.ravel(self.radius_count(points, radii))
        if max_neighbors := options.get("max_neighbors"):
            lengths = np.minimum(lengths, max_neighbors)
        offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        points, radii = points.reshape(-1, 3), radii.ravel() if radii.ndim else radii
        first = 0
        while first < len(points):
            fitting = int(np.searchsorted(offsets, offsets[first] + batch_size, "right")) - 1
            part = slice(first, max(fitting, first + 1))
            reach = radii[part] if radii.ndim else radii
            yield first, self.radius_search(points[part], reach, **options)
            first = part.stop

    def radius_count(self, queries: Array, radius: float | AnyArray, *, out: Out = None) -> Array:
        """How many points are at most `radius` from each query, as int32."""
        array: AnyArray = _points_of(queries, "the queries")
        call, sent, keywords = self._send_with_radius(array, radius, {})
        counts = self._tree.count(sent, keywords)
        return cast(Array, call.result(counts, np.int32, array.shape[:-1], out))

    @lists_options(CloudNormalOptions)
    def normals(
        self,
        k: int | None = None,
        radius: float | None = None,
        viewpoint: Sequence[float] = (0.0, 0.0, 0.0),
        *,
        out: tuple[Out, Out] | None = None,
        **options: Unpack[CloudNormalOptions],
    ) -> tuple[AnyArray, AnyArray]:
        """Unit normals toward `viewpoint`, and curvatures; DeviceArrays if the cloud was one.

        A point's neighbourhood is its `k` nearest, or all within `radius`, or with both the nearest
        within it. Both results are NaN where that has fewer than three points.
        """
        if k is None and radius is not None:
            k = 0
        keywords = {"k": k, "radius": radius, "viewpoint": viewpoint, **options}
        normals, curvature = self._tree.normals(keywords)
        normals_out, curvature_out = outs_for(out, "normals", "curvature")
        return (
            self._call.result(normals, VECTOR3, self._shape, normals_out),
            self._call.result(curvature, np.float32, self._shape, curvature_out),
        )
