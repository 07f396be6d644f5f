"""Free space and occupancy maps. The ground frame has x forward, y left and z up, in metres."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._call import VECTOR3, Array, Call
from ._depth import Camera, Scale, send_depth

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


class FreeSpaceOptions(TypedDict, total=False):
    preset: Literal["road", "indoor"]
    max_range: float
    half_width: float
    cell_size: float
    min_obstacle_height: float
    clearance: float
    sill_height: float
    min_drop: float
    cross_fall: float
    min_obstacle_pixels: int
    min_hanging_area: float
    max_gap: float
    disparity_noise: float
    depth_noise: float
    camera_height: float
    pitch: float
    roll: float
    min_camera_height: float
    max_camera_height: float
    max_pitch: float
    max_roll: float
    method: Literal["viterbi", "threshold"]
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


def free_space(
    depth: Array, camera: Camera, *, scale: Scale = None, **options: Unpack[FreeSpaceOptions]
) -> FreeSpace[Array]:
    """Finds the ground, the obstacles on it, and how far it is free.

    Args:
        depth, camera, scale: As for `depth_to_meters`.
        preset: "road" (the default) or "indoor"; the other options change it.
        max_range, half_width, cell_size: The grids, in metres.
        min_obstacle_height, clearance: What lies between these heights blocks.
        camera_height, pitch, roll: Metres and degrees. What is not given is estimated.
        method: How the boundary is chosen.
        plain_rule: (threshold, bottom share), to classify pixels with no ground model.

    docs/freespace.md has the rest. Check `ground.status` before trusting the result.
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


def _pose_fields(pose: ArrayLike) -> tuple[list[float], list[float]]:
    matrix = np.asarray(pose, float)
    if matrix.shape not in ((3, 4), (4, 4)):
        raise ValueError(f"a pose has shape (4, 4) or (3, 4), not {matrix.shape}")
    return matrix[:3, :3].ravel().tolist(), matrix[:3, 3].tolist()


def extent_covering(poses: ArrayLike, **options: Unpack[FreeSpaceOptions]) -> MapExtent:
    """A map that holds all that `free_space`, with these options, sees from poses (N, 4, 4)."""
    path = [_pose_fields(pose) for pose in np.asarray(poses)]
    return MapExtent(*_core.extent_covering(path, options))


class OccupancyOptions(TypedDict, total=False):
    hit: float
    miss: float
    min_probability: float
    max_probability: float


class OccupancyMap:
    """Log-odds occupancy on the device, fused from frames with known poses.

    `hit` and `miss` are the probabilities that a cell is occupied when one frame calls it occupied
    or free. Belief stays between `min_probability` and `max_probability`.
    """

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
