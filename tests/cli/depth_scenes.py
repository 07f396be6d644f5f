"""A crate on a floor as a depth camera sees it, and a reader of the maps made from it."""

import cv2
import numpy as np
import yaml

from pictures import read

WIDTH, HEIGHT, FOCAL, BASELINE = 320, 240, 260.0, 0.1
CAMERA_HEIGHT = 0.3
CRATE = np.array([[1.52, 0.21, 0], [1.82, 0.59, 0.3]])  # ahead and to the left
OCCUPIED, UNKNOWN, FREE = 100, -1, 0  # as map_server publishes them


def rotation(yaw=0.0, pitch=10.0):
    """From the camera frame to a world with z up."""
    yaw, pitch = np.radians([yaw, pitch])
    heading = np.array([np.cos(yaw), np.sin(yaw), 0])
    forward = heading * np.cos(pitch) - [0, 0, np.sin(pitch)]
    right = np.array([np.sin(yaw), -np.cos(yaw), 0])
    return np.column_stack([right, np.cross(forward, right), forward])


def render(x=0.0, y=0.0, yaw=0.0, crate=CRATE):
    """The depth of a floor with the crate on it."""
    v, u = np.indices((HEIGHT, WIDTH))
    rays = np.dstack([(u - 159.5) / FOCAL, (v - 119.5) / FOCAL, np.ones(u.shape)]) @ rotation(yaw).T
    floor = np.where(rays[..., 2] < 0, -CAMERA_HEIGHT / rays[..., 2], np.inf)
    slabs = (crate - [x, y, CAMERA_HEIGHT])[:, None, None] / rays
    enter, leave = slabs.min(0).max(2), slabs.max(0).min(2)
    depth = np.minimum(floor, np.where((enter < leave) & (enter > 0), enter, np.inf))
    return np.where(depth < 12, depth, 0).astype(np.float32)


def write_depth(file, depth):
    file.parent.mkdir(exist_ok=True)
    assert cv2.imwrite(str(file), np.round(depth * 1000).astype(np.uint16))
    return file


def write_camera(folder):
    file = folder / "camera.yaml"
    file.write_text(
        f"width: {WIDTH}\nheight: {HEIGHT}\nfx: {FOCAL}\nfy: {FOCAL}\ncx: 159.5\ncy: 119.5\n"
    )
    return file


def load_as_map_server(file):
    """Follows map_server's documented trinary rule, and returns the state at a place."""
    meta = yaml.safe_load(file.read_text())
    assert meta["negate"] == 0
    occupancy = (255 - read(file.parent / meta["image"])[::-1]) / 255
    grid = np.select(
        [occupancy > meta["occupied_thresh"], occupancy < meta["free_thresh"]],
        [OCCUPIED, FREE],
        UNKNOWN,
    )

    def state(x, y):
        column, row = np.floor((np.array([x, y]) - meta["origin"][:2]) / meta["resolution"])
        assert min(column, row) >= 0
        return grid[int(row), int(column)]

    return state
