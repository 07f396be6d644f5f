"""Distance transforms, panorama seams and blending."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Literal, TypedDict, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _core
from ._call import AnyArray, Array, Call, as_array, channel_type, image_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


class SurfaceOptions(TypedDict, total=False):
    metric: Literal["flat", "wrap", "sphere"]
    spacing: tuple[float, float]
    method: Literal["exact", "flood"]


class RegionOptions(SurfaceOptions, total=False):
    canvas_shape: tuple[int, int]
    first_row: int


class DistanceOptions(RegionOptions, total=False):
    invert: bool
    signed: bool
    nearest: bool
    squared: bool


@dataclass(frozen=True)
class Distances(Generic[Array]):
    """What a distance transform found for each pixel.

    Attributes:
        distance: float32; inf if there is no site.
        nearest: If asked for, the site as int32 y * W + x, the lowest at a tie; or -1.
        squared: If asked for, the squared distance in pixels as int64; or -1.
    """

    distance: Array
    nearest: Array | None
    squared: Array | None


def distance_transform(mask: Array, **options: Unpack[DistanceOptions]) -> Distances[Array]:
    """The exact distance from each pixel to the nearest site. The sites are the zeros of `mask`.

    Args:
        metric: "flat"; "wrap", which joins the left edge to the right; or "sphere", in radians on
            an equirectangular canvas.
        spacing: The distance between rows, and between columns.
        canvas_shape, first_row: The whole sphere, and where `mask` starts, if it is a crop.
        method: "exact"; or "flood", which is approximate and is there for comparisons.
        invert: The sites are the pixels that are not zero.
        signed: Sites get the negative distance to the nearest pixel that is no site.
        nearest, squared: Also return these.
    """
    call = Call(mask)
    distance, nearest, squared = _core.distance_transform(
        call.session, call.mask(mask, "mask"), options
    )
    return Distances(
        call.result(distance, np.float32),
        call.result(nearest, np.int32) if options.get("nearest") else None,
        call.result(squared, np.int64) if options.get("squared") else None,
    )


def distance_transform_edt(
    input: ArrayLike,
    sampling: float | Sequence[float] | None = None,
    return_distances: bool = True,
    return_indices: bool = False,
    distances: NDArray[Any] | None = None,
    indices: NDArray[Any] | None = None,
) -> Any:
    """As `scipy.ndimage.distance_transform_edt`, for one or two axes and in float32.

    Returns the distances to the nearest zero, the coordinates (ndim, ...) of that zero, or both,
    less those for which an array is given to fill. With no zero they are inf and -1.
    """
    array = as_array(input)
    if not (return_distances or return_indices):
        raise ValueError("at least one of return_distances and return_indices must be true")
    if array.ndim not in (1, 2):
        raise ValueError(f"input has {array.ndim} axes; 1 and 2 are supported")
    spacing = np.broadcast_to(1.0 if sampling is None else sampling, array.ndim).tolist()
    image: Any = array if array.ndim == 2 else np.asarray(array)[np.newaxis]
    found = distance_transform(image, spacing=(spacing[0], spacing[-1]), nearest=return_indices)

    wanted = []
    if return_distances:
        wanted.append((found.distance if array.ndim == 2 else found.distance[0], distances))
    if found.nearest is not None:
        flat = np.asarray(found.nearest).reshape(array.shape)
        coordinates = np.where(flat < 0, -1, np.divmod(flat, max(array.shape[-1], 1)))
        wanted.append((coordinates[-array.ndim :], indices))
    for values, target in wanted:
        if target is not None:
            if target.shape != values.shape:
                raise ValueError(f"an array to fill has shape {target.shape}, not {values.shape}")
            target[...] = values
    returned = tuple(values for values, target in wanted if target is None)
    return returned[0] if len(returned) == 1 else returned or None


def _whole_numbers(given: Any, name: str, dtype: DTypeLike) -> AnyArray:
    """An image whose values are all those of `dtype`."""
    array = image_of(given, name)
    if not np.can_cast(array.dtype, dtype):
        wide = np.asarray(array)
        if np.any(wide.astype(dtype) != wide):
            raise ValueError(f"{name} must be whole numbers that fit {np.dtype(dtype)}")
    return array


def voronoi_labels(labels: Array, *, unlabeled: int = 0, **options: Unpack[RegionOptions]) -> Array:
    """Gives each pixel the label of the nearest one that is not `unlabeled`, as int32.

    The options are those of `distance_transform`.
    """
    array = _whole_numbers(labels, "labels", np.int32)
    call = Call(array)
    keywords = {"unlabeled": unlabeled, **options}
    spread = _core.voronoi_labels(call.session, call.send(array, np.int32), keywords)
    return cast(Array, call.result(spread, np.int32))


def _group_mask(
    operation: Callable[..., _core.Memory],
    coverage: Array,
    groups: tuple[int, int],
    options: Mapping[str, object],
) -> Array:
    if len(groups) != 2 or not all(0 <= group < 2**32 for group in groups):
        raise ValueError(f"groups must be two masks of 32 bits, not {groups}")
    array = _whole_numbers(coverage, "coverage", np.uint32)
    call = Call(array)
    mask = operation(call.session, call.send(array, np.uint32), *groups, options)
    return cast(Array, call.result(mask, np.uint8))


def voronoi_mask(
    coverage: Array,
    groups: tuple[int, int] = (1, 2),
    *,
    clip: bool = False,
    **options: Unpack[RegionOptions],
) -> Array:
    """uint8: 255 where the nearest site is of the first group, else 0.

    A group's sites are the pixels that it covers and the other does not.

    Args:
        coverage: Bit i is set where layer i covers.
        groups: The layers of each of the two groups, as bits.
        clip: Also give 0 wherever the first group does not cover.

    The other options are those of `distance_transform`.
    """
    return _group_mask(_core.voronoi_mask, coverage, groups, {"clip": clip, **options})


class FeatherOptions(RegionOptions, total=False):
    feather: float
    width: float
    power: float


def feather_mask(
    coverage: Array, groups: tuple[int, int] = (1, 2), **options: Unpack[FeatherOptions]
) -> Array:
    """uint8: the weight of the first group against the second, as `Blender` gives it for two.

    Args:
        feather: From 0, a hard seam, to 100, a transition across the whole overlap.
        width, power: Replace the transition's width and power, which `feather` sets.

    The other arguments are those of `voronoi_mask`.
    """
    return _group_mask(_core.feather_mask, coverage, groups, options)


def distance_ramp(
    coverage: Array, groups: tuple[int, int] = (1, 2), **options: Unpack[FeatherOptions]
) -> Array:
    """uint8: round(255 * min(d / width, 1) ** power), d from the first group's nearest site.

    The second group may be 0. The arguments are those of `feather_mask`.
    """
    return _group_mask(_core.distance_ramp, coverage, groups, options)


class BlendOptions(SurfaceOptions, total=False):
    feather: float
    weight_total: int
    blend: Literal["feather", "multiband"]
    levels: int


class Blender:
    """Finds the seams between the layers of a panorama once, and blends any number of frames.

    Args:
        layers: RGBA pictures or grey masks. Each covers where its alpha or grey is at least half.
        offsets: The (x, y) of each layer on the canvas. Without them, all have the canvas's shape.
        canvas_shape: By default the canvas just holds the layers.
        feather: From 0, a hard seam, to 100, a transition across the whole overlap.
        weight_total: The number that stands for a weight of one; 65535 by default.
        blend, levels: "feather", or "multiband" with that many halvings.

    `metric`, `spacing` and `method` are those of `distance_transform`.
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
        shapes = np.array([picture.shape[:2] for picture in pictures])
        if not pictures:
            raise ValueError("a panorama needs at least one layer")
        if offsets is None and np.ptp(shapes, axis=0).any():
            raise ValueError("layers of different shapes need offsets")
        places = np.zeros_like(shapes) if offsets is None else np.asarray(offsets)
        if places.shape != shapes.shape or places.dtype.kind not in "iu":
            raise ValueError("offsets must be one pair of integers (x, y) for each layer")
        canvas = canvas_shape or (places[:, ::-1] + shapes).max(axis=0).tolist()
        keywords = {"canvas_shape": canvas, **options}
        self._blender = _core.Blender(call.session, pictures, places.tolist(), keywords)

    def owners(self) -> AnyArray:
        """uint16 over the canvas: the layer that owns each pixel, or 65535."""
        owners: AnyArray = self._call.result(self._blender.owners(), np.uint16)
        return owners

    def weights(self) -> list[AnyArray]:
        """uint16 in each layer's shape. Those of a covered pixel add up to `weight_total`."""
        return [self._call.result(weight, np.uint16) for weight in self._blender.weights()]

    def blend(self, pictures: Sequence[Array]) -> Array:
        """The panorama (H, W, 4) of one frame: a uint8 or uint16 picture for each layer."""
        call = Call(*pictures, context=self._call.context)
        panorama = self._blender.blend([call.picture(picture) for picture in pictures])
        return cast(Array, call.result(panorama, (channel_type(as_array(pictures[0]), "image"), 4)))
