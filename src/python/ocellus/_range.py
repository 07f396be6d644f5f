"""The range of a picture's values."""

from __future__ import annotations

from typing import cast

import numpy as np

from . import _core
from ._call import Array, Call, Out, as_array, picture_of


def fit_range(image: Array, range: tuple[float, float] | None = None, *, out: Out = None) -> Array:
    """The picture as float32 from 0 to 1, which every call takes as it is.

    `range` is the values that are black and white, as the command's --range. Without it the values
    decide, by the rule that calls apply by themselves: 12 bits in uint16, floats up to 255, and
    signed or normalised data all become the picture that uint8 would hold.
    """
    call = Call(image)
    array = as_array(image)
    picture = picture_of(array, "image")
    fitted = _core.fit_range(call.session, call.picture(picture), range)
    return cast(Array, call.picture_like(array, fitted, (np.float32, picture.shape[2:]), out))
