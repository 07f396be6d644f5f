"""Point cloud files, and the attributes that travel with the points."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._call import VECTOR3
from ._clouds import split_transform
from ._device import on_host
from ._octree import without_reflectance

_Path: TypeAlias = str | os.PathLike[str]
_OTHER_CLOUDS = ".pcd .bin .npy .xyz .csv .pts .asc .txt .las .laz .e57 .obj .stl".split()


@dataclass(frozen=True)
class Cloud:
    """The points of a file, with what it says about them.

    Attributes:
        points: float64 (N, 3) in the file's order, with those that are not finite.
        normals, colors, curvature: float32 (N, 3), uint8 RGB (N, 3) and float32 (N,), or None.
        width: The points in a row of an organised cloud, else 0.
        viewpoint: The sensor's position, if the file has it.
        attributes: The other columns, each (N,), such as "intensity" and "classification".
        las: What a LAS file says of its scale, offset and coordinate system, to be written again.
        reading: How the file was read, in words.
    """

    points: NDArray[np.float64]
    normals: NDArray[np.float32] | None = None
    colors: NDArray[np.uint8] | None = None
    curvature: NDArray[np.float32] | None = None
    width: int = 0
    viewpoint: list[float] | None = None
    attributes: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    las: Any = field(default=None, repr=False)
    reading: str = ""

    def select(self, which: ArrayLike) -> Cloud:
        """The points at these indices, or where this mask is True."""
        indices = np.arange(np.size(self.points) // np.shape(self.points)[-1], dtype=np.int32)
        chosen = indices[np.ravel(which)] if np.size(which) else indices[:0]
        return _from_fields(_core.select_points(_fields(self), chosen.tobytes()))

    def merge(self, groups: ArrayLike) -> Cloud:
        """One point for each group, such as `downsample`'s `voxels`. Measurements are averaged,
        and of classes the commonest is kept."""
        numbers = np.asarray(groups, np.int32).tobytes()
        return _from_fields(_core.merge_points(_fields(self), numbers))

    def move(self, transform: ArrayLike) -> Cloud:
        """The cloud after a rigid (4, 4) transform, with its normals turned."""
        return _from_fields(_core.move_points(_fields(self), *split_transform(transform)))


def _packed(name: str, values: ArrayLike | None, dtype: DTypeLike, shape: tuple[int, ...]) -> bytes:
    if values is None:
        return b""
    array = on_host(values)
    if array.shape != shape or (dtype == np.uint8 and array.dtype.kind == "f"):
        raise ValueError(f"{name} is {array.dtype} {array.shape}, not {np.dtype(dtype)} {shape}")
    if dtype == np.uint8 and np.any((array < 0) | (array > 255)):
        raise ValueError(f"{name} span {array.min()} to {array.max()}, not 0 to 255")
    return array.astype(dtype).tobytes()


def _fields(cloud: Cloud) -> Any:
    points = np.asarray(without_reflectance(on_host(cloud.points)))
    shape = points.shape
    attributes = []
    for name, values in cloud.attributes.items():
        dtype = on_host(values).dtype.name.replace("bool", "uint8")
        attributes.append((name, dtype, _packed(name, values, dtype, shape[:-1])))
    return (
        _packed("points", points, np.float64, (*shape[:-1], 3)),
        _packed("normals", cloud.normals, np.float32, shape),
        _packed("colors", cloud.colors, np.uint8, shape),
        _packed("curvature", cloud.curvature, np.float32, shape[:-1]),
        cloud.width,
        cloud.viewpoint,
        attributes,
        cloud.las,
    )


def _from_fields(fields: Any) -> Cloud:
    points, normals, colors, curvature, width, viewpoint, attributes, las, reading = fields
    return Cloud(
        np.frombuffer(points, np.float64).reshape(-1, 3),
        np.frombuffer(normals, VECTOR3) if normals else None,
        np.frombuffer(colors, np.uint8).reshape(-1, 3) if colors else None,
        np.frombuffer(curvature, np.float32) if curvature else None,
        width,
        viewpoint,
        {name: np.frombuffer(values, dtype) for name, dtype, values in attributes},
        las,
        reading,
    )


def read_cloud(file: _Path, columns: Sequence[str | int] = ()) -> Cloud:
    """Reads .pcd, .ply, .las, .laz, KITTI's .bin, .npy, or text (.xyz, .csv, .pts, .txt).

    `columns` are those of x, y and z, where the file leaves that in doubt: three names, or numbers
    from 1. Errors call it --columns.
    """
    names = columns.split(",") if isinstance(columns, str) else list(map(str, columns))
    return _from_fields(_core.read_cloud(file, names))


def write_cloud(file: _Path, cloud: Cloud | ArrayLike) -> list[str]:
    """Writes .ply, .pcd, .las, .laz or .npy, whole or not at all.

    Returns what the format cannot hold, and warns of it.
    """
    whole = cloud if isinstance(cloud, Cloud) else Cloud(on_host(cloud))
    lost = _core.write_cloud(file, _fields(whole))
    if lost:
        warnings.warn(f"{os.fsdecode(file)} cannot hold {', '.join(lost)}", stacklevel=2)
    return lost


def write_ply(
    file: _Path,
    points: ArrayLike,
    *,
    normals: ArrayLike | None = None,
    colors: ArrayLike | None = None,
    curvature: ArrayLike | None = None,
) -> None:
    """Writes binary PLY, whole or not at all. The arrays are as in Cloud, or (..., 3).

    Of KITTI's (N, 4) array, x, y and z are taken.
    """
    extension = os.path.splitext(os.fsdecode(file))[1].lower()
    if extension in _OTHER_CLOUDS:
        raise _core.FileError(f"{os.fsdecode(file)}: write_ply writes PLY, not {extension}")
    arrays: list[Any] = [points, normals, colors, curvature]
    _core.write_ply(file, _fields(Cloud(*arrays)))
