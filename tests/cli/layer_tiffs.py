"""TIFF layers with tags that Pillow and OpenCV cannot write or read at every depth."""

import struct

import numpy as np
from PIL import ImageCms

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
FORMATS = {3: "H", 4: "I", 5: "I", 7: "B", 16: "Q"}


def save_tiff(file, pixels, position=(0, 0), profile=b"", rows=16):
    """An uncompressed TIFF with straight alpha, of any depth, at 150 dots per inch."""
    height, width, channels = pixels.shape
    strips = [pixels[y : y + rows].tobytes() for y in range(0, height, rows)]
    starts = np.cumsum([8, *map(len, strips)]).tolist()
    tags = {
        256: (4, [width]),
        257: (4, [height]),
        258: (3, [8 * pixels.itemsize] * channels),
        262: (3, [2 if channels > 2 else 1]),
        273: (4, starts[:-1]),
        277: (3, [channels]),
        278: (4, [rows]),
        279: (4, list(map(len, strips))),
        282: (5, [150, 1]),
        283: (5, [150, 1]),
        286: (5, [position[0], 150]),
        287: (5, [position[1], 150]),
        **({338: (3, [2])} if channels % 2 == 0 else {}),
        339: (3, ["_uif".index(pixels.dtype.kind)] * channels),
        **({34675: (7, profile)} if profile else {}),
    }
    body, entries = b"".join(strips), b""
    for tag, (kind, values) in tags.items():
        data = struct.pack(f"<{len(values)}{FORMATS[kind]}", *values)
        if len(data) > 4:
            data, body = struct.pack("<I", 8 + len(body)), body + data
        entries += struct.pack("<HHI4s", tag, kind, len(values) // (2 if kind == 5 else 1), data)
    header = b"II*\0" + struct.pack("<I", 8 + len(body))
    file.write_bytes(header + body + struct.pack("<H", len(tags)) + entries + bytes(4))


def tags_of(file):
    """The first page's tags, of a classic TIFF or a BigTIFF."""
    data = file.read_bytes()
    word, count, start = ("Q", "Q", 8) if data[2] == 43 else ("I", "H", 4)
    (at,) = struct.unpack_from(f"<{word}", data, start)
    entry, tags = struct.Struct(f"<HH{word}{struct.calcsize(word)}s"), {}
    for i in range(struct.unpack_from(f"<{count}", data, at)[0]):
        tag, kind, length, value = entry.unpack_from(
            data, at + struct.calcsize(count) + i * entry.size
        )
        layout = f"<{length * (2 if kind == 5 else 1)}{FORMATS.get(kind, 'B')}"
        if struct.calcsize(layout) > len(value):
            value = data[struct.unpack(f"<{word}", value)[0] :]
        values = struct.unpack_from(layout, value)
        tags[tag] = (values[0] / values[1],) if kind == 5 else values
    return tags


def box_of(file):
    tags = tags_of(file)
    x, y = (round(tags[286 + axis][0] * tags[282 + axis][0]) for axis in (0, 1))
    return x, y, tags[256][0], tags[257][0]
