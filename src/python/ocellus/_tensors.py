"""Other libraries' arrays, by way of DLPack."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core

#: DLPack's name for the host.
CPU = (1, 0)
_HOST_TYPES = (1, 3, 11)  # pageable, and pinned by CUDA or ROCm


def from_tensor(tensor: Any) -> NDArray[Any]:
    """A view of a tensor on the host, or a copy of one on a GPU. bfloat16 becomes float32."""
    if getattr(tensor, "requires_grad", False):
        tensor = tensor.detach()
    try:
        is_on_host = tensor.__dlpack_device__()[0] in _HOST_TYPES
        capsule = tensor.__dlpack__() if is_on_host else _host_copy(tensor)
    except BufferError:  # as for a JAX array that is spread over devices
        return np.asarray(tensor)
    values, is_bfloat16 = _core.view_of_tensor(capsule)
    array: NDArray[Any] = values
    return np.left_shift(array, 16, dtype=np.uint32).view(np.float32) if is_bfloat16 else array


def _host_copy(tensor: Any) -> Any:
    """OpenCL cannot import the memory of CUDA's allocators, so their library must copy it."""
    try:
        return tensor.__dlpack__(max_version=(1, 0), dl_device=CPU, copy=True)
    except (TypeError, ValueError, NotImplementedError):
        # Before DLPack 1.0 each library had its own call: PyTorch's, CuPy's, or NumPy's protocol.
        for name in ("cpu", "get"):
            if hasattr(tensor, name):
                return getattr(tensor, name)().__dlpack__()
        return np.array(tensor)
