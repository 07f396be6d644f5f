"""Tiny scenes whose truth is known, for the tests of the package and of the command."""

from pathlib import Path

import numpy as np

STORED = Path(__file__).resolve().parent / "stored"

# The room: a level floor and a wall across the view. Metres and degrees.
SHAPE = (120, 160)
FX, FY, CX, CY = 130.0, 130.0, 79.5, 59.5
HEIGHT, PITCH, WALL = 0.6, 15.0, 3.0
BASELINE = 0.1
_SIN, _COS = np.sin(np.radians(PITCH)), np.cos(np.radians(PITCH))
FLOOR_NORMAL = (0, -_COS, -_SIN)
WALL_NORMAL = (0, _SIN, -_COS)
ON_FLOOR, ON_WALL = (100, 80), (35, 80)  # row and column

PAGE_CORNERS = [(39.5, 29.5), (119.5, 29.5), (119.5, 89.5), (39.5, 89.5)]
SURVEY_ORIGIN = np.array([500000.001, 4000000.002, 120.003])


def _floor_and_wall():
    down = np.tile(((np.arange(SHAPE[0]) - CY) / FY)[:, None], SHAPE[1])
    return HEIGHT / np.maximum(down * _COS + _SIN, 1e-9), WALL / (_COS - down * _SIN)


def room_depth():
    return np.minimum(*_floor_and_wall()).astype(np.float32)


def room_millimetres(noise=0.0):
    """`noise` is the deviation at 1 m."""
    z = room_depth()
    z = z + noise * z * z * np.random.RandomState(1).standard_normal(SHAPE)
    return np.round(1000 * z).astype(np.uint16)


def room_disparity():
    return (FX * BASELINE / room_depth()).astype(np.float32)


def room_picture():
    floor, wall = _floor_and_wall()
    return np.where((floor < wall)[..., None], (150, 100, 50), (200, 210, 220)).astype(np.uint8)


def room_pose(x=0.0):
    """From the camera to a world whose z is up, after driving `x` towards the wall."""
    return np.array([[0, -_SIN, _COS, x], [-1, 0, 0, 0], [0, -_COS, -_SIN, HEIGHT], [0, 0, 0, 1]])


def cell_at(states, cell_size, origin, x, y):
    """The cell of a top-down map that holds a point."""
    row = len(states) - 1 - int((y - origin[1]) // cell_size)
    return states[row, int((x - origin[0]) // cell_size)]


def page():
    """A light sheet of 80 x 60 on a dark desk."""
    picture = np.full((*SHAPE, 3), 40, np.uint8)
    picture[30:90, 40:120] = 220
    return picture


def two_pages():
    """A sheet of 80 x 60 and a card of 30 x 30."""
    picture = np.full((*SHAPE, 3), 40, np.uint8)
    picture[30:90, 20:100] = picture[10:40, 120:150] = 220
    return picture


def broken_line():
    """A drawing of row 20, from column 10 to 109, with gaps of one pixel and of five."""
    drawing = np.zeros((40, 120), np.uint8)
    drawing[20, 10:110] = 255
    drawing[20, 40] = drawing[20, 70:75] = 0
    return drawing


def blotches():
    """Texture, on which any change of an option shows."""
    coarse = np.random.RandomState(2).randint(60, 190, (18, 23, 3))
    grain = np.random.RandomState(3).randint(-12, 13, (*SHAPE, 3))
    return (coarse.repeat(7, 0).repeat(7, 1)[: SHAPE[0], : SHAPE[1]] + grain).astype(np.uint8)


def one_site():
    """16 x 8, with its only zero in row 2 and column 1."""
    mask = np.full((8, 16), 255, np.uint8)
    mask[2, 1] = 0
    return mask


def site_distances(row_spacing=1, column_spacing=1, wrap=False):
    rows, columns = np.indices((8, 16))
    across = np.abs(columns - 1)
    across = np.minimum(across, 16 - across) if wrap else across
    return np.hypot((rows - 2) * row_spacing, across * column_spacing)


def site_arcs(canvas=(8, 16), first_row=0):
    """Radians to that site, where the mask is a part of an equirectangular canvas."""
    rows, columns = np.indices((8, 16))
    latitude = (rows + first_row + 0.5 - canvas[0] / 2) * np.pi / canvas[0]
    turn, site = (columns - 1) * 2 * np.pi / canvas[1], latitude[2, 1]
    cosine = np.sin(latitude) * np.sin(site) + np.cos(latitude) * np.cos(site) * np.cos(turn)
    return np.arccos(np.clip(cosine, -1, 1))


def layers():
    """Two RGBA layers of a 64 x 32 canvas: grey 100 in columns 0 to 39, and 200 from 24 on."""
    left, right = np.zeros((2, 32, 64, 4), np.uint8)
    left[:, :40] = (100, 100, 100, 255)
    right[:, 24:] = (200, 200, 200, 255)
    return left, right


def cloud(count=60, seed=4):
    return np.random.RandomState(seed).random_sample((count, 3)).astype(np.float32)


def brute_force(points, queries):
    """For each query, the distances and indices of all points, nearest first."""
    distances = np.linalg.norm(queries[:, None].astype(float) - points, axis=2)
    return np.sort(distances), np.argsort(distances)


def sheet():
    """A lattice of 6 x 5 points, 0.25 apart, in the plane z = 2."""
    return np.array([(x / 4, y / 4, 2) for y in range(5) for x in range(6)], np.float32)
