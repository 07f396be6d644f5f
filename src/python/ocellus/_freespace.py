"""Free space and occupancy maps. The ground frame has x forward, y left and z up, in metres."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core, _options
from ._call import VECTOR3, AnyArray, Array, Call, Out, as_array, lists_options, outs_for
from ._depth import Camera, Scale, StereoCamera, send_depth
from ._options import OccupancyOptions

if TYPE_CHECKING:
    from typing_extensions import Unpack

OCCUPIED = 0
UNKNOWN = 127
FREE = 255

_MAX_CLOUD_FIELDS = 16  # a wider array is a depth map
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
    mask: AnyArray | None


class MapExtent(NamedTuple):
    """Where a top-down map lies. As in ROS, x grows along a row, row 0 has the greatest y, and the
    origin is the lower-left corner, about which the map is turned by `yaw` radians."""

    height: int
    width: int
    cell_size: float
    origin_x: float
    origin_y: float
    yaw: float = 0.0


@dataclass(frozen=True)
class Ground:
    """The plane of the ground at the vehicle, and the sensor's place over it.

    Attributes:
        status: "found", "contradicted" or "assumed" if there is a ground frame; otherwise
            "not_found", "no_depth" or "absurd_depth", and then nothing is free.
        description: One sentence for a person.
        camera_height, pitch, roll: As used, in metres and degrees.
        support: The share of the measured pixels that lie on the ground.
        axes: The rows are the ground frame's x, y and z in the sensor's frame.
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
    """What one frame or sweep shows of the ground.

    A sweep has no `mask`, `free`, `stixels` or `polar`, and a frame no `labels`: those are empty.

    Attributes:
        mask: uint8 (H, W): OCCUPIED for obstacles, FREE for ground, else UNKNOWN.
        free: uint8 (H, W): 255 in each column's free run.
        stixels: A record for each column: ending (0 unknown, 1 open, 2 obstacle, 3 drop), near_row,
            far_row, foot_row, top_row, near_range, free_range, the boundary's x and y, and height.
        polar: The states of the column-by-range grid.
        map: The states from above, where `extent` says.
        scan: float32 (720,), as a ROS LaserScan: the distance to the first obstacle or drop at each
            of `bearings`. It is inf where there is ground and none, and NaN where nothing was seen.
        labels: uint8 (N,): FREE for a cloud's ground, OCCUPIED for obstacles, else UNKNOWN.
        quarter_turns: The columns of `stixels` and `polar` are those of the picture after so many
            quarter turns clockwise.
    """

    _ground: Array = field(repr=False)
    mask: Array
    free: Array
    stixels: Array
    polar: Array
    map: Array
    extent: MapExtent
    scan: Array
    labels: Array
    quarter_turns: int

    @property
    def bearings(self) -> NDArray[np.float64]:
        """Those of `scan`, in radians counterclockwise from straight ahead."""
        return np.linspace(-np.pi, np.pi, self.scan.shape[0], endpoint=False)

    @property
    def ground(self) -> Ground:
        """The ground plane that was found, or why none was."""
        record = np.asarray(self._ground)[0]
        height, pitch, roll = record["camera"].tolist()
        description = _core.describe_ground(record.tobytes())
        status, support = _STATUSES[record["status"]], float(record["support"])
        return Ground(status, description, height, pitch, roll, support, record["axes"])


def _send_frame(call: Call, given: AnyArray, camera: Camera, scale: Scale) -> _core.DepthInput:
    depth = as_array(given)
    if depth.dtype == np.int16 and isinstance(camera, StereoCamera):
        if scale is None:
            raise ValueError("int16 disparity needs its scale; for OpenCV's matchers give scale=16")
        depth = np.asarray(depth).clip(0).astype(np.uint16)
    return send_depth(call, depth, camera, scale)


def _send_cloud(call: Call, given: AnyArray, scale: Scale) -> _core.Memory:
    cloud = as_array(given)
    is_list = cloud.ndim == 2 and 3 <= cloud.shape[1] <= _MAX_CLOUD_FIELDS
    if scale is not None or not (is_list or cloud.shape[2:] in ((3,), (4,))):
        raise ValueError(
            f"an array of shape {cloud.shape} needs a camera, unless it is a cloud in metres: "
            "(N, 3 or more), or (H, W, 3)"
        )
    return call.send(cloud, np.float32)


def _send_options(call: Call, options: Mapping[str, object]) -> dict[str, object]:
    mask = options.get("mask")
    return {**options, "mask": None if mask is None else call.mask(mask, "mask")}


def _receive(
    call: Call,
    found: tuple[list[_core.Memory], tuple[int, int, float, float, float, float], int],
    out: object = None,
) -> FreeSpace[Any]:
    (ground, mask, free, stixels, polar, cells, scan, labels), extent, turns = found
    mask_out, free_out, map_out = outs_for(out, "mask", "free", "map")
    return FreeSpace(
        call.result(ground, _GROUND),
        call.result(mask, np.uint8, out=mask_out),
        call.result(free, np.uint8, out=free_out),
        call.result(stixels, _STIXEL),
        call.result(polar, np.uint8),
        call.result(cells, np.uint8, out=map_out),
        MapExtent(*extent),
        call.result(scan, np.float32),
        call.result(labels, np.uint8),
        turns,
    )


@lists_options(_options.FreeSpaceOptions, "Options, with the defaults of the road preset")
def free_space(
    depth: Array,
    camera: Camera | None = None,
    *,
    scale: Scale = None,
    out: FreeSpace[Any] | tuple[Out, ...] | Out = None,
    **options: Unpack[FreeSpaceOptions],
) -> FreeSpace[Array]:
    """Finds the ground, the obstacles on it, and how far it is free.

    Args:
        depth, camera, scale: As for `depth_to_meters`. Without a camera, the first is a lidar's
            sweep (N, 3 or more), with x forward, y left, z up and the sensor at the origin.
        preset: "road" (the default) or "indoor"; the other options change it. See `choose_preset`.
        plain_rule: (threshold, bottom share), to classify pixels with no ground model.
        mask: (H, W). Pixels at which it is 0, such as the robot's own, are left out.
        out: Takes the result's `mask`, `free` and `map`.

    Check `ground.status` before trusting the result.
    """
    call = Call(depth)
    keywords = _send_options(call, options)
    if camera is None:
        found = _core.sweep_space(call.session, _send_cloud(call, depth, scale), keywords)
    else:
        found = _core.frame_space(call.session, _send_frame(call, depth, camera, scale), keywords)
    return _receive(call, found, out)


def choose_preset(
    depth: AnyArray,
    camera: Camera | None = None,
    *,
    scale: Scale = None,
    camera_height: float | None = None,
    pitch: float | None = None,
    roll: float | None = None,
    mask: AnyArray | None = None,
) -> Literal["road", "indoor"] | None:
    """The preset of `free_space` that suits a frame or sweep, or None if neither finds the ground.

    It is "road" if the sensor is high and sees ground farther off than a room's. The arguments
    are those of `free_space`.
    """
    call = Call(depth)
    known = _send_options(
        call, {"camera_height": camera_height, "pitch": pitch, "roll": roll, "mask": mask}
    )
    if camera is None:
        name = _core.sweep_preset(call.session, _send_cloud(call, depth, scale), known)
    else:
        name = _core.frame_preset(call.session, _send_frame(call, depth, camera, scale), known)
    return cast('Literal["road", "indoor"] | None', name)


def _pose_fields(pose: ArrayLike) -> tuple[list[float], list[float]]:
    matrix = np.asarray(as_array(pose), float)
    if matrix.shape not in ((3, 4), (4, 4)):
        raise ValueError(f"a pose has shape (4, 4) or (3, 4), not {matrix.shape}")
    if not np.allclose(matrix[3:], (0, 0, 0, 1)):
        raise ValueError("a pose must end in the row 0, 0, 0, 1; is it transposed?")
    return matrix[:3, :3].ravel().tolist(), matrix[:3, 3].tolist()


def extent_covering(poses: ArrayLike, **options: Unpack[FreeSpaceOptions]) -> MapExtent:
    """A map that holds all that `free_space`, with these options, sees from poses (N, 4, 4)."""
    path = [_pose_fields(pose) for pose in np.asarray(as_array(poses))]
    return MapExtent(*_core.extent_covering(path, options))


@lists_options(OccupancyOptions)
class OccupancyMap:
    """Log-odds occupancy on the device, fused from frames with known poses."""

    def __init__(self, extent: MapExtent, **options: Unpack[OccupancyOptions]) -> None:
        self._call = Call()
        self._map = _core.OccupancyMap(self._call.session, MapExtent(*extent), options)

    @classmethod
    def load(
        cls, file: str | os.PathLike[str], **options: Unpack[OccupancyOptions]
    ) -> OccupancyMap:
        """Goes on from the YAML file of a ROS map, with the evidence that `save` stored, if any."""
        loaded = cls.__new__(cls)
        loaded._call = Call()
        loaded._map = _core.OccupancyMap(loaded._call.session, file, options)
        return loaded

    def save(self, file: str | os.PathLike[str]) -> None:
        """Writes the YAML file of a ROS map, and beside it the picture and the evidence."""
        self._map.save(file)

    @property
    def extent(self) -> MapExtent:
        """Where the map lies now."""
        return MapExtent(*self._map.extent())

    def center_on(self, pose: ArrayLike) -> None:
        """Moves the map so that the pose is in its middle, and forgets what falls off it."""
        self._map.center_on(_pose_fields(pose))

    def cover(self, area: MapExtent) -> None:
        """Grows the map until it holds `area` too."""
        self._map.cover(area)

    def observe(
        self,
        depth: Array,
        camera: Camera,
        pose: ArrayLike,
        *,
        scale: Scale = None,
        **options: Unpack[FreeSpaceOptions],
    ) -> FreeSpace[Array]:
        """Adds and returns a depth frame's `free_space`.

        The ground is sought where the pose and the frames before put it, and is assumed there if
        it is out of view.
        """
        call = Call(depth, context=self._call.context)
        sent = _send_frame(call, depth, camera, scale)
        found = self._map.observe(sent, _pose_fields(pose), _send_options(call, options))
        return _receive(call, found)

    def integrate(self, frame: FreeSpace[Any], pose: ArrayLike) -> None:
        """Adds a frame or sweep. `pose` (4, 4) leads from the sensor to a world whose z is up."""
        call = Call(frame.map, context=self._call.context)
        ground, cells = call.send(frame._ground, _GROUND), call.send(frame.map, np.uint8)
        self._map.integrate(ground, cells, frame.extent, _pose_fields(pose))

    def states(self) -> NDArray[np.uint8]:
        """OCCUPIED, UNKNOWN or FREE for each cell."""
        return np.asarray(self._call.result(self._map.states(), np.uint8))

    def log_odds(self) -> NDArray[np.float32]:
        """ln(p / (1 - p)) for each cell."""
        return np.asarray(self._call.result(self._map.log_odds(), np.float32))
