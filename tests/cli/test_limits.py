"""What is past a limit is refused from its header alone. The files are sparse, and as long as they
promise, so a reader that looked beyond the header would run out of memory."""

import io
import math
import os
import resource
import struct
import subprocess
import zlib

import numpy as np
import pytest
from PIL import Image

GIB = 1 << 30
SIDE = 40000
PAST_PIXELS = "past the limit of 1073741824 pixels"
PAST_POINTS = "points, past the limit of 1073741824"
PAST_BYTES = "past the limit of 17179869184"


def memory_cap():
    """Options of the run. AddressSanitizer reserves terabytes, so there it keeps the cap itself."""
    if sanitizer := os.environ.get("ASAN_OPTIONS"):
        cap = ":hard_rss_limit_mb=2048:max_allocation_size_mb=2048"
        return {"env": {"ASAN_OPTIONS": sanitizer + cap}}
    # POCL and the BLAS that OpenCV brings reserve memory for each core, and that counts too.
    return {
        "preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (2 * GIB,) * 2),
        "env": {"POCL_MAX_PTHREAD_COUNT": 1, "OPENBLAS_NUM_THREADS": 1},
    }


@pytest.fixture
def capped(ocellus, samples):
    """Runs a command that must fail, under the cap, and returns its messages."""

    def run(*arguments, status=1):
        options = ("-o", "out", "--threads", 2)
        done = ocellus(*arguments, *options, cwd=samples, status=status, **memory_cap())
        assert not list(samples.glob("out/*"))
        return done.stderr

    return run


def encoded(kind):
    stream = io.BytesIO()
    Image.new("L", (8, 8)).save(stream, kind)
    return bytearray(stream.getvalue())


def png(width, height):
    start = encoded("PNG")
    struct.pack_into(">II", start, 16, width, height)
    struct.pack_into(">I", start, 29, zlib.crc32(start[12:29]))
    return start


def tiff_of_tags(tags):
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries


def npy(descr, *shape):
    stream = io.BytesIO()
    header = {"descr": descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(stream, header)
    return stream.getvalue(), math.prod(shape) * np.dtype(descr).itemsize


def pictures():
    """For each name: the start of the file, the count of bytes that follow, and the message."""
    jpeg, bmp = encoded("JPEG"), encoded("BMP")
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, SIDE, SIDE)
    struct.pack_into("<ii", bmp, 18, SIDE, -SIDE)
    tiff = tiff_of_tags({256: SIDE, 257: SIDE, 258: 16, 262: 1, 273: 100, 279: 2 * SIDE**2})
    starts = {"png": png(SIDE, SIDE), "jpg": jpeg, "bmp": bmp, "tif": tiff}
    starts |= {"pgm": b"P5 40000 40000 65535\n", "pfm": b"Pf 40000 40000 -1\n"}
    return {
        **{f"a.{kind}": (start, 4 * SIDE**2, PAST_PIXELS) for kind, start in starts.items()},
        "a.npy": (*npy("<u2", SIDE, SIDE), PAST_PIXELS),
        "long.png": (png(2_000_000, 8), 0, "past the limit of 1000000"),
        "heavy.webp": (encoded("WEBP"), 3 * GIB, "past the limit of 2147483647"),
        "heavy.npy": (*npy("<f8", 32768, 32768, 3), PAST_BYTES),
        "video.npy": (*npy("u1", 1000, 1080, 1920, 3), "is not a picture"),
    }


def clouds():
    def pcd(points, encoding, count=1):
        fields = f"FIELDS x y z h\nCOUNT 1 1 1 {count}\n"
        return f"{fields}POINTS {points}\nDATA {encoding}\n".encode()

    def ply(points, encoding, kind="float"):
        properties = "".join(f"property {kind} {axis}\n" for axis in "xyz")
        elements = f"element vertex {points}\n{properties}"
        return f"ply\nformat {encoding} 1.0\n{elements}end_header\n".encode()

    many = GIB + 1
    starts = {f"{kind}.pcd": pcd(many, kind) for kind in ("ascii", "binary", "binary_compressed")}
    starts |= {f"{kind}.ply": ply(many, kind) for kind in ("ascii", "binary_little_endian")}
    starts["a.pts"] = f"{many}\n1 2 3\n".encode()
    return {
        **{name: (start, 12 * many, PAST_POINTS) for name, start in starts.items()},
        "a.bin": (b"", 16 * many, PAST_POINTS),
        "a.npy": (*npy("<f4", many, 3), PAST_POINTS),
        "grid.npy": (*npy("<i2", SIDE, SIDE, 3), PAST_POINTS),
        "wide.npy": (*npy("<f4", 3, GIB // 2), "points need (N, C)"),
        "heavy.pcd": (pcd(GIB // 64, "binary", 352), 23 * GIB, PAST_BYTES),
        "heavy.ply": (ply(GIB, "binary_big_endian", "double"), 24 * GIB, PAST_BYTES),
        "heavy-ascii.ply": (ply(GIB, "ascii"), 24 * GIB, PAST_BYTES),
        "heavy.xyz": (b"1 2 3\n", 17 * GIB, PAST_BYTES),
        "short.pcd": (pcd(GIB, "binary"), 3 * GIB, "truncated"),
        "short.ply": (ply(GIB, "binary_little_endian"), 3 * GIB, "truncated"),
    }


def write_sparse(file, start, following):
    with file.open("wb") as stream:
        stream.write(start)
        stream.truncate(len(start) + following)
    return file.name


def test_every_command_refuses_every_format(capped, samples, call):
    command, kind, *options = call
    files = clouds() if kind == "clouds" else pictures()
    for name, (start, following, _) in files.items():
        write_sparse(samples / name, start, following)
    lines = [line.split(": ", 2) for line in capped(command, *files, *options).splitlines()]
    causes = dict(line[1:] for line in lines if line[1] in files)  # the rest are notes
    for name, (_, _, cause) in files.items():
        assert cause in causes[name], name


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="its shadow memory counts too")
def test_a_false_header_is_refused_in_little_memory(ocellus, samples):
    def tiff(mode, compression):
        stream = io.BytesIO()
        Image.new(mode, (8, 8)).save(stream, "TIFF", compression=compression)
        start = bytearray(stream.getvalue())
        for tag in (256, 257, 278):
            struct.pack_into("<H", start, start.rindex(struct.pack("<HHI", tag, 3, 1)) + 8, 30000)
        return start

    jpeg, bmp = encoded("JPEG"), encoded("BMP")
    struct.pack_into(">HH", jpeg, jpeg.index(b"\xff\xc0") + 5, 30000, 30000)
    struct.pack_into("<ii", bmp, 18, 30000, 30000)
    pictures = {"a.png": png(30000, 30000), "b.jpg": jpeg, "c.bmp": bmp}
    for mode in ("P", "L", "CMYK"):
        pictures |= {f"{mode}-{way}.tif": tiff(mode, way) for way in ("tiff_lzw", "packbits")}
    for name, start in pictures.items():
        (samples / name).write_bytes(start)
    nuls = write_sparse(samples / "nuls.xyz", b"", 3 * GIB)

    def peak_megabytes(*arguments):
        command = ocellus.command(*arguments, "-o", "out", "--threads", 1)
        with subprocess.Popen(command, cwd=samples, stderr=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert os.waitstatus_to_exitcode(status) == 1 and not list(samples.glob("out/*"))
        return usage.ru_maxrss / 1024

    # The driver and the codecs take what they take.
    (samples / "cut.bmp").write_bytes(encoded("BMP")[:60])
    allowed = peak_megabytes("distance", "cut.bmp") + 50
    assert peak_megabytes("distance", *pictures) < allowed
    assert peak_megabytes("normals", nuls) < allowed


@pytest.mark.parametrize("options", [(), ("--volume",)])
@pytest.mark.parametrize(("width", "length"), [(800_000_000, 1), (16, 50_000_000)])
def test_a_false_tile_size_is_refused_as_damage(capped, samples, options, width, length):
    tags = {256: 2, 257: 2, 258: 32, 259: 5, 262: 1, 322: width, 323: length}
    name = write_sparse(samples / "a.tif", tiff_of_tags(tags | {324: 200, 325: 8}), 200)
    assert "damaged TIFF" in capped("distance", name, *options)


def test_companion_files_have_the_same_limits(capped, samples):
    picture = write_sparse(samples / "a.npy", *pictures()["a.npy"][:2])
    cloud = write_sparse(samples / "a.bin", *clouds()["a.bin"][:2])
    text = write_sparse(samples / "a.txt", b"", 3 * GIB)
    camera = ("--camera", "camera.yaml")
    assert PAST_PIXELS in capped("superpixels", "color", "--mask", picture)
    assert PAST_PIXELS in capped("planes", "color", "--depth", picture, *camera)
    assert PAST_PIXELS in capped("freespace", "depth", "--color", picture, *camera)
    assert PAST_POINTS in capped("neighbors", "clouds", "-k", 1, "--queries", cloud)
    assert "limit of 4194304" in capped("freespace", "depth", "--camera", text)
    assert "limit of 268435456" in capped("freespace", "depth", *camera, "--poses", text, status=2)
    assert "limit of 268435456" in capped("seams", "layers", "--offsets", text, status=2)


def test_results_past_a_limit_are_refused_before_they_are_made(capped, samples):
    for command in ("neighbors", "normals"):
        assert "to 1073741824" in capped(command, "clouds", "-k", GIB + 1, status=2)
    assert "limit of 1073741824" in capped("neighbors", "clouds", "-k", GIB // 256)
    assert "to 32768" in capped("rectangles", "color", "--crop", "--crop-size=40000x1", status=2)

    assert PAST_PIXELS in capped("seams", "layers", "--canvas", f"{SIDE}x{SIDE}", status=2)
    (samples / "offsets.csv").write_text(f"a.png,0,0\nb.png,{SIDE},{SIDE}\n")
    assert PAST_PIXELS in capped("seams", "layers", "--offsets", "offsets.csv", status=2)

    free_space = ("freespace", "depth", "--camera", "camera.yaml")
    assert "2047" in capped(*free_space, "--cell-size", 0.001, status=2)
    level = "-0.5 0.5 -0.5 0.5"
    (samples / "poses.txt").write_text(f"0 0 0 0 {level}\n1 1e4 1e4 0 {level}\n")
    assert "limit of 2^28" in capped(*free_space, "--poses", "poses.txt", status=2)


@pytest.mark.skipif(
    "ASAN_OPTIONS" in os.environ, reason="its operator new aborts, and never throws"
)
def test_an_input_too_large_for_memory_fails_alone(ocellus, samples):
    write_sparse(samples / "color/large.npy", *npy("<f4", 30000, 30000))
    done = ocellus("distance", "color", "-o", "out", cwd=samples, status=1, **memory_cap())
    assert "large.npy: not enough memory" in done.stderr and "2 done, 1 failed" in done.stdout
