"""The tree of frames in a recording, as ROS's tf keeps it."""

from __future__ import annotations

import bisect
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

#: x, y, z, and the quaternion's x, y, z, w.
Motion = NDArray[np.float64]

_NEAR = 0.05  # seconds before a link's first pose or after its last
_MAX_GAP = 2.0  # seconds between two poses, over which they are still interpolated


def motion_of(position: Any, rotation: Any) -> Motion:
    """From the two halves of a Pose or a Transform message."""
    return np.array(
        [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z, rotation.w], float
    )


def _matrix(motion: Motion) -> NDArray[np.float64]:
    x, y, z, w = motion[3:] / np.linalg.norm(motion[3:])
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    matrix = np.eye(4)
    matrix[:3, :3] += 2 * w * cross + 2 * cross @ cross
    matrix[:3, 3] = motion[:3]
    return matrix


def _between(first: Motion, second: Motion, share: float) -> Motion:
    start, end = (motion[3:] / np.linalg.norm(motion[3:]) for motion in (first, second))
    end = end if start @ end >= 0 else -end
    turns = np.arccos(min(float(start @ end), 1.0)) / np.pi
    # Spherical interpolation, but for its length. The sinc keeps it finite at no turn at all.
    start_weight, end_weight = (part * np.sinc(part * turns) for part in (1 - share, share))
    position = first[:3] + share * (second[:3] - first[:3])
    return np.concatenate([position, start_weight * start + end_weight * end])


@dataclass
class _Link:
    parent: str
    is_static: bool
    times: list[float] = field(default_factory=list)
    motions: list[Motion] = field(default_factory=list)

    def at(self, time: float) -> Motion | None:
        if self.is_static:
            return self.motions[-1]
        after = bisect.bisect_left(self.times, time)
        if 0 < after < len(self.times):
            start, end = self.times[after - 1 : after + 1]
            if end - start <= _MAX_GAP:
                share = (time - start) / (end - start)
                return _between(self.motions[after - 1], self.motions[after], share)
        around = range(max(after - 1, 0), min(after + 1, len(self.times)))
        nearest = min(around, key=lambda index: abs(self.times[index] - time))
        return self.motions[nearest] if abs(self.times[nearest] - time) <= _NEAR else None


class Transforms:
    """Each frame's poses in its parent. ROS 1 may start a frame's name with a slash."""

    def __init__(self) -> None:
        self._links: dict[str, _Link] = {}

    def frames(self) -> set[str]:
        """Those that have a parent."""
        return set(self._links)

    def add(self, parent: str, child: str, time: float, motion: Motion, is_static: bool) -> None:
        """A frame keeps its first parent."""
        parent, child = parent.lstrip("/"), child.lstrip("/")
        if parent == child or not np.isfinite(motion).all() or not motion[3:].any():
            return
        link = self._links.setdefault(child, _Link(parent, is_static))
        if link.parent == parent:
            place = bisect.bisect_right(link.times, time)
            link.times.insert(place, time)
            link.motions.insert(place, motion)

    def lineage(self, frame: str) -> list[str]:
        """The frame, its parent, and so on to the root."""
        frames = [frame.lstrip("/")]
        while frames[-1] in self._links:
            frames.append(self._links[frames[-1]].parent)
            if frames[-1] in frames[:-1]:
                raise LookupError(f"the frames {', '.join(frames)} are each other's parents")
        return frames

    def pose(self, frame: str, world: str | None, time: float) -> NDArray[np.float64]:
        """From `frame` to `world`, which is by default its root."""
        rising = self.lineage(frame)
        if world is None and len(rising) == 1:
            raise LookupError(f"no transform or odometry places the frame {frame!r}")
        falling = self.lineage(world or rising[-1])
        common = next((name for name in rising if name in falling), None)
        if common is None:
            raise LookupError(f"no transforms lead from the frame {frame!r} to {world!r}")
        there, back = (self._along(way[: way.index(common)], time) for way in (rising, falling))
        return np.asarray(np.linalg.solve(back, there), np.float64)

    def _along(self, frames: list[str], time: float) -> NDArray[np.float64]:
        pose = np.eye(4)
        for frame in frames:
            motion = self._links[frame].at(time)
            if motion is None:
                raise LookupError(f"the frame {frame!r} has no pose at {time:.3f} s")
            pose = _matrix(motion) @ pose
        return pose
