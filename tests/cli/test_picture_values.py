"""Whatever type a picture's values have, they give the result of the same picture in 8 bits."""

import shutil
import struct
import subprocess

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image

from test_picture_files import BLOCKS, GREY, RGB, assert_all_show, seen_by


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def tiff(tags, data):
    """One strip, after the directory."""
    tags = {**tags, 273: 14 + 12 * (len(tags) + 2), 279: len(data)}
    entries = b"".join(struct.pack("<HHII", tag, 4, 1, tags[tag]) for tag in sorted(tags))
    return b"II*\0" + struct.pack("<IH", 8, len(tags)) + entries + bytes(4) + data


def packed_tiff(values, bits, colors=1):
    planes = (values[..., None] >> np.arange(bits)[::-1]) & 1
    rows = np.packbits(planes.reshape(len(values), -1).astype(np.uint8), axis=1)
    return tiff({256: values.shape[1], 257: len(values), 258: bits, 262: colors}, rows.tobytes())


def bmp(header, rest, pixels):
    offset = 14 + len(header) + len(rest)
    return struct.pack("<2sI4xI", b"BM", offset + len(pixels), offset) + header + rest + pixels


def test_any_type_and_range_is_the_same_picture(ocellus, folder):
    wide = GREY.astype(np.int64)
    twelve_bits = np.round(wide * 4095 / 255).astype(np.uint16)
    cv2.imwrite(str(folder / "twelve.png"), twelve_bits)
    cv2.imwrite(str(folder / "shifted.png"), (wide << 2).astype(np.uint16))
    opaque = np.full_like(twelve_bits, 4095)
    cv2.imwrite(str(folder / "twelve-alpha.png"), np.dstack([twelve_bits] * 3 + [opaque]))
    (folder / "packed.tif").write_bytes(packed_tiff(twelve_bits, 12))
    (folder / "packed-negative.tif").write_bytes(packed_tiff(4095 - twelve_bits, 12, colors=0))
    for name, values in {
        "uint32": (wide * 0x01010101).astype(np.uint32),
        "uint64": wide.astype(np.uint64),
        "int64": wide,
        "int8": (wide - 128).astype(np.int8),
        "int16": (wide * 257 - 32768).astype(np.int16),
        "blurred": np.minimum(wide + 0.25, 255),
        "normalised": ((wide - wide.mean()) / wide.std()).astype(np.float32),
    }.items():
        tifffile.imwrite(folder / f"{name}-tiff.tif", values)
        np.save(folder / f"{name}-npy.npy", values)
    assert_all_show(seen_by(ocellus, folder), GREY)


def test_twelve_bits_give_the_very_files_of_eight(ocellus, folder, tmp_path):
    noise = np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8)
    cv2.imwrite(str(folder / "a.png"), noise)
    cv2.imwrite(str(folder / "b.png"), (noise * (4095 / 255) + 1e-9).astype(np.uint16))
    ocellus("superpixels", folder, "-o", tmp_path)
    assert (tmp_path / "a.labels.png").read_bytes() == (tmp_path / "b.labels.png").read_bytes()


def test_booleans_are_black_and_white(ocellus, folder):
    np.save(folder / "bool.npy", BLOCKS % 2 == 1)
    assert_all_show(seen_by(ocellus, folder), 255 * (BLOCKS % 2))


def test_a_given_range_overrides_the_rule_and_the_summary_says_which(ocellus, folder, tmp_path):
    def green_and_summary(*options):
        done = ocellus("superpixels", folder, "-o", tmp_path / "out", "--no-preview", *options)
        table = np.genfromtxt(tmp_path / "out/a.superpixels.csv", delimiter=",", names=True)
        return pytest.approx(table["green"].mean(), abs=0.6), done.stdout

    cv2.imwrite(str(folder / "a.png"), np.full((32, 32), 2001, np.uint16))
    green, summary = green_and_summary()
    assert green == 255 * 2001 / 4095 and "values from 0 to 4095 (--range" in summary
    assert green_and_summary("--range", "0,65535")[0] == 255 * 2001 / 65535
    assert green_and_summary("--range", -2000, 6000)[0] == 127.5
    assert "--range" in ocellus("polylines", folder, "-o", folder, "--range", "3,3", status=2).text


def test_in_a_mask_the_given_black_counts_as_zero(ocellus, folder, tmp_path):
    cv2.imwrite(str(folder / "a.png"), GREY)
    ocellus("distance", folder, "-o", tmp_path, "--format", "npy", "--range", "50,255")
    assert np.array_equal(np.load(tmp_path / "a.distance.npy") > 0, GREY > 50)


def test_a_band_that_is_not_called_alpha_is_left_out(ocellus, folder):
    for name, band in (("padded", 0 * GREY), ("infrared", GREY)):
        bands = np.dstack([RGB, band])
        tifffile.imwrite(folder / f"{name}.tif", bands, photometric="rgb", extrasamples=[0])
    # OpenCV writes its alpha without saying what it is.
    on_white = np.dstack([RGB[..., ::-1] * (BLOCKS != 5)[..., None], 255 * (BLOCKS != 5)])
    cv2.imwrite(str(folder / "opencv.tif"), on_white.astype(np.uint8))
    assert_all_show(seen_by(ocellus, folder), RGB)


def test_rarer_formats(ocellus, folder):
    rows = RGB[::-1, :, ::-1]
    os2 = struct.pack("<I4H", 12, 48, 32, 1, 24)
    (folder / "os2.bmp").write_bytes(bmp(os2, b"", rows.tobytes()))
    palette = np.resize(RGB[::16, ::16, ::-1], (256, 3)).tobytes()
    indices = BLOCKS[::-1].astype(np.uint8).tobytes()
    (folder / "os2-palette.bmp").write_bytes(bmp(os2[:-2] + b"\x08\0", palette, indices))
    gimp = struct.pack("<IiiHHI20x4I", 56, 48, -32, 1, 32, 3, 0xFF << 24, 0xFF << 16, 0xFF << 8, 0)
    (folder / "gimp.bmp").write_bytes(bmp(gimp, b"", np.dstack([GREY, rows[::-1]]).tobytes()))
    pam = b"P7\nWIDTH 48\nHEIGHT 32\nDEPTH %d\nMAXVAL 255\nTUPLTYPE %s\nENDHDR\n"
    (folder / "pam.pam").write_bytes(pam % (3, b"RGB") + RGB.tobytes())
    opaque = np.dstack([RGB, np.full_like(GREY, 255)])
    (folder / "alpha.pam").write_bytes(pam % (4, b"RGB_ALPHA") + opaque.tobytes())
    assert_all_show(seen_by(ocellus, folder), RGB)


@pytest.mark.parametrize("header_bytes", [40, 124])
def test_a_bmp_of_16_bits_looks_as_pillow_shows_it(ocellus, folder, header_bytes):
    red, green, blue = RGB[::-1].astype(int).transpose(2, 0, 1)
    words = ((red >> 3) << 11 | (green >> 2) << 5 | blue >> 3).astype("<u2")
    header = struct.pack("<IiiHHI20x3I", header_bytes, 48, 32, 1, 16, 3, 0xF800, 0x7E0, 0x1F)
    (folder / "a.bmp").write_bytes(bmp(header.ljust(header_bytes, b"\0"), b"", words.tobytes()))
    assert_all_show(seen_by(ocellus, folder), np.asarray(Image.open(folder / "a.bmp")))


@pytest.mark.skipif(not shutil.which("heif-enc"), reason="there is no heif-enc")
def test_heic(ocellus, folder, tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), np.kron(RGB[..., ::-1], np.ones((2, 2, 1), np.uint8)))
    subprocess.run(["heif-enc", "-L", tmp_path / "a.png", "-o", folder / "lossy.heic"], check=True)
    seen = seen_by(ocellus, folder)["lossy"]
    assert_all_show({"lossy": seen[16::32, 16::32]}, RGB[8::16, 8::16])
    (folder / "cut.heic").write_bytes((folder / "lossy.heic").read_bytes()[:200])
    assert "cut.heic: is a damaged" in ocellus("distance", folder, "-o", tmp_path, status=1).stderr


def test_masks_that_could_be_misread_get_a_note(ocellus, folder, tmp_path):
    inside = BLOCKS % 2 == 1
    labels = Image.fromarray((inside * BLOCKS).astype(np.uint8), "P")
    labels.putpalette([128, 128, 120] + [200, 30, 40] * 255)
    for extension in ("png", "tif", "bmp"):
        labels.save(folder / f"labels-{extension}.{extension}")
    tifffile.imwrite(folder / "negative.tif", ~inside, photometric="miniswhite")
    tifffile.imwrite(folder / "stack.tif", np.stack([inside] + [~inside] * 19).astype(np.uint8))
    notes = ocellus("distance", folder, "-o", tmp_path / "out", "--format", "npy").stderr
    for file in folder.iterdir():
        assert np.array_equal(np.load(tmp_path / f"out/{file.stem}.distance.npy") > 0, inside), file
    assert notes.count("read by its indices") == 3 and "negative.tif stores white as 0" in notes
    assert "stack.tif has 20 pages" in notes and "--volume" in notes
