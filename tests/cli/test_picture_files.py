"""Pictures as people save them give the clean file's result, or a message that names the cause."""

import shutil
import struct

import cv2
import numpy as np
import pytest
from PIL import Image

ORIENTATION = 0x112
CHANNELS = ("red", "green", "blue")
COLORS = np.array(
    [[200, 30, 40], [20, 180, 60], [30, 50, 210], [240, 230, 90], [0, 0, 0], [255] * 3]
)
BLOCKS = np.kron(np.arange(6).reshape(2, 3), np.ones((16, 16), int))
RGB = COLORS[BLOCKS].astype(np.uint8)
GREY = RGB[..., 1].copy()
# What a camera stores for each EXIF orientation, given the upright picture.
STORED = {
    2: np.fliplr,
    3: lambda upright: np.rot90(upright, 2),
    4: np.flipud,
    5: lambda upright: upright.swapaxes(0, 1),
    6: np.rot90,
    7: lambda upright: np.rot90(upright, 2).swapaxes(0, 1),
    8: lambda upright: np.rot90(upright, -1),
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    return tmp_path / "in"


def seen_by(ocellus, folder):
    """Each picture as the command saw it, painted back from its superpixels' mean colours."""
    files, out = sorted(folder.iterdir()), folder.parent / "out"
    ocellus("superpixels", *files, "-o", out, "--size", 4)
    pictures = {}
    for file in files:
        labels = cv2.imread(str(out / f"{file.stem}.labels.png"), cv2.IMREAD_UNCHANGED)
        table = np.genfromtxt(out / f"{file.stem}.superpixels.csv", delimiter=",", names=True)
        pictures[file.stem] = np.stack([table[channel] for channel in CHANNELS], axis=-1)[labels]
    return pictures


def assert_all_show(pictures, expected):
    for name, picture in pictures.items():
        assert picture.shape[:2] == expected.shape[:2], name
        assert np.abs(picture - np.atleast_3d(expected)).max() <= (3 if "lossy" in name else 1), (
            name
        )


def save_tiff(file, pixels, **options):
    pytest.importorskip("tifffile").imwrite(file, pixels, **options)


def test_color_formats(ocellus, folder):
    picture, bgr, exact = Image.fromarray(RGB), RGB[..., ::-1], {"quality": 100, "subsampling": 0}
    palette = picture.quantize(6)
    on_white = np.dstack([RGB * (BLOCKS != 5)[..., None], 255 * (BLOCKS != 5)]).astype(np.uint8)
    for extension in ("png", "bmp", "tif", "ppm"):
        picture.save(folder / f"plain-{extension}.{extension.upper()}")
    for extension in ("png", "bmp", "tif"):
        palette.save(folder / f"palette-{extension}.{extension}")
    for extension in ("png", "tif", "webp"):
        Image.fromarray(on_white).save(folder / f"alpha-{extension}.{extension}", lossless=True)
    for extension in ("png", "tif", "ppm"):
        cv2.imwrite(str(folder / f"deep-{extension}.{extension}"), bgr.astype(np.uint16) * 257)
    picture.save(folder / "webp.webp", lossless=True)
    picture.save(folder / "misnamed.jpg", format="PNG")
    picture.save(folder / "lossy.jpg", **exact)
    picture.save(folder / "lossy-progressive.jpeg", progressive=True, **exact)
    picture.convert("CMYK").save(folder / "lossy-cmyk.jpg", **exact)
    picture.convert("CMYK").save(folder / "cmyk.tif")
    picture.save(folder / "lzw.tiff", compression="tiff_lzw")
    (folder / "lossy-trailer.jpg").write_bytes((folder / "lossy.jpg").read_bytes() + b"motion" * 9)
    cv2.imwrite(str(folder / "pfm.pfm"), bgr.astype(np.float32) / 255)
    np.save(folder / "npy.npy", np.asfortranarray(RGB))
    np.save(folder / "float-levels.npy", RGB.astype(float))
    assert_all_show(seen_by(ocellus, folder), RGB)


def test_a_bmp_with_an_unused_fourth_byte_is_opaque(ocellus, folder):
    pixels = np.dstack([RGB[::-1, :, ::-1], 0 * GREY]).tobytes()
    for name, alpha_mask in (("unmasked", 0), ("masked", 0xFF000000)):
        masks = (0xFF0000, 0xFF00, 0xFF, alpha_mask)
        info = struct.pack("<IiiHHI20x4I52x", 108, 48, 32, 1, 32, 3, *masks)
        start = struct.pack("<2sI4xI", b"BM", 122 + len(pixels), 122)
        (folder / f"{name}.bmp").write_bytes(start + info + pixels)
    assert_all_show(seen_by(ocellus, folder), RGB)


def test_tiff_layouts(ocellus, folder):
    save_tiff(folder / "tiled.tif", RGB, tile=(32, 32))
    save_tiff(folder / "one-tile.tif", RGB, tile=(4096, 4096), compression="zlib", predictor=True)
    save_tiff(folder / "strips.tif", RGB, rowsperstrip=5, bigtiff=True)
    save_tiff(
        folder / "planes.tif", RGB.transpose(2, 0, 1), photometric="rgb", planarconfig="separate"
    )
    save_tiff(folder / "big-endian.tif", RGB.astype(np.uint16) * 257, byteorder=">")
    save_tiff(folder / "half.tif", (RGB / 255).astype(np.float16), photometric="rgb")
    save_tiff(folder / "float.tif", RGB.astype(np.float32) / 255, photometric="rgb")
    assert_all_show(seen_by(ocellus, folder), RGB)


def test_half_transparent_tiffs_keep_their_color(ocellus, folder):
    alpha = np.full(GREY.shape, 170)
    for kind, color in (("unassalpha", RGB), ("assocalpha", np.round(RGB * (2 / 3)))):
        save_tiff(
            folder / f"{kind}.tif", np.dstack([color, alpha]).astype(np.uint8), extrasamples=[kind]
        )
    assert_all_show(seen_by(ocellus, folder), RGB * (2 / 3) + 85)


def test_grey_formats(ocellus, folder):
    picture = Image.fromarray(GREY)
    for extension in ("png", "tif", "pgm", "bmp"):
        picture.save(folder / f"plain-{extension}.{extension}")
    for extension in ("png", "tif"):
        picture.convert("LA").save(folder / f"alpha-{extension}.{extension}")
    picture.save(folder / "lossy.jpg", quality=100)
    Image.fromarray(np.where(BLOCKS == 5, np.uint8(7), GREY)).save(
        folder / "keyed.png", transparency=7
    )
    cv2.imwrite(str(folder / "deep.png"), GREY.astype(np.uint16) * 257)
    ten_bits = np.round(GREY * (1023 / 255)).astype(">u2")
    (folder / "ten-bit.pgm").write_bytes(b"P5 48 32 1023\n" + ten_bits.tobytes())
    assert_all_show(seen_by(ocellus, folder), GREY)


def test_every_exif_orientation_is_turned_upright(ocellus, folder):
    for orientation, store in STORED.items():
        exif = Image.Exif()
        exif[ORIENTATION] = orientation
        stored = Image.fromarray(np.ascontiguousarray(store(RGB)))
        stored.save(folder / f"lossy-{orientation}.jpg", exif=exif, quality=100, subsampling=0)
        stored.save(folder / f"png-{orientation}.png", exif=exif)
        stored.save(folder / f"webp-{orientation}.webp", exif=exif, lossless=True)
        stored.save(folder / f"tiff-{orientation}.tif", tiffinfo={ORIENTATION: orientation})
        stored.quantize(6).save(
            folder / f"palette-{orientation}.tif", tiffinfo={ORIENTATION: orientation}
        )
    assert_all_show(seen_by(ocellus, folder), RGB)


def test_masks_of_any_type_mean_the_same(ocellus, folder, tmp_path):
    inside = BLOCKS % 2 == 1
    Image.fromarray(inside).save(folder / "bit.png")
    Image.fromarray(inside).save(folder / "fax.tif", compression="group4")
    cv2.imwrite(str(folder / "one.png"), inside.astype(np.uint16))
    cv2.imwrite(
        str(folder / "red.png"), np.dstack([0 * inside, 0 * inside, inside]).astype(np.uint8)
    )
    cv2.imwrite(str(folder / "alpha.png"), np.dstack([0 * RGB, 255 * inside]).astype(np.uint8))
    np.save(folder / "bool.npy", inside)
    np.save(folder / "wide.npy", inside * -256)
    ocellus("distance", folder, "-o", tmp_path / "out", "--format", "npy")
    for file in folder.iterdir():
        assert np.array_equal(np.load(tmp_path / f"out/{file.stem}.distance.npy") > 0, inside), file


def test_truncated_files_are_reported_and_not_half_processed(ocellus, folder, tmp_path):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (64, 64, 3), np.uint8))
    for extension in ("jpg", "png", "tif", "webp", "ppm", "bmp"):
        noise.save(folder / f"cut.{extension}")
    noise.save(folder / "progressive.jpg", progressive=True)
    for file in folder.iterdir():
        file.write_bytes(file.read_bytes()[: file.stat().st_size * 2 // 3])
    (folder / "patched.jpg").write_bytes((folder / "cut.jpg").read_bytes() + b"\xff\xd9")
    done = ocellus("superpixels", folder, "-o", tmp_path / "out", status=1)
    for file in folder.iterdir():
        (line,) = (line for line in done.stderr.splitlines() if f"{file}:" in line)
        assert ("damaged" if file.name in ("patched.jpg", "cut.bmp") else "truncated") in line
    assert list((tmp_path / "out").iterdir()) == []


def test_only_the_rarer_formats_need_the_module_of_codecs(ocellus, folder, tmp_path):
    for extension in ("png", "jpg", "tif", "bmp"):
        Image.fromarray(GREY).save(folder / f"{extension}.{extension}")
    alone = type(ocellus)(shutil.copy(ocellus.program, tmp_path))
    done = alone("distance", folder, "-o", tmp_path / "out", status=1)
    assert "3 done, 1 failed" in done.stdout and "bmp.bmp: needs ocellus-codecs" in done.stderr


def test_a_crop_of_floats_keeps_its_brightness(ocellus, folder):
    page = np.full((120, 160), 0.125, np.float32)
    page[30:90, 30:110] = 0.75
    cv2.imwrite(str(folder / "page.pfm"), page)
    ocellus("rectangles", folder, "--crop", "-o", folder)
    assert np.median(cv2.imread(str(folder / "page.crop1.png"))) == pytest.approx(191, abs=1)


def test_the_png_suite_looks_as_pillow_shows_it(ocellus, data, folder):
    for file in (data / "formats/png").glob("*.png"):
        (folder / file.name).symlink_to(file)
    pictures = seen_by(ocellus, folder)
    assert len(pictures) >= 9
    for name, picture in pictures.items():
        stored = Image.open(folder / f"{name}.png")
        if stored.mode.startswith("I"):
            stored = Image.fromarray((np.asarray(stored) // 257).astype(np.uint8))
        shown = Image.alpha_composite(
            Image.new("RGBA", stored.size, "white"), stored.convert("RGBA")
        )
        mean = np.asarray(shown)[..., :3].mean(axis=(0, 1))
        assert picture.mean(axis=(0, 1)) == pytest.approx(mean, abs=1), name


def test_rotated_photographs_come_out_alike(ocellus, data, tmp_path):
    ocellus("superpixels", data / "formats/exif", "-o", tmp_path, "--size", 64)
    first, *others = (cv2.imread(str(tmp_path / f"Portrait_{n}.preview.jpg")) for n in (1, 3, 6))
    assert Image.open(tmp_path / "Portrait_6.labels.png").size == (1200, 1800)
    for other in others:
        assert cv2.absdiff(cv2.blur(first, (65, 65)), cv2.blur(other, (65, 65))).mean() < 5
