"""The scenes that the tests of 0.2 add to those of released_scenes.py."""

from pathlib import Path

import numpy as np

STORED = Path(__file__).resolve().parent / "0.2/stored"
THREE_POINTS = np.array([[0.25, 0, 0], [0.75, 0, 0], [9, 0, 0]], np.float32)


def pair():
    """Grain at a disparity of 6."""
    grain = np.random.RandomState(5).randint(0, 256, (120, 166)).astype(np.uint8)
    return grain[:, :-6].copy(), grain[:, 6:].copy()


def corner(shift=0.0):
    """Three faces of a unit cube, moved along x."""
    u, v = np.mgrid[1:21, 1:21].reshape(2, -1) / 20
    faces = [np.c_[u, v, 0 * u], np.c_[u, 0 * u, v], np.c_[0 * u, u, v]]
    return (np.concatenate(faces) + (shift, 0, 0)).astype(np.float32)


def sweep():
    """Level ground 1.7 m below a lidar."""
    ring, step = np.mgrid[:40, :360].reshape(2, -1)
    reach, turn = 3 + 0.4 * ring, np.radians(step)
    return np.c_[reach * np.cos(turn), reach * np.sin(turn), 0 * turn - 1.7].astype(np.float32)


def cube():
    """8 x 8 x 8, with its only zero at the origin, which is 3 from the voxel [2, 2, 1]."""
    mask = np.ones((8, 8, 8), np.uint8)
    mask[0, 0, 0] = 0
    return mask


def line():
    """Dark ink along row 60."""
    drawing = np.full((120, 160), 200, np.uint8)
    drawing[60, 10:150] = 20
    return drawing
