"""Neighbour search in point clouds."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._call import VECTOR3, AnyArray, Array, Call, as_array

if TYPE_CHECKING:
    from typing_extensions import Unpack


class NearestOptions(TypedDict, total=False):
    max_distance: float
    epsilon: float
    approximate: bool
    squared: bool


@dataclass(frozen=True)
class RadiusNeighbors(Generic[Array]):
    """Query q has `indices[offsets[q]:offsets[q + 1]]`, nearest first, and those `distances`.

    `counts[q]` points are in its range, however many were kept.
    """

    offsets: Array
    indices: Array
    distances: Array
    counts: Array


def _points_of(given: Any, name: str) -> AnyArray:
    array = as_array(given)
    if array.shape[-1:] != (3,):
        raise ValueError(f"{name} have shape {array.shape}, not (..., 3)")
    return array


def _doubles(points: AnyArray) -> NDArray[np.float64]:
    return np.ascontiguousarray(points, np.float64).reshape(-1, 3)


class Octree:
    """A cloud (..., 3) on the device, ordered for search. Indices count through it in C order.

    Points that are not finite are nobody's neighbours. A cloud that is not float32 is searched in
    float32 around its own middle, so that survey coordinates keep their millimetres; queries into
    it go by way of the host, even as DeviceArrays.
    """

    def __init__(self, points: AnyArray) -> None:
        array = _points_of(points, "the points")
        self._call = call = Call(array)
        source = call.send(array, np.float32) if array.dtype == np.float32 else _doubles(array)
        self._tree = _core.Octree(call.session, source)
        self._is_shifted = any(self._tree.origin())
        self._shape = array.shape[:-1]

    def __len__(self) -> int:
        return math.prod(self._shape)

    def _send(self, call: Call, queries: AnyArray) -> _core.Memory:
        if self._is_shifted:
            return self._tree.upload(_doubles(queries))
        return call.send(queries, np.float32)

    def k_nearest(
        self, queries: Array, k: int = 1, **options: Unpack[NearestOptions]
    ) -> tuple[Array, Array]:
        """Distances (float32) and indices (int32), each (..., k), padded with inf and -1.

        They are ordered by distance, then index.

        Args:
            max_distance: Only neighbours this near or nearer count.
            epsilon: Each neighbour may be up to 1 + epsilon times as far as the true one.
            approximate: Descend the tree once: the fastest search, with no bound on its error.
            squared: Return squared distances.
        """
        array: AnyArray = _points_of(queries, "the queries")
        call = Call(array, context=self._call.context)
        indices, distances = self._tree.nearest(self._send(call, array), {"k": k, **options})
        shape = (*array.shape[:-1], k)
        return call.result(distances, np.float32, shape), call.result(indices, np.int32, shape)

    def _within(
        self, queries: AnyArray, radius: Any, options: dict[str, object]
    ) -> tuple[Call, list[_core.Memory]]:
        call = Call(queries, radius, context=self._call.context)
        radii = as_array(radius)
        if radii.ndim == 0:
            options["radius"] = float(radius)
        elif radii.shape == queries.shape[:-1]:
            options["radii"] = call.send(radii, np.float32)
        else:
            raise ValueError(f"{radii.shape} radii do not fit {queries.shape[:-1]} queries")
        return call, self._tree.within(self._send(call, queries), options)

    def radius_search(
        self,
        queries: Array,
        radius: float | AnyArray,
        *,
        max_neighbors: int | None = None,
        squared: bool = False,
    ) -> RadiusNeighbors[Array]:
        """The points at most `radius` from each query, or the nearest `max_neighbors` of them.

        `radius` is one number, or one for each query.
        """
        options: dict[str, object] = {"max_neighbors": max_neighbors, "squared": squared}
        call, arrays = self._within(_points_of(queries, "the queries"), radius, options)
        types = (np.int64, np.int32, np.float32, np.int32)
        return RadiusNeighbors(*map(call.result, arrays, types))

    def radius_search_in_batches(
        self,
        queries: ArrayLike,
        radius: float | ArrayLike,
        *,
        max_neighbors: int | None = None,
        squared: bool = False,
        batch_size: int = 1 << 24,
    ) -> Iterator[tuple[int, RadiusNeighbors[NDArray[Any]]]]:
        """`radius_search` for results of any size, as NumPy arrays.

        Yields the number of a batch's first query and the results from that query on. A batch has
        at most `batch_size` neighbours, unless it is a single query.
        """
        if batch_size < 1:
            raise ValueError("batch_size must be above zero")
        points, radii = np.asarray(queries), np.asarray(radius)
        lengths = np.ravel(self.radius_count(points, radii))
        if max_neighbors:
            lengths = np.minimum(lengths, max_neighbors)
        offsets = np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
        points, radii = points.reshape(-1, 3), radii.ravel() if radii.ndim else radii
        first = 0
        while first < len(points):
            fitting = int(np.searchsorted(offsets, offsets[first] + batch_size, "right")) - 1
            part = slice(first, max(fitting, first + 1))
            reach = radii[part] if radii.ndim else radii
            yield (
                first,
                self.radius_search(
                    points[part], reach, max_neighbors=max_neighbors, squared=squared
                ),
            )
            first = part.stop

    def radius_count(self, queries: Array, radius: float | AnyArray) -> Array:
        """How many points are at most `radius` from each query, as int32."""
        array: AnyArray = _points_of(queries, "the queries")
        call, (counts,) = self._within(array, radius, {"count_only": True})
        return cast(Array, call.result(counts, np.int32, array.shape[:-1]))

    def normals(
        self,
        k: int | None = None,
        radius: float | None = None,
        viewpoint: Sequence[float] = (0.0, 0.0, 0.0),
    ) -> tuple[AnyArray, AnyArray]:
        """Unit normals toward `viewpoint`, and curvatures; DeviceArrays if the cloud was one.

        A point's neighbourhood is its `k` nearest, or all within `radius`, or with both the nearest
        within it. Both results are NaN where that has fewer than three points.
        """
        if k is None and radius is not None:
            k = 0
        normals, curvature = self._tree.normals({"k": k, "radius": radius, "viewpoint": viewpoint})
        return (
            self._call.result(normals, VECTOR3, self._shape),
            self._call.result(curvature, np.float32, self._shape),
        )


class KDTree:
    """An Octree with the calls of `scipy.spatial.KDTree`, for 1 to 3 dimensions and p = 2.

    Results are NumPy arrays of SciPy's types, with the precision of float32. The arguments that
    tune SciPy's tree or its threads are accepted, and have no effect.
    """

    def __init__(
        self,
        data: ArrayLike,
        leafsize: int = 10,
        compact_nodes: bool = True,
        copy_data: bool = False,
        balanced_tree: bool = True,
    ) -> None:
        self.data: AnyArray = as_array(data)
        if self.data.ndim != 2 or not 1 <= self.data.shape[1] <= 3:
            raise ValueError(f"data has shape {self.data.shape}, not (n, 1, 2 or 3)")
        self.n: int = self.data.shape[0]
        self.m: int = self.data.shape[1]
        self._tree = Octree(self._in_3d(self.data))

    def _in_3d(self, given: Any, p: float = 2) -> Any:
        array = as_array(given)
        if p != 2:
            raise ValueError("only the Euclidean distance, p = 2, is supported")
        if array.shape[-1:] != (self.m,):
            raise ValueError(f"x has shape {array.shape}, not (..., {self.m})")
        if self.m == 3:
            return array
        return np.pad(np.asarray(array), [(0, 0)] * (array.ndim - 1) + [(0, 3 - self.m)])

    def query(
        self,
        x: ArrayLike,
        k: int | Sequence[int] = 1,
        eps: float = 0,
        p: float = 2,
        distance_upper_bound: float = math.inf,
        workers: int = 1,
    ) -> tuple[Any, Any]:
        """Distances and indices of the `k` nearest points, or of the ranks (from 1) that `k` lists.

        A missing neighbour has distance inf and index `n`. With k = 1 the last axis is dropped.
        """
        ranks = np.asarray(k)
        if ranks.size == 0 or ranks.min() < 1 or np.any(ranks % 1):
            raise ValueError("k must be a whole number from 1, or a list of them")
        bound = float(distance_upper_bound)
        found = self._tree.k_nearest(
            self._in_3d(x, p), int(ranks.max()), epsilon=eps, max_distance=bound
        )
        distances, indices = np.asarray(found[0], np.float64), np.asarray(found[1], np.intp)
        if np.any(distances[..., -1] >= bound):  # SciPy's bound is exclusive.
            missing = distances >= bound
            distances[missing], indices[missing] = math.inf, self.n
        if ranks.ndim == 0 and ranks > 1:
            return distances, indices
        columns = ranks.astype(np.intp) - 1 if ranks.ndim else 0
        return distances[..., columns][()], indices[..., columns][()]

    def query_ball_point(
        self,
        x: ArrayLike,
        r: ArrayLike,
        p: float = 2,
        eps: float = 0,
        workers: int = 1,
        return_sorted: bool | None = None,
        return_length: bool = False,
    ) -> Any:
        """For each point of `x`, the sorted list of the indices within `r`, or its length."""
        queries = self._in_3d(x, p)
        shape = queries.shape[:-1]
        radii = np.broadcast_to(np.asarray(r, np.float32), shape)
        if return_length:
            return np.asarray(self._tree.radius_count(queries, radii), np.intp)[()]
        found = self._tree.radius_search(queries, radii)
        offsets, indices = np.asarray(found.offsets).tolist(), np.asarray(found.indices).tolist()
        lists = np.empty(len(offsets) - 1, object)
        for query in range(len(lists)):
            lists[query] = sorted(indices[offsets[query] : offsets[query + 1]])
        return lists.reshape(shape)[()]
