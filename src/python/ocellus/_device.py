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
    def device(self) -> Device:
        """The device that was chosen."""
        return Device(**self._session.device())

    def synchronize(self) -> None:
        """Waits until all work is done. Only timing needs it."""
        self._session.finish()

    def trim(self) -> None:
        """Gives the pool's idle memory back to the device."""
        self._session.trim()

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
    pickling: it arrives as a NumPy array.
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
        host = np.empty(self.shape, self.dtype)
        self.context._session.download(self._memory, _bytes_of(host))
        return host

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


def to_device(array: ArrayLike, context: Context | None = None) -> DeviceArray:
    """Copies an array, with any strides, to the device of `context` or of the current one."""
    host = np.asarray(array)
    if host.dtype.hasobject:
        raise ValueError("an array of Python objects cannot go to a device")
    host = np.asarray(host, host.dtype.newbyteorder("="), order="C")
    context = context or current_context()
    return DeviceArray(context, context._session.upload(_bytes_of(host)), host.shape, host.dtype)


def _bytes_of(packed: NDArray[Any]) -> NDArray[np.uint8]:
    return packed.reshape(-1).view(np.uint8)
