"""Takes a ROS 1 or ROS 2 bag to a map that nav2 loads. Needs `pip install 'ocellus[ros]'`.

python bag_to_map.py drive.mcap map.yaml [--topic /camera/depth/image_rect_raw]
"""

import argparse
import sys
from typing import Literal

import numpy as np
from numpy.typing import NDArray

import ocellus
from ocellus.ros import Bag, DepthFrame, Sweep

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("bag")
parser.add_argument("map", help="the YAML file to write")
parser.add_argument("--topic", help="of depth or of clouds; else the only one, clouds first")
parser.add_argument("--world", help="the map's frame; else the root of the tf tree")
parser.add_argument("--preset", choices=["road", "indoor"], default="indoor")
parser.add_argument("--min-range", type=float, help="a cloud's nearer points are the robot's own")
arguments = parser.parse_args()
preset: Literal["road", "indoor"] = arguments.preset


def add(fused: ocellus.OccupancyMap, message: DepthFrame | Sweep, pose: NDArray[np.float64]) -> str:
    """Adds one message to the map, and returns the status of its ground."""
    if isinstance(message, DepthFrame):
        depth, camera, scale = message.depth, message.camera, message.scale
        return fused.observe(depth, camera, pose, scale=scale, preset=preset).ground.status
    # Turned to the world's axes, a cloud has z up however its sensor is mounted.
    level = np.eye(4)
    level[:3, 3] = pose[:3, 3]
    points = message.points @ pose[:3, :3].T
    found = ocellus.free_space(points, preset=preset, min_range=arguments.min_range)
    fused.integrate(found, level)
    return found.ground.status


def fuse(bag: Bag) -> ocellus.OccupancyMap:
    """The map of all messages that have a pose."""
    types = [bag.topics.get(arguments.topic)] if arguments.topic else list(bag.topics.values())
    read = bag.clouds if "sensor_msgs/msg/PointCloud2" in types else bag.depth
    fused = None
    used = 0
    for message in read(arguments.topic):
        try:
            pose = bag.pose(message.frame, message.time, arguments.world)
        except LookupError as error:
            print(f"left out the message at {message.time:.3f} s: {error}", file=sys.stderr)
            continue
        area = ocellus.extent_covering([pose], preset=preset)
        fused = fused or ocellus.OccupancyMap(area)
        fused.cover(area)
        used += add(fused, message, pose) in ("found", "assumed")
    if fused is None or used == 0:
        raise LookupError("no message has both a pose and the ground in view")
    print(f"fused {used} messages")
    return fused


try:
    with Bag(arguments.bag) as recording:
        fuse(recording).save(arguments.map)
except (LookupError, ocellus.FileError) as failure:
    sys.exit(str(failure))
