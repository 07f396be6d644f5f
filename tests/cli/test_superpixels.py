"""The superpixels command: its files, its refusals and its quality on labelled data."""

import cv2
import numpy as np
import pytest
from scipy import ndimage

from pictures import read, write

NONE = 65535
HEIGHT, WIDTH = 60, 90


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True, ndmin=1)


def region_counts(labels):
    """How many connected regions each label has."""
    boxes = ndimage.find_objects(labels + 1)
    return [ndimage.label(labels[box] == i)[1] if box else 0 for i, box in enumerate(boxes)]


@pytest.fixture
def disc(tmp_path):
    """A red disc on blue."""
    picture = np.full((HEIGHT, WIDTH, 3), (200, 60, 20), np.uint8)
    cv2.circle(picture, (40, 30), 21, (30, 40, 220), cv2.FILLED)
    return write(tmp_path / "disc.png", picture)


@pytest.fixture
def step(tmp_path):
    """Arguments for a grey wall at 2 m, with a part at 1 m left of column 37 and a hole."""
    depth = np.full((HEIGHT, WIDTH), 4000, np.uint16)
    depth[:, :37] = 2000
    depth[10:20, 60:70] = 0
    camera = tmp_path / "camera.yaml"
    camera.write_text("fx: 300\nfy: 300\ncx: 44.5\ncy: 29.5\ndepth_scale: 2000\n")
    return [
        write(tmp_path / "wall.png", np.full((HEIGHT, WIDTH), 128, np.uint8)),
        *("-o", tmp_path / "out"),
        *("--depth", write(tmp_path / "range.png", depth)),
        *("--camera", camera),
    ]


@pytest.mark.parametrize("options", [[], ["--refine"]])
def test_the_table_describes_the_labels(ocellus, disc, tmp_path, options):
    ocellus("superpixels", disc, "-o", tmp_path, "--count", 24, "--graph", *options)
    labels = read(tmp_path / "disc.labels.png")
    rows = table(tmp_path / "disc.superpixels.csv")
    assert labels.dtype == np.uint16
    assert region_counts(labels) == [1] * len(rows)
    assert 0.9 * 24 <= len(rows) <= 24 + 1
    assert rows["pixels"].tolist() == np.bincount(labels.ravel()).tolist()
    assert rows["x"] == pytest.approx(
        ndimage.mean(np.indices(labels.shape)[1], labels, rows["label"])
    )
    assert rows["red"] == pytest.approx(ndimage.mean(read(disc)[..., 2], labels, rows["label"]))
    is_red = read(disc)[..., 2] > 120
    astray = is_red != (rows["red"] > 120)[labels]
    if options:
        assert not astray.any()
    else:  # the documented limit: single pixels on the edge itself
        assert astray.sum() <= 12
        assert not (astray & (ndimage.binary_erosion(is_red) | ~is_red)).any()
    assert read(tmp_path / "disc.preview.jpg").shape[0] == HEIGHT

    sides = np.hstack(
        [[labels[1:].ravel(), labels[:-1].ravel()], [labels[:, 1:].ravel(), labels[:, :-1].ravel()]]
    )
    pairs, lengths = np.unique(
        np.sort(sides[:, sides[0] != sides[1]].T), axis=0, return_counts=True
    )
    expected = [(*pair, length) for pair, length in zip(pairs, lengths, strict=True)]
    assert table(tmp_path / "disc.graph.csv").tolist() == expected


def test_masked_pixels_have_no_label_in_either_format(ocellus, disc, tmp_path):
    inside = read(disc)[..., 0] < 100
    mask = write(tmp_path / "inside.png", inside.astype(np.uint8))
    for label_format in ("png", "npy"):
        ocellus("superpixels", disc, "-o", tmp_path, "--mask", mask, "--format", label_format)
    wide = np.load(tmp_path / "disc.labels.npy")
    assert wide.dtype == np.int32
    assert np.array_equal(wide >= 0, inside)
    assert np.array_equal(read(tmp_path / "disc.labels.png"), np.where(inside, wide, NONE))


def test_labels_too_many_for_a_png_go_to_npy_unless_a_png_is_asked_for(ocellus, tmp_path):
    flat = write(tmp_path / "flat.png", np.zeros((1024, 1024, 3), np.uint8))
    arguments = ["superpixels", flat, "-o", tmp_path, "--size", 4, "--no-preview"]
    failed = ocellus(*arguments, "--format", "png", status=1)
    assert "flat.labels.png" in failed.stderr
    assert "--format npy" in failed.stderr
    assert not list(tmp_path.glob("flat.*.*"))
    assert "flat.labels.npy" in ocellus(*arguments).stderr
    assert np.load(tmp_path / "flat.labels.npy").max() == 65535


@pytest.mark.parametrize(
    "options", [[], ["--metric", "nasp", "--update", "bilateral", "--sigmas", "10,5,200,50"]]
)
def test_depth_draws_borders_and_gives_surfaces(ocellus, step, tmp_path, options):
    ocellus("superpixels", *step, "--skip-missing-depth", *options)
    labels = read(tmp_path / "out/wall.labels.png")
    assert np.array_equal(labels == NONE, read(tmp_path / "range.png") == 0)
    assert not set(labels[:, :37].ravel()) & set(labels[:, 37:].ravel())
    rows = table(tmp_path / "out/wall.superpixels.csv")
    assert rows["pz"] == pytest.approx(np.where(rows["x"] < 37, 1, 2))
    assert rows["nz"] == pytest.approx(-1, abs=1e-4)
    assert rows["coherence"] == pytest.approx(1, abs=1e-4)


def test_disparity_gives_surfaces_by_its_baseline(ocellus, step, tmp_path):
    pixels = np.where(np.indices((HEIGHT, WIDTH))[1] < 37, 30, 15)
    write(tmp_path / "range.png", (256 * pixels).astype(np.uint16))
    assert "baseline" in ocellus("superpixels", *step, "--input", "disparity", status=1).stderr
    ocellus("superpixels", *step, "--input", "disparity", "--baseline", 0.2)
    rows = table(tmp_path / "out/wall.superpixels.csv")
    assert rows["pz"] == pytest.approx(np.where(rows["x"] < 37, 2, 4))


def test_without_their_weights_depth_and_normals_draw_no_border(ocellus, step, tmp_path):
    ocellus("superpixels", *step, "--depth-weight", 0, "--normal-weight", 0)
    labels = read(tmp_path / "out/wall.labels.png")
    assert set(labels[:, :37].ravel()) & set(labels[:, 37:].ravel())


def test_compactness_and_iterations_shape_the_superpixels(ocellus, disc, tmp_path):
    def labels(*options):
        ocellus("superpixels", disc, "-o", tmp_path, "--size", 15, "--no-preview", *options)
        return read(tmp_path / "disc.labels.png")

    is_red = read(disc)[..., 2] > 120

    def mixed(found):
        """The pixels that are of their superpixel's rarer colour."""
        red = np.bincount(found.ravel(), is_red.ravel())
        return np.minimum(red, np.bincount(found.ravel()) - red).sum()

    plain = labels()
    assert mixed(labels("--compactness", 10000)) > 100 + 5 * mixed(plain)
    assert not np.array_equal(labels("--iterations", 0), plain)


@pytest.mark.parametrize(
    ("depth", "words"),
    [
        (np.ones((40, 45), np.uint16), ["wall.png", "90x60", "45x40"]),
        (np.full((HEIGHT, WIDTH, 3), (9, 90, 200), np.uint8), ["colour"]),
        (np.full((HEIGHT, WIDTH), 90, np.uint8), ["rendering", "--scale"]),
    ],
)
def test_unusable_depth_is_named(ocellus, step, tmp_path, depth, words):
    write(tmp_path / "range.png", depth)
    failed = ocellus("superpixels", *step, status=1)
    assert all(word in failed.stderr for word in ["range.png", *words]), failed.stderr


def test_missing_intrinsics_are_named(ocellus, step, tmp_path):
    failed = ocellus("superpixels", *step[:-2], status=2)
    assert "--camera" in failed.stderr
    assert "range.png" in failed.stderr
    (tmp_path / "camera.yaml").write_text("depth_scale: 1000\n")
    assert "camera.yaml" in ocellus("superpixels", *step, status=1).stderr


@pytest.mark.parametrize(
    "options",
    [["--size", 3], ["--count", 9, "--size", 9], ["--metric", "nasp"], ["--update", "bilateral"]],
)
def test_bad_options_are_usage_errors(ocellus, disc, tmp_path, options):
    assert options[0] in ocellus("superpixels", disc, "-o", tmp_path, *options, status=2).stderr


def check_quality(scores, count, recall, undersegmentation, compactness):
    assert scores["split_labels"] == 0
    assert scores["count"] <= count
    assert scores["boundary_recall"] >= recall
    assert scores["undersegmentation"] <= undersegmentation
    assert scores["compactness"] >= compactness


@pytest.mark.parametrize(
    ("options", "limits"),
    [([], (630, 0.83, 0.078, 0.28)), (["--refine"], (660, 0.92, 0.074, 0.21))],
)
def test_quality_on_bsds(ocellus, data, score, tmp_path, options, limits):
    photos = data.glob("bsds/*.jpg")
    ocellus("superpixels", *photos, "-o", tmp_path, "--count", 600, "--no-preview", *options)
    check_quality(score("superpixels", data / "bsds", tmp_path), *limits)


def test_quality_on_rgbd(ocellus, data, score, tmp_path):
    rgbd = data / "rgbd"
    companions = ["--depth", rgbd / "depth", "--camera", rgbd / "camera"]
    ocellus("superpixels", rgbd / "color", "-o", tmp_path, "--count", 1200, *companions)
    check_quality(score("rgbd", rgbd, tmp_path), 1260, 0.97, 0.024, 0.40)
