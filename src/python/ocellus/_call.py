"""What every operation does with its arrays: check them, send them, and fetch its results."""

from __future__ import annotations

import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._device import Context, DeviceArray, current_context, to_device

AnyArray: TypeAlias = NDArray[Any] | DeviceArray
#: Results are DeviceArrays if an input is one.
Array = TypeVar("Array", NDArray[Any], DeviceArray)
_Documented = TypeVar("_Documented")

VECTOR3 = np.dtype((np.float32, 3))
_CHANNEL_TYPES = (np.uint8, np.uint16, np.float32)


def lists_options(table: type, title: str = "Options") -> Callable[[_Documented], _Documented]:
    """Ends a docstring with the options of a class of `_options`."""

    def extend(target: _Documented) -> _Documented:
        if target.__doc__ and table.__doc__:  # python -OO keeps no docstrings
            rows = textwrap.indent(inspect.cleandoc(table.__doc__), " " * 4)
            target.__doc__ = f"{inspect.cleandoc(target.__doc__)}\n\n{title}:\n{rows}"
        return target

    return extend


def as_array(given: Any) -> AnyArray:
    """Lists and the like become NumPy arrays."""
    return given if isinstance(given, DeviceArray) else np.asarray(given)


class Call:
    """One call, on the context of its DeviceArrays, else on `context`, else on the current one.

    A DeviceArray of a type that has to be converted goes by way of the host.
    """

    def __init__(self, *inputs: object, context: Context | None = None) -> None:
        homes = [given.context for given in inputs if isinstance(given, DeviceArray)]
        self.stays_on_device = bool(homes)
        self.context = context or (homes[0] if homes else current_context())
        if any(home is not self.context for home in homes):
            raise ValueError("the arrays of one call must be in one Context")
        self.session = self.context._session

    def send(self, array: AnyArray, dtype: DTypeLike) -> _core.Memory:
        """The array on the device, as `dtype`."""
        if isinstance(array, DeviceArray) and array.dtype == dtype:
            return array._memory
        return to_device(np.asarray(array, dtype, order="C"), self.context)._memory

    def picture(self, given: Any, name: str = "image") -> _core.Memory:
        """A grey, RGB or RGBA picture. The library tells its range from its values."""
        array = picture_of(given, name)
        if array.dtype.kind in "iu" and array.dtype.type not in _CHANNEL_TYPES:
            return self.send(array, np.float32)
        return self.send(array, channel_type(array, name))

    def mask(self, given: Any, name: str) -> _core.Memory:
        """An image of which only zero and not zero count."""
        array = image_of(given, name)
        if array.dtype.itemsize != 1:
            array = np.asarray(array) != 0
        return self.send(array, array.dtype)

    def vectors(self, given: Any, name: str) -> _core.Memory:
        """An image of points or normals."""
        array = as_array(given)
        if array.shape[2:] != (3,):
            raise ValueError(f"{name} has shape {array.shape}, not (H, W, 3)")
        return self.send(array, np.float32)

    def result(
        self, memory: _core.Memory, item: DTypeLike, shape: tuple[int, ...] | None = None
    ) -> Any:
        """A result whose pixels or entries are of type `item`, where the caller wants it."""
        item = np.dtype(item)
        shape = (*(memory.shape if shape is None else shape), *item.shape)
        array = DeviceArray(self.context, memory, shape, item.base)
        return array if self.stays_on_device else array.numpy()


def image_of(given: Any, name: str) -> AnyArray:
    """An array with two axes."""
    array = as_array(given)
    if array.ndim != 2:
        raise ValueError(f"{name} has shape {array.shape}, not (H, W)")
    return array


def picture_of(given: Any, name: str) -> AnyArray:
    """An array with the shape of a picture, in which True is white."""
    array = as_array(given)
    if array.ndim not in (2, 3) or array.shape[2:] not in ((), (1,), (3,), (4,)):
        raise ValueError(f"{name} has shape {array.shape}, not (H, W) or (H, W, 1, 3 or 4)")
    return np.asarray(array) * np.uint8(255) if array.dtype == bool else array


def channel_type(array: AnyArray, name: str) -> np.dtype[Any]:
    """The type in which a picture or a depth map goes to the device."""
    if array.dtype.kind == "f":
        return np.dtype(np.float32)
    if array.dtype == bool:
        return np.dtype(np.uint8)
    if array.dtype.type not in _CHANNEL_TYPES:
        raise ValueError(
            f"{name} is {array.dtype}, of unknown range; convert it to uint8, uint16 or float"
        )
    return np.dtype(array.dtype.type)


def whole_numbers(given: Any, name: str, dtype: DTypeLike) -> AnyArray:
    """An image whose values are all those of `dtype`."""
    array = image_of(given, name)
    if not np.can_cast(array.dtype, dtype):
        wide = np.asarray(array)
        if np.any(wide.astype(dtype) != wide):
            raise ValueError(f"{name} must be whole numbers that fit {np.dtype(dtype)}")
    return array
