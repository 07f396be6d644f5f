"""Panorama layers, their seams, and blending."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._call import (
    AnyArray,
    Array,
    Call,
    Out,
    as_array,
    channel_type,
    lists_options,
    picture_of,
    whole_numbers,
)
from ._options import BlendOptions, FeatherOptions, StitchOptions, VoronoiMaskOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

_TYPE_OF_SIZE: dict[int, DTypeLike] = {1: np.uint8, 2: np.uint16, 4: np.float32}


def _group_mask(
    operation: Callable[..., _core.Memory],
    coverage: Array,
    groups: tuple[int, int],
    options: Mapping[str, object],
    out: Out,
) -> Array:
    if len(groups) != 2 or not all(0 <= group < 2**32 for group in groups):
        raise ValueError(f"groups must be two masks of 32 bits, not {groups}")
    array = whole_numbers(coverage, "coverage", np.uint32)
    call = Call(array)
    mask = operation(call.session, call.send(array, np.uint32), *groups, options)
    return cast(Array, call.result(mask, np.uint8, out=out))


@lists_options(VoronoiMaskOptions)
def voronoi_mask(
    coverage: Array,
    groups: tuple[int, int] = (1, 2),
    *,
    out: Out = None,
    **options: Unpack[VoronoiMaskOptions],
) -> Array:
    """uint8: 255 where the nearest site is of the first group, else 0.

    A group's sites are the pixels that it covers and the other does not.

    Args:
        coverage: Bit i is set where layer i covers.
        groups: The layers of each of the two groups, as bits.
    """
    return _group_mask(_core.voronoi_mask, coverage, groups, options, out)


@lists_options(FeatherOptions)
def feather_mask(
    coverage: Array,
    groups: tuple[int, int] = (1, 2),
    *,
    out: Out = None,
    **options: Unpack[FeatherOptions],
) -> Array:
    """uint8: the weight of the first group against the second, as `Blender` gives it for two.

    `coverage` and `groups` are those of `voronoi_mask`.
    """
    return _group_mask(_core.feather_mask, coverage, groups, options, out)


@lists_options(FeatherOptions)
def distance_ramp(
    coverage: Array,
    groups: tuple[int, int] = (1, 2),
    *,
    out: Out = None,
    **options: Unpack[FeatherOptions],
) -> Array:
    """uint8: round(255 * min(d / width, 1) ** power), d from the first group's nearest site.

    The second group may be 0. `coverage` and `groups` are those of `voronoi_mask`.
    """
    return _group_mask(_core.distance_ramp, coverage, groups, options, out)


def _offsets_of(given: ArrayLike, count: int) -> NDArray[Any]:
    offsets = np.asarray(as_array(given))
    if offsets.shape != (count, 2) or offsets.dtype.kind not in "iu":
        raise ValueError("offsets must be one pair of integers (x, y) for each layer")
    if np.any(offsets.astype(np.int32) != offsets):
        raise ValueError("offsets must fit int32")
    return offsets


def _places_and_canvas(
    shapes: Sequence[Sequence[int]], offsets: ArrayLike | None, canvas_shape: tuple[int, int] | None
) -> tuple[Any, Any]:
    if not shapes:
        raise ValueError("a panorama needs at least one layer")
    sides = np.array([shape[:2] for shape in shapes])
    if offsets is None and np.ptp(sides, axis=0).any():
        raise ValueError("layers of different shapes need offsets")
    places = np.zeros_like(sides) if offsets is None else _offsets_of(offsets, len(sides))
    return places.tolist(), canvas_shape or (places[:, ::-1] + sides).max(axis=0).tolist()


def _host_pictures(layers: Sequence[ArrayLike]) -> list[NDArray[Any]]:
    arrays = [picture_of(layer, "a layer") for layer in layers]
    return [np.ascontiguousarray(array, channel_type(array, "a layer")) for array in arrays]


def _gains_in(data: bytearray) -> NDArray[np.float32]:
    return np.frombuffer(data, np.float32).reshape(-1, 3)


def place_layers(
    layers: Sequence[ArrayLike],
    offsets: ArrayLike | None = None,
    canvas_shape: tuple[int, int] | None = None,
    *,
    origin: tuple[int, int] | None = None,
    closed: bool = False,
) -> tuple[list[NDArray[Any]], list[tuple[int, int]], tuple[int, int]]:
    """Cuts each layer down to what it covers, and places all on one canvas, as the command does.

    Returns the layers, their offsets and the canvas's shape, as `Blender` takes them. All are
    widened to the deepest type among them, floats to 0..1.

    Args:
        layers: As for `Blender`.
        offsets: The (x, y) of each layer, which may be negative. Without them, all have one shape.
        canvas_shape: By default the canvas reaches from (0, 0), or the least offset, over all.
        origin: The (x, y) of layers without offsets on a canvas of given shape; else its middle.
        closed: The panorama goes all the way round, as with the "wrap" and "sphere" metrics.
    """
    pictures = _host_pictures(layers)
    places = [] if offsets is None else _offsets_of(offsets, len(pictures)).tolist()
    request = {"canvas_shape": canvas_shape, "origin": origin, "closed": closed}
    placed, canvas = _core.place_layers(pictures, places, request)
    crops, corners = [], []
    for picture, (pixels, item_size, x, y, width, height) in zip(pictures, placed, strict=True):
        values = np.frombuffer(pixels, _TYPE_OF_SIZE[item_size])
        crops.append(values.reshape(height, width, *picture.shape[2:]))
        corners.append((x, y))
    return crops, corners, canvas


@lists_options(BlendOptions)
class Blender:
    """Finds the seams between the layers of a panorama once, and blends any number of frames.

    Args:
        layers: RGBA pictures or grey masks. Each covers where its alpha or grey is at least half.
        offsets: The (x, y) of each layer on the canvas. Without them, all have the canvas's shape.
        canvas_shape: By default the canvas just holds the layers.
    """

    def __init__(
        self,
        layers: Sequence[AnyArray],
        offsets: ArrayLike | None = None,
        canvas_shape: tuple[int, int] | None = None,
        **options: Unpack[BlendOptions],
    ) -> None:
        self._call = call = Call(*layers)
        pictures = [call.picture(layer, "a layer") for layer in layers]
        places, canvas = _places_and_canvas([p.shape for p in pictures], offsets, canvas_shape)
        keywords = {"canvas_shape": canvas, **options}
        self._blender = _core.Blender(call.session, pictures, places, keywords)

    def owners(self) -> AnyArray:
        """uint16 over the canvas: the layer that owns each pixel, or 65535."""
        owners: AnyArray = self._call.result(self._blender.owners(), np.uint16)
        return owners

    def weights(self) -> list[AnyArray]:
        """uint16 in each layer's shape. Those of a covered pixel add up to `weight_total`."""
        return [self._call.result(weight, np.uint16) for weight in self._blender.weights()]

    def gains(self) -> NDArray[np.float32]:
        """(layers, 3): what each layer's channels are multiplied by. All 1 without `gain`."""
        return _gains_in(self._blender.gains())

    def blend(self, pictures: Sequence[Array], *, out: Out = None) -> Array:
        """The panorama (H, W, 4) of one frame: a uint8, uint16 or float picture for each layer."""
        call = Call(*pictures, context=self._call.context)
        arrays = [as_array(picture) for picture in pictures]
        panorama = self._blender.blend([call.picture(array) for array in arrays])
        pixel = channel_type(arrays[0], "image"), 4
        return cast(Array, call.picture_like(arrays[0], panorama, pixel, out))


class Stitched(NamedTuple):
    """The result of `stitch`."""

    #: (H, W, 4), of the layers' type. Zero where no layer covers.
    panorama: NDArray[Any]
    #: uint16: a layer that covers each pixel, or 65535.
    owners: NDArray[np.uint16]
    #: (layers, 3): what each layer's channels were multiplied by.
    gains: NDArray[np.float32]


@lists_options(StitchOptions)
def stitch(
    layers: Sequence[ArrayLike],
    offsets: ArrayLike | None = None,
    canvas_shape: tuple[int, int] | None = None,
    **options: Unpack[StitchOptions],
) -> Stitched:
    """A multiband blend along content seams, as `ocellus enblend` makes it.

    The device takes one large layer at a time, so with `np.memmap` they need not fit in memory.

    Args:
        layers: RGBA pictures of one type: uint8, uint16 or float.
        offsets: As for `Blender`.
        canvas_shape: As for `Blender`.
    """
    call = Call()
    pictures = _host_pictures(layers)
    places, canvas = _places_and_canvas([p.shape for p in pictures], offsets, canvas_shape)
    keywords = {"canvas_shape": canvas, **options}
    panorama, owners, gains = _core.stitch(call.session, pictures, places, keywords)
    channel = next((picture.dtype for picture in pictures if picture.size), np.dtype(np.uint8))
    return Stitched(
        call.result(panorama, (channel, 4)), call.result(owners, np.uint16), _gains_in(gains)
    )
