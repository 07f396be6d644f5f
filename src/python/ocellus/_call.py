"""What every operation does with its arrays: check them, send them, and fetch its results."""

from __future__ import annotations

import dataclasses
import inspect
import textwrap
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._device import Context, DeviceArray, can_switch_layout, current_context, on_host, to_device

AnyArray: TypeAlias = NDArray[Any] | DeviceArray
#: Results are DeviceArrays if an input is one.
Array = TypeVar("Array", NDArray[Any], DeviceArray)
#: An array for a result to go into, in place of a new one.
Out: TypeAlias = NDArray[Any] | None
_Documented = TypeVar("_Documented")

VECTOR3 = np.dtype((np.float32, 3))
_CHANNEL_TYPES = (np.uint8, np.uint16, np.float32)
_CHANNEL_COUNTS = (1, 3, 4)


def lists_options(table: type, title: str = "Options") -> Callable[[_Documented], _Documented]:
    """Ends a docstring with the options of a class of `_options`."""

    def extend(target: _Documented) -> _Documented:
        if target.__doc__ and table.__doc__:  # python -OO keeps no docstrings
            rows = textwrap.indent(inspect.cleandoc(table.__doc__), " " * 4)
            target.__doc__ = f"{inspect.cleandoc(target.__doc__)}\n\n{title}:\n{rows}"
        return target

    return extend


def as_array(given: Any) -> AnyArray:
    """Tensors, lists and the like become NumPy arrays."""
    return given if isinstance(given, DeviceArray) else on_host(given)


def as_mask(array: AnyArray) -> AnyArray:
    """Bytes, of which only zero and not zero count."""
    return array if array.dtype.itemsize == 1 else np.asarray(array) != 0


class Call:
    """One call, on the context of its DeviceArrays, else on `context`, else on the current one.

    A DeviceArray goes by way of the host if its type has to be converted, or if it is an option
    from another context.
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
        if (
            isinstance(array, DeviceArray)
            and array.context is self.context
            and array.dtype == dtype
        ):
            return array._memory
        return to_device(np.asarray(array, dtype), self.context)._memory

    def picture(self, given: Any, name: str = "image", stacked: bool = False) -> _core.Memory:
        """A grey, RGB or RGBA picture. The library tells its range from its values."""
        array = picture_of(given, name, stacked)
        if array.dtype.kind in "iu" and array.dtype.type not in _CHANNEL_TYPES:
            return self.send(array, np.float32)
        return self.send(array, channel_type(array, name))

    def mask(self, given: Any, name: str, stacked: bool = False) -> _core.Memory:
        """An image of which only zero and not zero count."""
        array = as_mask(image_of(given, name, stacked))
        return self.send(array, array.dtype)

    def vectors(self, given: Any, name: str) -> _core.Memory:
        """An image of points or normals."""
        array = as_array(given)
        if array.ndim == 3 and array.shape[0] == 3 != array.shape[2]:
            array = _channels_last(array)
        if array.shape[2:] != (3,):
            raise ValueError(f"{name} has shape {array.shape}, not (H, W, 3) or (3, H, W)")
        return self.send(array, np.float32)

    def stacks(self, batch: Any, name: str, send: Callable[..., _core.Memory]) -> list[Any]:
        """A batch as stacks on the device. `send` is `picture` or `mask`."""
        if not isinstance(batch, list | tuple):
            return [send(batch, name, stacked=True)]
        stacks = [_core.Memory(send(item, f"{name} {i}")) for i, item in enumerate(batch)]
        for stack in stacks:
            stack.shape = [1, *stack.shape]
        return stacks

    def on_device(
        self, memory: _core.Memory, item: DTypeLike, shape: tuple[int, ...] | None = None
    ) -> DeviceArray:
        """A result whose pixels or entries are of type `item`."""
        item = np.dtype(item)
        shape = (*(memory.shape if shape is None else shape), *item.shape)
        return DeviceArray(self.context, memory, shape, item.base)

    def result(
        self,
        memory: _core.Memory,
        item: DTypeLike,
        shape: tuple[int, ...] | None = None,
        out: Out = None,
    ) -> Any:
        """The same, where the caller wants it."""
        return self._deliver(self.on_device(memory, item, shape), out)

    def picture_like(
        self, like: AnyArray, memory: _core.Memory, item: DTypeLike, out: Out = None
    ) -> Any:
        """A result that is a picture, with its channels first if `like` has them so."""
        array = self.on_device(memory, item)
        is_planar = has_channels_first(like.shape)
        return self._deliver(array._switched(is_planar=False) if is_planar else array, out)

    def _deliver(self, array: DeviceArray, out: Out) -> AnyArray:
        if out is not None:
            return array._copy_to(checked_out(out, array.shape, array.dtype))
        return array if self.stays_on_device else array._move_to_host()


def members(batch: Any) -> tuple[object, ...]:
    """The arrays of a batch, which is one stack or a list, for `Call`."""
    return tuple(batch) if isinstance(batch, list | tuple) else (batch,)


def stacked_shape(stacks: list[_core.Memory]) -> tuple[int, ...]:
    """(B, H, W) of a batch that is not ragged."""
    sides = stacks[0].shape[1:3] if stacks else (0, 0)
    return (sum(stack.shape[0] for stack in stacks), *sides)


def checked_out(out: object, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """`out`, if a result can go into it."""
    if not isinstance(out, np.ndarray) or not out.flags.writeable:
        raise ValueError("out must be a NumPy array that can be written")
    if out.shape != shape or out.dtype != dtype:
        raise ValueError(
            f"out is {out.dtype} {out.shape}, and the result {np.dtype(dtype)} {shape}"
        )
    return out


def outs_for(out: Any, *fields: str) -> tuple[Out, ...]:
    """An array or None for each field, from an earlier result, a tuple, or the first's array."""
    if dataclasses.is_dataclass(out) and hasattr(out, fields[0]):
        return tuple(getattr(out, field) for field in fields)
    given = out if isinstance(out, tuple) else (out,)
    if len(given) > len(fields):
        raise ValueError(f"out has {len(given)} arrays, and can fill only {', '.join(fields)}")
    return (*given, *[None] * (len(fields) - len(given)))


def has_channels_first(shape: tuple[int, ...]) -> bool:
    """Of one picture. A last axis of up to four is always taken for the channels."""
    return len(shape) == 3 and shape[0] in _CHANNEL_COUNTS and shape[2] > max(_CHANNEL_COUNTS)


def _channels_last(array: AnyArray) -> AnyArray:
    if isinstance(array, DeviceArray) and can_switch_layout(array):
        return array._switched(is_planar=True)
    return np.moveaxis(np.asarray(array), -3, -1)


def image_of(given: Any, name: str, stacked: bool = False) -> AnyArray:
    """An array with two axes, or a stack of them. One channel before those is dropped."""
    array = as_array(given)
    if array.ndim == 3 + stacked and array.shape[-3] == 1 and has_channels_first(array.shape[-3:]):
        shape = (*array.shape[:-3], *array.shape[-2:])
        return array._reshaped(shape) if isinstance(array, DeviceArray) else array.reshape(shape)
    if array.ndim != 2 + stacked:
        raise ValueError(f"{name} has shape {array.shape}, not ({'B, ' * stacked}H, W)")
    return array


def picture_of(given: Any, name: str, stacked: bool = False) -> AnyArray:
    """A picture, or a stack of them, with the channels last. True is white."""
    array = as_array(given)
    one = array.shape[stacked:]
    if has_channels_first(one):
        array = _channels_last(array)
    elif len(one) not in (2, 3) or one[2:] not in ((), (1,), (3,), (4,)):
        lead = "B, " * stacked
        raise ValueError(
            f"{name} has shape {array.shape}, not ({lead}H, W), "
            f"or ({lead}H, W, C) or ({lead}C, H, W) with 1, 3 or 4 channels"
        )
    elif stacked and one[1:] in ((3,), (4,)):
        raise ValueError(f"{name} has the shape {array.shape} of one colour picture, not a batch")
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
