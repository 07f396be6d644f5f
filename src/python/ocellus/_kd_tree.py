"""SciPy's KDTree, on an Octree."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._call import AnyArray, Out, as_array
from ._octree import Octree, without_reflectance


class KDTree:
    """An Octree with the calls of `scipy.spatial.KDTree`, for 1 to 3 dimensions and p = 2.

    Results are NumPy arrays of SciPy's types, with the precision of float32. The arguments that
    tune SciPy's tree or its threads are accepted, and have no effect. Of KITTI's (N, 4) array it
    takes x, y and z, with a warning, since SciPy would search in four dimensions.
    """

    def __init__(
        self,
        data: ArrayLike,
        leafsize: int = 10,
        compact_nodes: bool = True,
        copy_data: bool = False,
        balanced_tree: bool = True,
    ) -> None:
        given = as_array(data)
        self.data: AnyArray = without_reflectance(given)
        self._had_four_columns = self.data is not given
        if self._had_four_columns:
            warnings.warn("of four columns, only the first three count: x, y and z", stacklevel=2)
        if self.data.ndim != 2 or not 1 <= self.data.shape[1] <= 3:
            raise ValueError(f"data has shape {self.data.shape}, not (n, 1, 2 or 3)")
        self.n: int = self.data.shape[0]
        self.m: int = self.data.shape[1]
        self._tree = Octree(self._in_3d(self.data))

    def _in_3d(self, given: Any, p: float = 2) -> Any:
        array = as_array(given)
        if self._had_four_columns and array.shape[-1:] == (4,):
            array = np.asarray(array)[..., :3]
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
        *,
        out: tuple[Out, Out] | None = None,
    ) -> tuple[Any, Any]:
        """Distances and indices of the `k` nearest points, or of the ranks (from 1) that `k` lists.

        A missing neighbour has distance inf and index `n`. With k = 1 the last axis is dropped.
        """
        ranks = np.asarray(k)
        if ranks.size == 0 or ranks.min() < 1 or np.any(ranks % 1):
            raise ValueError("k must be a whole number from 1, or a list of them")
        if ranks.ndim and out is not None:
            raise ValueError("out does not go with a list of ranks")
        queries, most = self._in_3d(x, p), int(ranks.max())
        found = self._tree._wide_nearest(queries, most, eps, float(distance_upper_bound), out)
        if ranks.ndim == 0:
            return found if found[0].ndim else (found[0][()], found[1][()])
        columns = ranks.astype(np.intp) - 1
        distances, indices = (part.reshape(*queries.shape[:-1], most) for part in found)
        return distances[..., columns], indices[..., columns]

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
        radii = np.broadcast_to(np.asarray(as_array(r), np.float32), shape)
        if return_length:
            return np.asarray(self._tree.radius_count(queries, radii), np.intp)[()]
        found = self._tree.radius_search(queries, radii)
        offsets, indices = np.asarray(found.offsets).tolist(), np.asarray(found.indices).tolist()
        lists = np.empty(len(offsets) - 1, object)
        for query in range(len(lists)):
            lists[query] = sorted(indices[offsets[query] : offsets[query + 1]])
        return lists.reshape(shape)[()]
