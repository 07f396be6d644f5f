"""Writes the command's inputs and reads its outputs, without the help of Ocellus."""

import csv
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import released_scenes as scenes

_PLY_TYPES = {"float": "<f4", "double": "<f8", "uchar": "u1", "ushort": "<u2", "int": "<i4"}


def save(name, content):
    """Text, an array as .npy, or a grey, RGB or RGBA picture."""
    file = Path(name)
    file.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, str):
        file.write_text(content)
    elif file.suffix == ".npy":
        np.save(file, content)
    else:
        assert cv2.imwrite(str(file), _swap_red_and_blue(content))


def _swap_red_and_blue(pixels):
    return pixels[..., [2, 1, 0, 3][: pixels.shape[2]]] if pixels.ndim == 3 else pixels


def save_room():
    save("room.png", scenes.room_picture())
    save("depth/room.png", scenes.room_millimetres())
    save("camera.yaml", f"fx: {scenes.FX}\nfy: {scenes.FY}\ncx: {scenes.CX}\ncy: {scenes.CY}\n")


def picture(file):
    pixels = cv2.imread(str(file), cv2.IMREAD_UNCHANGED)
    assert pixels is not None, file
    return _swap_red_and_blue(pixels)


def document(file):
    return json.loads(Path(file).read_text())


def table(file, columns):
    """The columns of a CSV file by name. It must start with these; more may follow."""
    header, *rows = csv.reader(Path(file).read_text().splitlines())
    names = columns.split(",")
    assert header[: len(names)] == names
    assert all(len(row) == len(header) for row in rows)
    return {name: _column([row[i] for row in rows]) for i, name in enumerate(names)}


def _column(cells):
    try:
        return np.array(cells, float)
    except ValueError:
        return np.array(cells)


def side_by_side(records, names):
    return np.stack([records[name] for name in names.split(",")], axis=-1)


def polygons(file):
    return list(ElementTree.parse(file).iter("{http://www.w3.org/2000/svg}polygon"))


def vertices(file):
    """The records of a binary PLY file."""
    header, body = Path(file).read_bytes().split(b"end_header\n", 1)
    assert b"format binary_little_endian 1.0" in header
    fields = re.findall(r"^property (\w+) (\w+)", header.decode(), re.MULTILINE)
    count = int(re.search(rb"element vertex (\d+)", header)[1])
    return np.frombuffer(body, [(name, _PLY_TYPES.get(kind, kind)) for kind, name in fields], count)


def ros_map(file):
    """The picture, resolution and origin of a map, which must have all that map_server needs."""
    text = Path(file).read_text()
    keys = dict(re.findall(r"^(\w+): *(.*)$", text, re.MULTILINE))
    assert {"image", "resolution", "origin", "negate", "occupied_thresh", "free_thresh"} <= {*keys}
    cells = picture(Path(file).parent / keys["image"].strip("\"'"))
    assert {*np.unique(cells)} <= {0, 205, 254}
    assert float(keys["free_thresh"]) < (255 - 205) / 255 < float(keys["occupied_thresh"])
    return cells, float(keys["resolution"]), json.loads(keys["origin"])


def same(first, second, *names):
    """Whether two output folders agree on these files."""
    return all((first / name).read_bytes() == (second / name).read_bytes() for name in names)
