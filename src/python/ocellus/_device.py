"""Devices, and arrays that stay on them."""

from __future__ import annotations

import math
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._tensors import CPU, from_tensor

#: A smaller array is copied or rearranged on the host in less time than that would save.
_LEAST_DIRECT_BYTES = 1 << 18


@dataclass(frozen=True)
class Device:
    """One OpenCL device."""

    index: int
    name: str
    vendor: str
    platform: str
    type: Literal["gpu", "cpu", "other"]
    memory_bytes: int


@contextmanager
def _keeping_driver_list() -> Iterator[None]:
    """CUDA's OpenCL loader cuts OCL_ICD_FILENAMES short at its first colon, in the environment
    itself. Workers that are spawned later would lose the other drivers, and the GPU with them."""
    try:
        yield
    finally:
        if drivers := os.environ.get("OCL_ICD_FILENAMES"):
            os.putenv("OCL_ICD_FILENAMES", drivers)


def devices() -> list[Device]:
    """Every usable OpenCL device; empty if there is none."""
    with _keeping_driver_list():
        return [Device(**fields) for fields in _core.devices()]


class Context:
    """A device with its programs and memory pool. Threads that share one take turns at it.

    `device` is an index into `devices()`, "gpu", "cpu", or part of a device's, vendor's or
    platform's name. By default it is OCELLUS_DEVICE, else the best GPU, else a CPU.
    Within `with context:` it takes the default context's place, in that thread or task.
    """

    def __init__(self, device: int | str = "") -> None:
        with _keeping_driver_list():
            self._session = _core.Session(str(device))

    @property
    def pinned_limit(self) -> int:
        """The most bytes of pinned memory that results hold. Further ones are ordinary arrays.

        It starts as 1 GiB, or an eighth of the device's memory if that is less, and can be set.
        """
        return int(_core.pinned_use(self._session)["limit"])

    @pinned_limit.setter
    def pinned_limit(self, limit: int) -> None:
        if limit < 0:
            raise ValueError(f"pinned_limit cannot be {limit}; it counts bytes")
        _core.set_pinned_limit(self._session, int(limit))

    @property
    def device(self) -> Device:
        """The device that was chosen."""
        return Device(**self._session.device())

    def synchronize(self) -> None:
        """Waits until all work is done. Only timing needs it."""
        self._session.finish()

    def trim(self) -> None:
        """Gives the pools' idle memory back, on the device and on the host."""
        self._session.trim()

    def _empty(self, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
        """A host array for a result: a pinned one, if it is large and there is room."""
        size = math.prod(shape) * np.dtype(dtype).itemsize
        lent = _core.lend(self._session, size) if size >= _LEAST_DIRECT_BYTES else None
        return np.empty(shape, dtype) if lent is None else _typed(lent, shape, dtype)

    def __enter__(self) -> Context:
        _entered.set((*_entered.get(), self))
        return self

    def __exit__(self, *exception: object) -> None:
        _entered.set(_entered.get()[:-1])


_entered: ContextVar[tuple[Context, ...]] = ContextVar("ocellus", default=())
_default: Context | None = None
_starting = threading.Lock()


def current_context() -> Context:
    """The context of the innermost `with`, else the default one, which opens on first use."""
    global _default
    if entered := _entered.get():
        return entered[-1]
    if _default is None:
        _core.enter_opencl()  # After a fork this raises, where the lock might never be released.
        with _starting:
            _default = _default or Context()
    return _default


class DeviceArray:
    """A read-only, C-ordered array on a device, from `to_device` or as a result.

    A call that is given one returns its arrays as DeviceArrays too, so stages chain without
    leaving the device. `numpy()` and `numpy.asarray` wait and copy it to the host. So does
    pickling: it arrives as a NumPy array. Other libraries take it by DLPack, as a host array.
    """

    __slots__ = ("_memory", "context", "dtype", "shape")

    def __init__(
        self, context: Context, memory: _core.Memory, shape: tuple[int, ...], dtype: np.dtype[Any]
    ) -> None:
        memory.shape = shape
        self._memory = memory
        self.context = context
        self.shape = shape
        self.dtype = dtype

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    def numpy(self) -> NDArray[Any]:
        """A copy on the host."""
        return self._copy_to(self.context._empty(self.shape, self.dtype))

    def _copy_to(self, out: NDArray[Any]) -> NDArray[Any]:
        if out.flags.c_contiguous:
            _core.download(self.context._session, self._memory, _bytes_of(out))
        else:
            out[...] = self.numpy()
        return out

    def _move_to_host(self) -> NDArray[Any]:
        """For a result that nothing else will use: a CPU's memory just changes hands."""
        is_large = self.size * self.dtype.itemsize >= _LEAST_DIRECT_BYTES
        taken = _core.take(self.context._session, self._memory) if is_large else None
        return self.numpy() if taken is None else _typed(taken, self.shape, self.dtype)

    def _reshaped(self, shape: tuple[int, ...]) -> DeviceArray:
        return DeviceArray(self.context, _core.Memory(self._memory), shape, self.dtype)

    def _part(self, index: int, length: int) -> DeviceArray:
        """A copy of `self[index, :length]`."""
        item = math.prod(self.shape[2:]) * self.dtype.itemsize
        first = index * self.shape[1] * item
        memory = _core.copy_part(self.context._session, self._memory, first, length * item)
        return DeviceArray(self.context, memory, (length, *self.shape[2:]), self.dtype)

    def _switched(self, is_planar: bool) -> DeviceArray:
        """(..., C, H, W) as (..., H, W, C), or the other way round."""
        *stack, a, b, c = self.shape
        channels, sides = (a, (b, c)) if is_planar else (c, (a, b))
        shape = (*stack, *sides, channels) if is_planar else (*stack, channels, *sides)
        if channels == 1:
            return self._reshaped(shape)
        layout = math.prod(sides), channels, self.dtype.itemsize, is_planar
        memory = _core.switch_layout(self.context._session, self._memory, *layout)
        return DeviceArray(self.context, memory, shape, self.dtype)

    def __dlpack_device__(self) -> tuple[int, int]:
        return CPU

    def __dlpack__(self, *, stream: Any = None, copy: bool | None = None, **request: Any) -> Any:
        """Waits, and shares a CPU device's memory. A GPU's is copied to the host."""
        shown = None if copy else _core.show(self.context._session, self._memory)
        if shown is None and copy is False and self.size:
            raise BufferError(f"an array on {self.context.device.name} reaches the host by a copy")
        if request.pop("dl_device", None) not in (None, CPU):
            raise BufferError("a DeviceArray can be exported only to the host")
        host = self.numpy() if shown is None else _typed(shown, self.shape, self.dtype)
        return host.__dlpack__(stream=stream)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceArray cannot come to the host without a copy")
        return np.asarray(self.numpy(), dtype)

    def __len__(self) -> int:
        return self.shape[0]

    def __repr__(self) -> str:
        return f"DeviceArray(shape={self.shape}, dtype={self.dtype}, on {self.context.device.name})"

    def __reduce__(self) -> tuple[Any, ...]:
        return np.asarray, (self.numpy(),)


def on_host(given: Any) -> NDArray[Any]:
    """Any array, tensor or list as a NumPy array, without a copy where it is on the host."""
    is_tensor = hasattr(given, "__dlpack__") and not isinstance(given, np.ndarray | DeviceArray)
    return from_tensor(given) if is_tensor else np.asarray(given)


def can_switch_layout(array: NDArray[Any] | DeviceArray) -> bool:
    """Whether the device can move the channels of an array of this type."""
    return array.dtype.itemsize in (1, 2, 4)


def to_device(array: ArrayLike, context: Context | None = None) -> DeviceArray:
    """Copies any array or tensor to the device of `context`, or of the current one."""
    host = on_host(array)
    if host.dtype.hasobject:
        raise ValueError("an array of Python objects cannot go to a device")
    host = np.asarray(host, host.dtype.newbyteorder("="))
    context = context or current_context()
    if _lies_in_planes(host):
        return to_device(np.moveaxis(host, -1, -3), context)._switched(is_planar=True)
    memory = _core.upload(context._session, _bytes_of(np.asarray(host, order="C")))
    return DeviceArray(context, memory, host.shape, host.dtype)


def _lies_in_planes(array: NDArray[Any]) -> bool:
    """Whether it is a large view, with the channels last, of pictures that have them first."""
    if array.flags.c_contiguous or array.nbytes < _LEAST_DIRECT_BYTES or array.ndim < 3:
        return False
    is_planar = array.shape[-1] in (3, 4) and np.moveaxis(array, -1, -3).flags.c_contiguous
    return is_planar and can_switch_layout(array)


def _bytes_of(packed: NDArray[Any]) -> NDArray[np.uint8]:
    return np.asarray(packed).reshape(-1).view(np.uint8)


def _typed(memory: Any, shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    return np.ndarray(shape, dtype, memory)
