import cv2
import numpy as np
import pytest
from PIL import Image, TiffImagePlugin
from scipy import ndimage

from layer_tiffs import PROFILE, save_tiff, tags_of
from pictures import read

NO_OWNER = 65535
CANVAS = (60, 160)
BOXES = {
    "a": (0, 5, 70, 50),
    "b": (45, 0, 70, 45),
    "c": (95, 12, 65, 48),
}  # x, y, width, height


def layer(box, color=(40, 120, 200), dtype=np.uint8):
    """A full-canvas layer that covers `box`, going round the right edge."""
    x, y, width, height = box
    pixels = np.zeros((*CANVAS, 4), dtype)
    pixels[y : y + height, :width] = (*color, np.iinfo(dtype).max)
    return np.roll(pixels, x, axis=1)


def cropped(box):
    x, y, width, height = box
    return layer(box)[y : y + height, x : x + width]


def save(folder, layers):
    folder.mkdir(exist_ok=True)
    for name, pixels in layers.items():
        cv2.imwrite(str(folder / f"{name}.png"), pixels)
    return folder


def weights_in(folder, names):
    return np.array([read(folder / f"{name}.weight.png") for name in names])


def expected_weights(covers, feather):
    """The definition, on SciPy's distances."""
    diagonal = np.hypot(*covers.shape[1:])
    depths = np.array([ndimage.distance_transform_edt(c | ~covers.any(0)) * c for c in covers])
    excess = np.maximum(0, (np.sort(depths, 0)[-2:].sum(0) - (feather / 100) ** 2 * diagonal) / 2)
    strengths = np.maximum(0, depths - excess) ** (5 - 3 * feather / 100)
    return depths, strengths / np.maximum(strengths.sum(0), 1e-30)


def check_outputs(out, names, covers, feather):
    depths, expected = expected_weights(covers, feather)
    weights, owners, covered = (
        weights_in(out, names),
        read(out / "owners.png"),
        covers.any(0),
    )
    assert (weights.dtype, owners.dtype) == (np.uint8, np.uint16)
    assert np.array_equal(weights.sum(0), 255 * covered)
    assert not weights[~covers].any()
    assert np.abs(weights - 255 * expected).max() < 1
    assert np.array_equal(owners != NO_OWNER, covered)
    owned = np.take_along_axis(depths, np.where(covered, owners, 0)[None].astype(int), 0)
    assert np.array_equal(owned[0], depths.max(0))
    assert np.array_equal(read(out / "panorama.png")[..., 3], 255 * covered)


def box_covers():
    return np.array([layer(box)[..., 3] > 0 for box in BOXES.values()])


def test_full_canvas_layers_follow_the_definition(ocellus, tmp_path):
    folder = save(tmp_path / "in", {name: layer(box) for name, box in BOXES.items()})
    ocellus("seams", folder, "-o", tmp_path, "--feather", 30)
    check_outputs(tmp_path, BOXES, box_covers(), 30)
    assert read(tmp_path / "panorama.preview.jpg").shape[:2] == CANVAS


@pytest.mark.parametrize(
    "table",
    [
        "file,x,y\na.png,0,5\nb.png,45,0\nc.png,95,12\n",
        "\ufeffY;File;X\r\n# moved by hand\r\n12;C.PNG;95\r\n\r\n5;in\\a.png;0\r\n0;b;45,0\r\n",
        "a.png\t-45\t5\nb.png\t0\t0\nc.png\t50\t12\nunused.png\t9\t9\n",
    ],
)
def test_cropped_layers_with_a_table_of_offsets(ocellus, tmp_path, table):
    folder = save(tmp_path / "in", {name: cropped(box) for name, box in BOXES.items()})
    (tmp_path / "offsets.csv").write_bytes(table.encode())
    ocellus("seams", folder, "-o", tmp_path, "--offsets", tmp_path / "offsets.csv")
    check_outputs(tmp_path, BOXES, box_covers(), 100)


def test_cropped_tiffs_as_nona_writes_them(ocellus, tmp_path):
    (tmp_path / "in").mkdir()
    for name, box in BOXES.items():
        tags = TiffImagePlugin.ImageFileDirectory_v2()
        tags[286], tags[287] = box[0] / 150, box[1] / 150  # the position, in inches
        tags[33300], tags[33301] = CANVAS[1] + 20, CANVAS[0] + 10
        picture = Image.fromarray(cropped(box), "RGBA")
        picture.save(tmp_path / "in" / f"{name}.tif", dpi=(150, 150), tiffinfo=tags)
    ocellus("seams", tmp_path / "in", "-o", tmp_path)
    check_outputs(tmp_path, BOXES, np.pad(box_covers(), ((0, 0), (0, 10), (0, 20))), 100)


@pytest.mark.parametrize("metric", ["--wrap", "--sphere"])
def test_turning_the_layers_turns_the_outputs(ocellus, tmp_path, metric):
    results = []
    for turn in (0, 101):
        layers = {name: np.roll(layer(box), turn, axis=1) for name, box in BOXES.items()}
        ocellus(
            "seams",
            save(tmp_path / "in", layers),
            "-o",
            tmp_path,
            metric,
            "--feather",
            40,
        )
        outputs = [*weights_in(tmp_path, BOXES), read(tmp_path / "owners.png")]
        results.append(np.roll(outputs, -turn, axis=2))
    assert np.array_equal(*results)


def test_a_crop_of_the_sphere_equals_its_whole_canvas(ocellus, tmp_path):
    layers = {"a": layer((130, 5, 80, 50)), "b": layer((20, 0, 120, 45))}
    whole = {name: np.pad(pixels, ((7, 33), (25, 15), (0, 0))) for name, pixels in layers.items()}
    ocellus(
        "seams",
        save(tmp_path / "whole", whole),
        "-o",
        tmp_path / "expected",
        "--sphere",
    )
    crop = ["--sphere", "--canvas", "200x100", "--origin", "25,7"]
    ocellus("seams", save(tmp_path / "crop", layers), "-o", tmp_path / "found", *crop)
    assert np.array_equal(*(weights_in(tmp_path / out, layers) for out in ("found", "expected")))


@pytest.mark.parametrize("blend", ["feather", "multiband"])
@pytest.mark.parametrize("deep", [False, True])
def test_one_colour_blends_to_itself(ocellus, tmp_path, blend, deep):
    layers = {name: layer(box) for name, box in BOXES.items()}
    scale = 257 if deep else 1
    if deep:
        layers["b"] = layers["b"].astype(np.uint16) * scale
    ocellus(
        "seams",
        save(tmp_path / "in", layers),
        "-o",
        tmp_path,
        "--wrap",
        "--blend",
        blend,
    )
    covered = box_covers().any(0)
    expected = covered[..., None] * np.array([40, 120, 200, 255]) * scale
    assert np.array_equal(read(tmp_path / "panorama.png"), expected)
    assert np.array_equal(weights_in(tmp_path, BOXES).sum(0), 255 * covered)


def test_more_levels_spread_a_step_of_exposure_further(ocellus, tmp_path):
    layers = {"a": layer((0, 0, 130, 60), (80,) * 3), "b": layer((30, 0, 130, 60), (180,) * 3)}
    run = ["seams", save(tmp_path / "in", layers), "-o", tmp_path]
    widths = []
    for levels in (1, 2, 3):
        ocellus(*run, "--blend", "multiband", "--levels", levels)
        row = read(tmp_path / "panorama.png")[30, :, 0]
        widths.append(np.count_nonzero((row > 82) & (row < 178)))
    assert 0 < 1.5 * widths[0] < widths[1] < widths[2] / 1.5
    assert "multiband" in ocellus(*run, "--levels", 2, status=2).stderr
    assert "--levels" in ocellus(*run, "--blend", "multiband", "--levels", 13, status=2).stderr


def test_flooding_finds_the_same_seams_by_other_kernels(ocellus, tmp_path):
    folder = save(tmp_path / "in", {name: layer(box) for name, box in BOXES.items()})
    for method, kernel in (("exact", "solve_tiles"), ("flood", "flood_step")):
        done = ocellus("seams", folder, "-o", tmp_path / method, "--method", method, "--profile")
        assert kernel in done.stdout + done.stderr
        check_outputs(tmp_path / method, BOXES, box_covers(), 100)


def test_identical_nested_and_empty_layers(ocellus, tmp_path):
    boxes = {"a": (50, 20, 9, 9), "b": BOXES["b"], "c": BOXES["b"], "d": (0, 0, 0, 0)}
    folder = save(tmp_path / "in", {name: layer(box) for name, box in boxes.items()})
    done = ocellus("seams", folder, "-o", tmp_path)
    assert set(np.unique(read(tmp_path / "owners.png"))) == {1, NO_OWNER}
    assert list(weights_in(tmp_path, boxes)[:, 2, 110]) == [0, 128, 127, 0]
    assert "a.png owns nothing: it lies inside" in done.stderr
    assert "d.png owns nothing: it is transparent" in done.stderr


def test_a_layer_without_alpha_is_named_and_the_rest_are_blended(ocellus, tmp_path):
    layers = {"a": layer(BOXES["a"])[..., :3], "b": layer(BOXES["b"])}
    done = ocellus("seams", save(tmp_path / "in", layers), "-o", tmp_path, status=1)
    assert "a.png" in done.stderr
    assert "no alpha" in done.stderr
    assert set(np.unique(read(tmp_path / "owners.png"))) == {1, NO_OWNER}


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (None, [], "--offsets"),
        (None, ["--shard", "0/2"], "--shard"),
        (None, ["--feather", "101"], "--feather"),
        ("a.png,0,5\nb.png,45,0\n", [], "no row file,x,y for c.png"),
        ("a.png,0,5\na.png,1,5\n", [], "several rows for a.png"),
        ("a.png,0,5\nb.png,left,0\n", [], "line 2"),
        ("a,0,5\nb,45,0\nc,95,12\n", ["--canvas", "150x60"], "does not fit"),
    ],
)
def test_layers_that_cannot_be_placed_are_refused(ocellus, tmp_path, table, options, cause):
    folder = save(tmp_path / "in", {name: cropped(box) for name, box in BOXES.items()})
    if table:
        (tmp_path / "offsets.csv").write_text(table)
        options = [*options, "--offsets", tmp_path / "offsets.csv"]
    assert cause in ocellus("seams", folder, "-o", tmp_path, *options, status=2).stderr
    assert not (tmp_path / "panorama.png").exists()


@pytest.mark.parametrize("blend", ["feather", "multiband"])
def test_the_park_has_no_line_at_the_wrap(ocellus, data, tmp_path, blend):
    ocellus(
        "seams",
        data / "pano/parrington/layers",
        "-o",
        tmp_path,
        "--sphere",
        "--blend",
        blend,
    )
    panorama = read(tmp_path / "panorama.png").astype(float)
    band = panorama[(panorama[..., 3] == 255).all(axis=1), :, :3]
    assert len(band) > 150
    steps = np.abs(band - np.roll(band, 1, axis=1)).mean(axis=(0, 2))
    assert steps[0] < 1.25 * np.median(np.r_[steps[-10:], steps[1:11]])


def test_the_village_follows_the_definition(ocellus, data, tmp_path):
    village = data / "pano/village"
    ocellus("seams", village, "-o", tmp_path, "--offsets", village / "offsets.csv")
    rows = [line.split(",") for line in (village / "offsets.csv").read_text().split()[1:]]
    covers = np.zeros((len(rows), *read(tmp_path / "owners.png").shape), bool)
    for cover, (name, x, y) in zip(covers, rows, strict=True):
        alpha = read(village / name)[..., 3]
        cover[int(y) :, int(x) :][: alpha.shape[0], : alpha.shape[1]] = alpha >= 128
    check_outputs(tmp_path, [name.removesuffix(".png") for name, _, _ in rows], covers, 100)


def test_float_layers_and_a_profile_are_kept(ocellus, tmp_path):
    (tmp_path / "in").mkdir()
    for name, box in BOXES.items():
        pixels = cropped(box).astype(np.float32) / 255 * np.float32([1, 1, 50.5 * 255 / 200, 1])
        save_tiff(tmp_path / "in" / f"{name}.tif", pixels, box[:2], PROFILE)
    assert "clipped" in ocellus("seams", tmp_path / "in", "-o", tmp_path).stderr
    assert np.allclose(read(tmp_path / "panorama.tiff")[box_covers().any(0), 0], 50.5)
    assert bytes(tags_of(tmp_path / "panorama.tiff")[34675]) == PROFILE
    assert Image.open(tmp_path / "panorama.png").info["icc_profile"] == PROFILE


def test_gain_and_a_tiff_panorama(ocellus, tmp_path):
    (tmp_path / "in").mkdir()
    for name, color in (("a", (40, 100, 160)), ("b", (160, 100, 90))):
        picture = Image.fromarray(layer(BOXES[name], color), "RGBA")
        picture.save(tmp_path / "in" / f"{name}.png", icc_profile=PROFILE)
    ocellus("seams", tmp_path / "in", "-o", tmp_path, "--gain", "--format", "tiff")
    panorama = Image.open(tmp_path / "panorama.tiff")
    assert panorama.info["icc_profile"] == PROFILE and not (tmp_path / "panorama.png").exists()
    assert np.all(np.array(panorama)[box_covers()[:2].any(0)] == (80, 100, 120, 255))


def test_content_seams_of_the_park_cost_less_than_a_graph_cut(ocellus, data, score, tmp_path):
    layers = data / "pano/parrington/layers"
    ocellus("seams", layers, "-o", tmp_path, "--sphere", "--method", "content", "--no-preview")
    assert score("seams", layers, tmp_path)["cost"] < 34
    weights = weights_in(tmp_path, [file.stem for file in layers.iterdir()])
    assert np.array_equal(weights.sum(0), 255 * (read(tmp_path / "owners.png") != NO_OWNER))
