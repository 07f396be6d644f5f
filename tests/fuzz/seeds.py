"""Writes small valid files for each fuzz target into FOLDER/TARGET/: seeds.py FOLDER."""

import struct
import sys
import zlib
from pathlib import Path

POINTS = struct.pack("<8f", 1, 2, 3, 0.5, 4, 5, 6, 0.25)


def npy(descr: str, shape: str, fortran: bool = False) -> bytes:
    header = f"{{'descr': '{descr}', 'fortran_order': {fortran}, 'shape': ({shape}), }}\n"
    return b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + POINTS


def pcd(encoding: str, body: bytes) -> bytes:
    return (
        "# comment\nVERSION 0.7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U\nCOUNT 1 1 1 1\n"
        f"WIDTH 1\nHEIGHT 2\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 2\nDATA {encoding}\n"
    ).encode() + body


def las() -> bytes:
    """Version 1.4 with one point of format 0, whose extra bytes an extended record describes."""
    header = struct.pack("<4s20x2B68xH2IBHI20x", b"LASF", 1, 4, 375, 375, 0, 0, 22, 1)
    header += struct.pack("<6d56xQIQ120x", 0.01, 0.01, 0.01, 0, 0, 0, 397, 1, 1)
    extra = struct.pack("<2x16sHQ32x2x2B108sd72x", b"LASF_Spec", 4, 192, 3, 8, b"height", 0.5)
    return header + POINTS[:22] + extra


def ply(encoding: str, body: bytes) -> bytes:
    return (
        f"ply\nformat {encoding} 1.0\ncomment c\nelement face 1\nproperty list uchar int v\n"
        "element vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
        "property float curvature\nend_header\n"
    ).encode() + body


def ros_camera(shift: int) -> bytes:
    return (
        "image_width: 640\nimage_height: 480\ncamera_matrix:\n  rows: 3\n"
        "  data: [500, 0, 320, 0, 500, 240, 0, 0, 1]\ndistortion_model: equidistant\n"
        f"D: [0.1, 0, 0, 0]\nP: [500, 0, 320, {shift}, 0, 500, 240, 0, 0, 0, 1, 0]\n"
    ).encode()


def png(bits: int, color_type: int) -> bytes:
    chunks = {
        b"IHDR": struct.pack(">2I2B3x", 2, 2, bits, color_type),
        b"PLTE": bytes(6),
        b"tRNS": bytes(2),
        b"eXIf": EXIF,
        b"IDAT": zlib.compress(bytes(20)),
        b"IEND": b"",
    }
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(f">I4s{len(body)}sI", len(body), name, body, zlib.crc32(name + body))
        for name, body in chunks.items()
    )


def jpeg(channels: int) -> bytes:
    """One block of mid grey: each Huffman table has one code, for no difference and no detail."""
    numbers = range(1, channels + 1)
    frame = b"".join(bytes([number, 0x11, 0]) for number in numbers)
    scan = b"".join(bytes([number, 0]) for number in numbers)
    segments = {
        0xE1: b"Exif\0\0" + EXIF,
        0xDB: b"\0" + b"\1" * 64,
        0xC0: struct.pack(">B2HB", 8, 5, 7, channels) + frame,
        0xC4: b"\x00\x01" + bytes(16) + b"\x10\x01" + bytes(16),
        0xDA: bytes([channels]) + scan + b"\0\x3f\0",
    }
    marked = (struct.pack(">2BH", 0xFF, k, len(body) + 2) + body for k, body in segments.items())
    return b"\xff\xd8" + b"".join(marked) + b"\0\xff\xd9"


def tiff(own_tags: dict[int, int]) -> bytes:
    strip = {} if 322 in own_tags else {273: 8, 279: 256}
    tags = sorted({256: 2, 257: 2, **strip, **own_tags}.items())
    entries = b"".join(struct.pack("<2H2I", tag, 4, 1, value) for tag, value in tags)
    return b"II*\0" + struct.pack("<I256sH", 264, POINTS * 8, len(tags)) + entries + bytes(4)


def stack(description: bytes) -> bytes:
    """A TIFF of two pages of 2x2 bytes, which share their pixels and their description."""
    tags = {256: 2, 257: 2, 258: 8, 262: 1, 273: 8, 279: 4}
    entries = [struct.pack("<2H2I", tag, 4, 1, value) for tag, value in tags.items()]
    entries.insert(4, struct.pack("<2H2I", 270, 2, len(description), 12))
    page = struct.pack("<H", len(entries)) + b"".join(entries)
    first = 12 + len(description)
    pages = page + struct.pack("<I", first + len(page) + 4) + page + bytes(4)
    return b"II*\0" + struct.pack("<I4s", first, POINTS) + description + pages


def nifti() -> bytes:
    """Version 1, with 2x2x2 floats."""
    header = struct.pack("<i36x8h14x2h2x8f", 348, 3, 2, 2, 2, 1, 1, 1, 1, 16, 32, *[1] * 8)
    return header + struct.pack("<3f224x4s4x", 352, 2, 1, b"n+1") + POINTS


def bmp(header: bytes) -> bytes:
    return struct.pack("<2s8xI", b"BM", 14 + len(header)) + header + POINTS


# Sixteen literal bytes, then a back-reference that repeats them.
LZF = b"\x0f" + POINTS[:16] + b"\xe0\x07\x0f"
ARRAYS = [
    npy("<f4", "2, 4"),
    npy(">f2", "2, 2, 4", True),
    npy("|b1", "32,"),
    npy("<i8", "1, 4"),
]
EXIF = b"II*\0" + struct.pack("<IH2H2I", 8, 1, 0x112, 3, 1, 6)
NETPBM = [
    b"P2\n# c\n2 1\n255\n0 9\n",
    b"P5 4 4 65535\n" + POINTS,
    b"P6 2 2 255\n" + POINTS[:12],
    b"P7\nWIDTH 2\nHEIGHT 2\nDEPTH 4\nMAXVAL 999\nTUPLTYPE RGB_ALPHA\nENDHDR\n" + POINTS,
    b"Pf\n4 2\n-1.0\n" + POINTS,
]

SEEDS = {
    "png": [png(*kind) for kind in ((1, 0), (8, 2), (4, 3), (16, 4), (8, 6))],
    "jpeg": [jpeg(channels) for channels in (1, 3, 4)],
    "tiff": [
        tiff({258: 8, 262: 2, 277: 4, 338: 1, 274: 6}),
        tiff({258: 32, 262: 1, 339: 3, 286: 2, 33300: 9, 33301: 9}),
        tiff({258: 16, 262: 1, 277: 2, 284: 2, 278: 1}),
        tiff({258: 16, 262: 2, 277: 4, 338: 1, 339: 3}),
        tiff({258: 1, 262: 0, 259: 32773}),
        tiff({258: 8, 262: 5, 277: 4}),
        tiff({258: 12, 262: 0, 277: 2, 338: 0}),
        tiff({258: 64, 262: 2, 277: 3, 339: 2}),
        tiff({258: 8, 262: 1, 322: 16, 323: 16, 324: 8, 325: 256}),
    ],
    "bmp": [
        bmp(struct.pack("<IiiHHI20x4I", 56, 2, -2, 1, bits, 3, 0xF00, 0xF0, 0xF, 0xF000))
        for bits in (16, 32)
    ]
    + [bmp(struct.pack("<I4H6x", 12, 2, 2, 1, 1))],
    "program_cache": [
        b"key\0" + b"0" * 20,
        b"\nAB/HASH\n",
        b"BC\xc0\xde" + struct.pack("<3I", 0x1435, 1, 7),
        struct.pack("<4s36xQ10x2H2x4xI56x", b"\x7fELF", 64, 64, 1, 3),
    ],
    "stack": [
        *ARRAYS,
        nifti(),
        tiff({258: 16, 262: 1, 277: 2, 284: 2, 278: 1}),
        stack(b"ImageJ=1.5\nimages=2\nslices=2\nchannels=1\nspacing=2\nunit=um\n\0"),
        stack(
            b'<OME><Image><Pixels DimensionOrder="XYZCT" SizeZ="2" SizeC="1" SizeT="1" '
            b'PhysicalSizeZ="2" PhysicalSizeZUnit="nm"><TiffData/></Pixels></Image></OME>\0'
        ),
    ],
    "layers": [png(8, 6), png(16, 4), tiff({258: 8, 262: 2, 277: 4, 338: 2, 282: 1, 286: 2})],
    "array_picture": ARRAYS + NETPBM,
    "containers": [
        struct.pack("<4sI8sI", b"RIFF", 12 + len(EXIF), b"WEBPEXIF", len(EXIF)) + EXIF,
        struct.pack("<2s12xIii", b"BM", 40, 2, -2),
    ],
    "offsets": [
        b"Title\ny;x;file\n1;-2;a.png\n3;4;left\\b.tif\n",
        b"# file x y\na 0 0\nB.TIF 1 2\n",
    ],
    "names": [b"x/a_depth.png\nrgb-a.jpg\n1305031102.175304.png\na.crop12.png\na.preview.jpg\n"],
    "options": [b"12\n0,5\n640x480\n1,2.5,-3\n", b"18446744073709551615\n"],
    "text": [b'\xef\xbb\xbf# note\r\n"a b";1,5;2\r\n3\t4e1 # c\n[1, 2; nan -inf]\n'],
    "npy": ARRAYS,
    "cloud_npy": ARRAYS,
    "las": [las()],
    "netpbm": NETPBM,
    "calibration": [
        b"fx: 500\nfy: 500\ncx: 320\ncy: 240\nbaseline: 0,1\ndepth_scale: 1000\nk1: 0\n",
        b'{"intrinsic": {"fx": 500, "fy": 500, "u0": 320, "v0": 240}, "d": [[0, 0, 0, 0]]}',
        ros_camera(0) + b"\f" + ros_camera(-50),
        b"%YAML:1.0\n---\nQ: !!opencv-matrix\n  data: [1,0,0,-320,0,1,0,-240,0,0,0,500,0,0,8,0]\n",
        b"<?xml?><opencv_storage><M1><data>500 0 320 0 500 240 0 0 1</data></M1></opencv_storage>",
        b"P2: 500 0 320 0 0 500 240 0 0 0 1 0\nP3: 500 0 320 -50 0 500 240 0 0 0 1 0\n",
        b"S_02: 640 480\nK_02: 5 0 3 0 5 2 0 0 1\nP_rect_02: 5 0 3 0 0 5 2 0 0 0 1 0\n",
        b"cam0=[500 0 320; 0 500 240; 0 0 1]\ndoffs=1\nbaseline=90\nwidth=640\nheight=480\n",
        b"cam0:\n  camera_model: pinhole\n  intrinsics: [5, 5, 320, 240]\n  resolution: [640,480]\n"
        b"cam1:\n  intrinsics: [5, 5, 320, 240]\n  T_cn_cnm1: [1,0,0,-1,0,1,0,0,0,0,1,0,0,0,0,1]\n",
        b"# id\n1 OPENCV 640 480 5 5 320 240 0 0 0 0\n2 SIMPLE_RADIAL 64 48 5 32 24 0.1\n",
        b'Camera.type: "KannalaBrandt8"\nCamera.fx:5\nCamera.fy: -5\nCamera.cx: 320\n'
        b"Camera.cy: 240\nCamera.k4: 0\nCamera.bf: 40\ndepth_unit: 0.2 mm\n",
        b' Intrinsic of "Depth" / 640x480 / {Z16}\n Width: 640\n Height: 480\n PPX: 320\nPPY: 240\n'
        b" Fx: 5\n Fy: 5\n Distortion: Brown Conrady\n Coeffs: 0 0 0 0 0\n",
        b'{"a": "\\ud83d", "fx": 5, "fy": 5, "ppx": 320, "ppy": 240, "model": 4, "baseline": -50}',
        "500 0 320\r\n0 500 240\r\n0 0 1".encode("utf-16"),
    ],
    "pcd": [
        pcd("ascii", b"1 2 3 255\nnan 5 6 0\n"),
        pcd("binary", POINTS),
        pcd("binary_compressed", struct.pack("<2I", len(LZF), len(POINTS)) + LZF),
    ],
    "ply": [
        ply("ascii", b"2 0 1\n1 2 3 0\n4 5 6 1\n"),
        ply("binary_little_endian", b"\x01\0\0\0\0" + POINTS),
        ply("binary_big_endian", b"\0" + POINTS),
    ],
    "xyz": [
        b"x;y;z;red;green;blue;nx;ny;nz\n1,5;2;3;4;5;6;0;0;1\n",
        b"2\n1 2 3\n4 5 6\n",
    ],
    "bin": [POINTS],
    "poses": [
        b"# t x y z qx qy qz qw\n1.0 0 0 1 0 0 0 1\n1.5 1 0 1 0.6 0 0 0.8\n",
        b"Run\nqw,qx,qy,qz,X (m),y,z,time\n1,0,0,0,1,2,3,4\n",
        b"1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 0 0 1 0 0 0 0 1 2\n",
        b"#timestamp [ns],p_RS_R_x [mm],y,z,q_RS_w [],qx,qy,qz,nsec\n1e18,1,2,3,1,0,0,0,5\n",
        b"# IMAGE_ID, QW\n1 1 0 0 0 1 2 3 1 b10.png\n1 2 -1\n2 1 0 0 0 0 0 0 1 b9.png\n",
        b"0 0 1\n1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n",
        b"# as: t r00 r01 r02 r10 r11 r12 r20 r21 r22 x y z\n0 1 0 0 0 1 0 0 0 1 4 5 6\n",
    ],
    "ros_map": [
        b"image: map.pgm\nresolution: 0.05\norigin: [0, -1, 0]\nnegate: 0\nmode: trinary\n"
        b"occupied_thresh: 0.65\nfree_thresh: 0.196\n"
    ],
}

if __name__ == "__main__":
    for target, seeds in SEEDS.items():
        folder = Path(sys.argv[1]) / target
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (folder / f"seed{number}").write_bytes(seed)
