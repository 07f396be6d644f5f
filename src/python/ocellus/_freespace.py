"""Free space and occupancy maps. The ground frame has x forward, y left and z up, in metres."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
from ._call import VECTOR3, AnyArray, Array, Call, lists_options
from ._depth import Camera, Scale, send_depth
from ._options import OccupancyOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

OCCUPIED = 0
UNKNOWN = 127
FREE = 255

_STATUSES = ("found", "contradicted", "assumed", "not_found", "no_depth", "absurd_depth")
_GROUND = np.dtype(
    [
        ("status", "i4"),
        ("camera", VECTOR3),
        ("measured", VECTOR3),
        ("support", "f4"),
        ("axes", "f4", (3, 3)),
    ]
)
_STIXEL = np.dtype(
    [(name, "i4") for name in ("ending", "near_row", "far_row", "foot_row", "top_row")]
    + [(name, "f4") for name in ("near_range", "free_range", "x", "y", "height")]
)


class FreeSpaceOptions(_options.FreeSpaceOptions, total=False):
    preset: Literal["road", "indoor"] | None
    plain_rule: tuple[float, float]


class MapExtent(NamedTuple):
    """Where a top-down map lies. As in ROS, x grows along a row, row 0 has the greatest y, and the
    origin is the lower-left corner."""

    height: int
    width: int
    cell_size: float
    origin_x: float
    origin_y: float


@dataclass(frozen=True)
class Ground:
    """The ground plane, and the camera's place over it.

    Attributes:
        status: "found", "contradicted" or "assumed" if there is a ground frame; otherwise
            "not_found", "no_depth" or "absurd_depth", and then nothing is free.
        description: One sentence for a person.
        camera_height, pitch, roll: As used, in metres and degrees.
        support: The share of the measured pixels that lie on the ground.
        axes: The rows are the ground frame's x, y and z in the camera frame.
    """

    status: str
    description: str
    camera_height: float
    pitch: float
    roll: float
    support: float
    axes: NDArray[np.float32]


@dataclass(frozen=True)
class FreeSpace(Generic[Array]):
    """What one frame shows of the ground.

    Attributes:
        mask: uint8 (H, W): OCCUPIED for obstacles, FREE for ground, else UNKNOWN.
        free: uint8 (H, W): 255 in each column's free run.
        stixels: A record for each column: ending (0 unknown, 1 open, 2 obstacle, 3 drop), near_row,
            far_row, foot_row, top_row, near_range, free_range, the boundary's x and y, and height.
        polar: The states of the column-by-range grid.
        map: The states from above, where `extent` says.
    """

    _ground: Array = field(repr=False)
    mask: Array
    free: Array
    stixels: Array
    polar: Array
    map: Array
    extent: MapExtent

    @property
    def ground(self) -> Ground:
        """The ground plane that was found, or why none was."""
        record = np.asarray(self._ground)[0]
        height, pitch, roll = record["camera"].tolist()
        description = _core.describe_ground(record.tobytes())
        status, support = _STATUSES[record["status"]], float(record["support"])
        return Ground(status, description, height, pitch, roll, support, record["axes"])


@lists_options(_options.FreeSpaceOptions, "Options, with the defaults of the road preset")
def free_space(
    depth: Array, camera: Camera, *, scale: Scale = None, **options: Unpack[FreeSpaceOptions]
) -> FreeSpace[Array]:
    """Finds the ground, the obstacles on it, and how far it is free.

    Args:
        depth, camera, scale: As for `depth_to_meters`.
        preset: "road" (the default) or "indoor"; the other options change it. See `choose_preset`.
        plain_rule: (threshold, bottom share), to classify pixels with no ground model.

    Check `ground.status` before trusting the result.
    """
    call = Call(depth)
    arrays, extent = _core.free_space(call.session, send_depth(call, depth, camera, scale), options)
    ground, mask, free, stixels, polar, cells = arrays
    return FreeSpace(
        call.result(ground, _GROUND),
        call.result(mask, np.uint8),
        call.result(free, np.uint8),
        call.result(stixels, _STIXEL),
        call.result(polar, np.uint8),
        call.result(cells, np.uint8),
        MapExtent(*extent),
    )


def choose_preset(
    depth: AnyArray,
    camera: Camera,
    *,
    scale: Scale = None,
    camera_height: float | None = None,
    pitch: float | None = None,
    roll: float | None = None,
) -> Literal["road", "indoor"] | None:
    """The preset of `free_space` that suits a frame, or None if neither finds the ground.

    It is "road" if the camera is high and sees ground farther off than a room's. The arguments
    are those of `free_space`.
    """
    call = Call(depth)
    known = {"camera_height": camera_height, "pitch": pitch, "roll": roll}
    name = _core.choose_preset(call.session, send_depth(call, depth, camera, scale), known)
    return cast('Literal["road", "indoor"] | None', name)


def _pose_fields(pose: ArrayLike) -> tuple[list[float], list[float]]:
    matrix = np.asarray(pose, float)
    if matrix.shape not in ((3, 4), (4, 4)):
        raise ValueError(f"a pose has shape (4, 4) or (3, 4), not {matrix.shape}")
    return matrix[:3, :3].ravel().tolist(), matrix[:3, 3].tolist()


def extent_covering(poses: ArrayLike, **options: Unpack[FreeSpaceOptions]) -> MapExtent:
    """A map that holds all that `free_space`, with these options, sees from poses (N, 4, 4)."""
    path = [_pose_fields(pose) for pose in np.asarray(poses)]
    return MapExtent(*_core.extent_covering(path, options))


@lists_options(OccupancyOptions)
class OccupancyMap:
    """Log-odds occupancy on the device, fused from frames with known poses."""

    def __init__(self, extent: MapExtent, **options: Unpack[OccupancyOptions]) -> None:
        self.extent = extent
        self._call = Call()
        self._map = _core.OccupancyMap(self._call.session, extent, options)

    def integrate(self, frame: FreeSpace[Any], pose: ArrayLike) -> None:
        """Adds a frame. `pose` (4, 4) leads from the camera to a world whose z is up."""
        call = Call(frame.map, context=self._call.context)
        ground, cells = call.send(frame._ground, _GROUND), call.send(frame.map, np.uint8)
        self._map.integrate(ground, cells, frame.extent, _pose_fields(pose))

    def states(self) -> NDArray[np.uint8]:
        """OCCUPIED, UNKNOWN or FREE for each cell."""
        return np.asarray(self._call.result(self._map.states(), np.uint8))

    def log_odds(self) -> NDArray[np.float32]:
        """ln(p / (1 - p)) for each cell."""
        return np.asarray(self._call.result(self._map.log_odds(), np.float32))
