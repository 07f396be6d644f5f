"""ocellus enblend, on files as nona writes them, and inside Hugin beside enblend itself."""

import os
import resource
import shutil
import subprocess

import cv2
import numpy as np
import pytest
from PIL import Image

from layer_tiffs import PROFILE, box_of, save_tiff, tags_of

WORLD = np.random.default_rng(1).integers(60, 200, (70, 200, 3), np.uint8)
BOXES = {"a.tif": (10, 5, 110, 50), "b.tif": (70, 12, 120, 55)}  # x, y, width, height
UNION = (10, 5, 180, 62)


def read(file):
    """RGBA."""
    return cv2.imread(str(file), cv2.IMREAD_UNCHANGED)[..., [2, 1, 0, 3]]


def view(box, world=WORLD, white=255):
    x, y, width, height = box
    part = world[y : y + height, x : x + width]
    return np.dstack([part, np.full((height, width), white, world.dtype)])


def expected(world=WORLD, white=255):
    canvas = np.zeros((*world.shape[:2], 4), world.dtype)
    for x, y, width, height in BOXES.values():
        canvas[y : y + height, x : x + width] = view((x, y, width, height), world, white)
    x, y, width, height = UNION
    return canvas[y : y + height, x : x + width]


def is_near(found, truth, tolerance):
    return found.shape == truth.shape and np.abs(found.astype(float) - truth).max() <= tolerance


@pytest.fixture
def blend(ocellus, tmp_path):
    """Runs the command in a folder that has the layers a.tif and b.tif."""
    for name, box in BOXES.items():
        save_tiff(tmp_path / name, view(box), box[:2], PROFILE)
    return lambda line, **options: ocellus("enblend", *line.split(), cwd=tmp_path, **options)


# Two layers of one world blend to it, but for their corners: there each band sees less of it.
NEAR = 12


@pytest.mark.parametrize(
    ("name", "code"), [("NONE", 1), ("LZW", 5), ("deflate", 8), ("PACKBITS", 32773)]
)
def test_the_arguments_that_hugin_passes(blend, tmp_path, name, code):
    done = blend(f"-f190x65+5+2 --compression={name} -o out.tif -- a.tif b.tif")
    out = tmp_path / "out.tif"
    tags = tags_of(out)
    assert box_of(out) == (5, 2, 190, 65)
    assert (tags[259], tags[282], tags[338], bytes(tags[34675])) == ((code,), (150,), (2,), PROFILE)
    assert is_near(read(out), np.pad(expected(), ((3, 0), (5, 5), (0, 0))), NEAR)
    assert done.stdout == ""


@pytest.mark.parametrize(("dtype", "white", "scale"), [("u2", 65535, 257), ("f4", 1, 0.4)])
def test_deep_layers_give_a_deep_panorama(blend, tmp_path, dtype, white, scale):
    world = WORLD.astype(dtype) * scale
    world[10, 12] = 50.5
    for name, box in BOXES.items():
        save_tiff(tmp_path / name, view(box, world, white), box[:2])
    blend("-l 3 --compression=LZW -o out.tif a.tif b.tif")
    found = read(tmp_path / "out.tif")
    assert found.dtype == dtype and box_of(tmp_path / "out.tif") == UNION
    assert is_near(found[:, :40], expected(world, white)[:, :40], 1e-3)
    assert is_near(found, expected(world, white), 3 * NEAR * scale)

    said = blend("-l 3 -d 8 -o out.tif a.tif b.tif").stderr
    assert tags_of(tmp_path / "out.tif")[258] == (8,) * 4
    assert ("clipped" in said) == (dtype == "f4")


def test_hdr_goes_out_to_openexr_and_comes_back(blend, tmp_path):
    world = WORLD.astype("f4") / 2
    save_tiff(tmp_path / "sun.tif", view(UNION, world, 1), UNION[:2])
    blend("-o sun.exr sun.tif")
    blend("-o out.tif sun.exr")
    assert box_of(tmp_path / "out.tif") == UNION
    assert is_near(read(tmp_path / "out.tif"), view(UNION, world, 1), 1e-3)


def test_other_kinds_of_output(blend, tmp_path):
    blend("-o plain.tif a.tif b.tif")
    plain = read(tmp_path / "plain.tif")
    blend("--bigtiff -g --compression lzw -obig.TIFF a.tif b.tif")
    assert (tmp_path / "big.TIFF").read_bytes()[:4] == b"II+\0"
    assert tags_of(tmp_path / "big.TIFF")[338] == (1,) and box_of(tmp_path / "big.TIFF") == UNION
    assert np.array_equal(read(tmp_path / "big.TIFF"), plain)

    blend("--out=out.png a.tif b.tif")
    blend("--compression=100 -o out.jpg a.tif b.tif")
    for name, tolerance in (("out.png", 0), ("out.jpg", 4)):
        picture = Image.open(tmp_path / name)
        assert picture.info["icc_profile"] == PROFILE and round(picture.info["dpi"][0]) == 150
        assert is_near(np.array(picture)[..., :3], plain[..., :3], tolerance)

    blend("-d 16 -o again.tif out.png")
    assert box_of(tmp_path / "again.tif") == UNION
    assert bytes(tags_of(tmp_path / "again.tif")[34675]) == PROFILE
    assert np.array_equal(read(tmp_path / "again.tif"), plain.astype(int) * 257)


def test_grey_layers_give_a_grey_panorama(blend, tmp_path):
    for name, box in BOXES.items():
        save_tiff(tmp_path / name, view(box)[..., 2:], box[:2])
    blend("-o out.tif a.tif b.tif")
    assert is_near(np.array(Image.open(tmp_path / "out.tif")), expected()[..., 2:], NEAR)


def test_a_passer_by_is_whole_or_gone_unless_seams_are_asked_to_be_midway(blend, tmp_path):
    layer = view(BOXES["a.tif"])
    layer[20:40, 75:95, :3] = 255
    save_tiff(tmp_path / "a.tif", layer, BOXES["a.tif"][:2])

    def share_shown(flags):
        blend(f"{flags} -l 2 -o out.tif a.tif b.tif")
        return (read(tmp_path / "out.tif")[20:40, 75:95, :3].min(axis=2) > 215).mean()

    assert share_shown("") in (0, 1)
    assert 0.2 < share_shown("--primary-seam-generator=nft --no-optimize") < 0.8


def test_gain_and_the_wrap(blend, tmp_path):
    left, right = (np.full((64, 128, 4), (grey, grey, grey, 255), np.uint8) for grey in (64, 144))
    save_tiff(tmp_path / "a.tif", left)
    save_tiff(tmp_path / "b.tif", right, (72, 0))

    def row(flags):
        blend(f"{flags} -o out.tif a.tif b.tif")
        return read(tmp_path / "out.tif")[30, :, 0].astype(int)

    assert row("--wrap=none")[[0, -1]].tolist() == [64, 144]
    assert abs(np.diff(row("-w")[[0, -1]])) < 10
    assert set(row("--gain")) == {96}


def test_response_files_and_pages(blend, tmp_path):
    blend("-o plain.tif a.tif b.tif")
    (tmp_path / "lists").mkdir()
    (tmp_path / "lists/outer").write_bytes(
        b"# response-file: true\r\n\r\n ../a.tif \r\n@ inner\r\n"
    )
    (tmp_path / "lists/inner").write_text("# filename-globbing: wildcard\n../b*.tif")
    blend("-o listed.tif @lists/outer")
    assert (tmp_path / "listed.tif").read_bytes() == (tmp_path / "plain.tif").read_bytes()
    (tmp_path / "loop").write_text("@loop")
    assert "loop" in blend("-o out.tif @loop", status=1).stderr

    pages = [Image.fromarray(view(box), "RGBA") for box in ((0, 0, 90, 20), (0, 0, 40, 50))]
    pages[0].save(tmp_path / "pages.tif", save_all=True, append_images=pages[1:])
    for selector, size in (("all", (90, 50)), ("first", (90, 20)), ("last", (40, 50))):
        blend(f"--layer-selector={selector}-layer{'s' * (selector == 'all')} -o out.tif pages.tif")
        assert box_of(tmp_path / "out.tif")[2:] == size


def test_flags_that_only_tune_enblend_change_nothing(blend, tmp_path):
    blend("-o plain.tif a.tif b.tif")
    flags = "-avx -m 512 --anneal=0.5 --dijkstra 9 --coarse-mask=4 --fine-mask --optimize"
    blend(f"a.tif {flags} --no-ciecam --blend-colorspace=IDENTITY --levels=auto b.tif -o tuned.tif")
    assert (tmp_path / "tuned.tif").read_bytes() == (tmp_path / "plain.tif").read_bytes()


@pytest.mark.parametrize(
    "flag",
    [
        *("--wrap=vertical", "--load-masks", "--save-masks=m%n.tif", "--visualize", "--ciecam"),
        *("--blend-colorspace=cielab", "--depth=r64", "--compression=jpeg", "--levels=0"),
        *("--output=out.bmp", "--unheard-of", "--no", "-f=9", "-q", "--gain=1"),
    ],
)
def test_what_we_lack_is_refused_by_name(blend, tmp_path, flag):
    assert flag.split("=")[0] in blend(f"-o out.tif {flag} a.tif b.tif", status=2).stderr
    assert sorted(os.listdir(tmp_path)) == list(BOXES)


def test_empty_identical_and_disjoint_layers_give_a_picture(blend, tmp_path):
    save_tiff(tmp_path / "empty.tif", np.zeros((1, 1, 4), np.uint8), (10, 5))
    save_tiff(tmp_path / "far.tif", view((180, 5, 20, 50))[..., :3], (180, 5))
    assert "far.tif has no alpha" in blend("-l 3 -o out.tif empty.tif a.tif a.tif far.tif").stderr
    truth = view((10, 5, 190, 50))
    truth[:, 110:170] = 0
    assert np.array_equal(read(tmp_path / "out.tif"), truth)
    blend("-o out.tif empty.tif")
    assert not read(tmp_path / "out.tif").any()


@pytest.mark.parametrize("fault", ["missing", "text", "cut short", "bad strip", "signed"])
def test_an_unreadable_layer_is_named_and_nothing_is_written(blend, tmp_path, fault):
    file = tmp_path / "b.tif"
    Image.fromarray(view(BOXES["b.tif"]), "RGBA").save(file, compression="tiff_lzw")
    whole = file.read_bytes()
    if fault == "signed":
        save_tiff(file, view(BOXES["b.tif"]).astype("i2"))
    elif fault == "missing":
        file.unlink()
    else:
        damaged = whole[:100] + b"\xff" * 5000 + whole[5100:]
        file.write_bytes(
            {"text": b"a.tif\n", "cut short": whole[:999], "bad strip": damaged}[fault]
        )
    assert "b.tif" in blend("-o out.tif a.tif b.tif", status=1).stderr
    assert set(os.listdir(tmp_path)) <= set(BOXES)


def test_an_output_that_cannot_be_finished_is_not_left(blend, tmp_path):
    blend("-o out.tif a.tif")
    before = (tmp_path / "out.tif").read_bytes()
    limit = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2_000_000,) * 2)  # noqa: E731
    assert blend("-f1000x1000 -o out.tif a.tif", status=None, preexec_fn=limit).status != 0
    assert (tmp_path / "out.tif").read_bytes() == before and len(os.listdir(tmp_path)) == 3
    assert "a.tif" in blend("a.tif b.tif", status=2).stderr  # the default output


@pytest.mark.skipif(
    not (shutil.which("hugin_executor") and shutil.which("enblend")),
    reason="needs hugin-tools and enblend",
)
def test_hugin_stitches_the_weir_with_us_as_with_enblend(ocellus, data, tmp_path):
    def stitch(name, program):
        home = tmp_path / name
        home.mkdir()
        # ExifTool only copies tags afterwards, and need not be installed.
        settings = f"[Enblend]\nCustom=1\nExe={program}\n[output]\nuseExiftool=0\n"
        (home / "hugin.conf").write_text(settings)
        command = ["hugin_executor", "--stitching", f"--prefix={home}/out", data / "hugin/weir.pto"]
        caches = os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache"))
        variables = {"HOME": str(home), "XDG_CONFIG_HOME": str(home), "XDG_CACHE_HOME": caches}
        subprocess.run(command, env=os.environ | variables, cwd=home, check=True, timeout=600)
        return home / "out.tif"

    ours = stitch("ours", ocellus.program.with_name("ocellus-enblend"))
    theirs = stitch("theirs", shutil.which("enblend"))
    assert 317 in tags_of(ours) and 317 not in tags_of(theirs)  # only we use a predictor
    assert box_of(ours) == box_of(theirs)
    for tag in (258, 259, 262, 282, 283, 296, 338, 339):
        assert tags_of(ours)[tag] == tags_of(theirs)[tag]
    assert np.array_equal(read(ours)[..., 3], read(theirs)[..., 3])
    assert np.median(np.abs(read(ours).astype(int) - read(theirs))[..., :3]) <= 3
