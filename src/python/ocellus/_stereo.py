"""Disparity from stereo pairs, and their rectification."""

from __future__ import annotations

import os
import warnings
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._call import Array, Call, Out, as_array, channel_type, lists_options, outs_for, picture_of
from ._depth import Intrinsics, StereoCamera
from ._options import StereoOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _numbers(given: ArrayLike, count: int, name: str) -> list[float]:
    values = np.asarray(as_array(given), np.float64).ravel()
    if values.size != count:
        raise ValueError(f"{name} has {values.size} numbers, not {count}")
    return [float(value) for value in values]


@dataclass(frozen=True, eq=False)
class Rectification:
    """How a raw pair becomes a rectified one.

    Attributes:
        left, right: The raw cameras.
        left_rotation, right_rotation: (3, 3), from raw to rectified: OpenCV's R1 and R2.
        camera: Of the rectified pair, and so of its disparity.
        shape: (H, W) of the rectified pictures.
    """

    left: Intrinsics
    left_rotation: NDArray[np.float64]
    right: Intrinsics
    right_rotation: NDArray[np.float64]
    camera: StereoCamera
    shape: tuple[int, int]

    @staticmethod
    def of(
        left: Intrinsics,
        right: Intrinsics,
        rotation: ArrayLike,
        translation: ArrayLike,
        shape: tuple[int, ...],
    ) -> Rectification:
        """The widest view that raw pictures of this shape fill.

        `rotation` and `translation` are OpenCV's R and T, in metres.
        """
        motion = _numbers(rotation, 9, "rotation"), _numbers(translation, 3, "translation")
        return _from_fields(_core.rectification_of(left, right, *motion, *shape[:2]))

    @staticmethod
    def read(
        *files: str | os.PathLike[str], shape: tuple[int, ...], baseline: float | None = None
    ) -> Rectification | None:
        """From the files of `io.read_calibration`; None if pictures of this shape are not raw."""
        fields, note = _core.read_rectification(files, shape[0], shape[1], {"baseline": baseline})
        if note:
            warnings.warn(note, stacklevel=2)
        return _from_fields(fields) if fields else None

    def _native(self) -> _core.Rectification:
        return _core.describe_rectification(
            self.left,
            _numbers(self.left_rotation, 9, "left_rotation"),
            self.right,
            _numbers(self.right_rotation, 9, "right_rotation"),
            *self.camera,
            *self.shape,
        )


def _from_fields(fields: tuple[Any, ...]) -> Rectification:
    left, left_rotation, right, right_rotation, camera, baseline, offset, height, width = fields
    return Rectification(
        Intrinsics(*left),
        np.reshape(left_rotation, (3, 3)),
        Intrinsics(*right),
        np.reshape(right_rotation, (3, 3)),
        StereoCamera(Intrinsics(*camera), baseline, offset),
        (height, width),
    )


def rectify_pair(
    left: Array, right: Array, rectification: Rectification, *, out: tuple[Out, Out] | None = None
) -> tuple[Array, Array]:
    """Both pictures, resampled bilinearly; black where the raw ones do not reach."""
    call = Call(left, right)
    given = as_array(left), as_array(right)
    raw = picture_of(given[0], "left"), picture_of(given[1], "right")
    sent = call.picture(raw[0], "left"), call.picture(raw[1], "right")
    made = _core.rectify_pair(call.session, *sent, rectification._native())
    pixels = [(channel_type(picture, "picture"), picture.shape[2:]) for picture in raw]
    first, second = map(call.picture_like, given, made, pixels, outs_for(out, "left", "right"))
    return first, second


@lists_options(StereoOptions)
def stereo(
    left: Array,
    right: Array,
    *,
    rectification: Rectification | None = None,
    check: bool = True,
    bgr: bool = False,
    out: Out = None,
    **options: Unpack[StereoOptions],
) -> Array:
    """The left picture's disparity in pixels, as float32 (H, W); NaN where there is none.

    The pictures are grey or colour, and are rectified unless a `rectification` is given. With a
    StereoCamera, `free_space` and `depth_to_points` take the result as it is.

    A pair that is swapped or not rectified is a ValueError. That check waits for the device, so a
    loop over frames may pass `check=False` after the first.
    """
    call = Call(left, right)
    disparity, warning = _core.stereo(
        call.session,
        call.picture(left, "left"),
        call.picture(right, "right"),
        rectification._native() if rectification else None,
        {"check": check, "bgr": bgr, **options},
    )
    if warning:
        warnings.warn(warning, stacklevel=2)
    return cast(Array, call.result(disparity, np.float32, out=out))
