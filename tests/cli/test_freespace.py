"""`ocellus freespace` on single frames and sweeps."""

import csv
import json
import os

import cv2
import numpy as np
import pytest

from depth_scenes import (
    BASELINE,
    CAMERA_HEIGHT,
    FOCAL,
    FREE,
    HEIGHT,
    OCCUPIED,
    UNKNOWN,
    WIDTH,
    load_as_map_server,
    read,
    render,
    write_camera,
    write_depth,
)


def disparity_of(depth):
    return np.divide(FOCAL * BASELINE, depth, out=np.zeros_like(depth), where=depth > 0)


@pytest.fixture
def camera(tmp_path):
    return write_camera(tmp_path)


@pytest.fixture
def crate(tmp_path):
    return write_depth(tmp_path / "crate.png", render())


def check_sees_crate(out, name):
    state = load_as_map_server(out / f"{name}.map.yaml")
    assert state(1.52, 0.4) == OCCUPIED
    assert state(1.52, -0.4) == state(1.0, 0.3) == FREE
    assert state(2.5, 0.6) == state(0.1, 0) == UNKNOWN


def test_all_outputs_of_a_frame(ocellus, crate, camera, out):
    assert "--preset indoor" in ocellus("freespace", crate, "--camera", camera, "-o", out).text
    check_sees_crate(out, "crate")
    ground = json.loads((out / "crate.json").read_text())
    assert ground["ground_found"]
    assert ground["camera_height"] == pytest.approx(CAMERA_HEIGHT, abs=0.003)
    assert (ground["pitch"], ground["roll"]) == pytest.approx((10, 0), abs=0.1)

    assert set(np.unique(read(out / "crate.mask.png"))) == {0, 127, 255}
    assert read(out / "crate.polar.png").shape == (100, WIDTH)
    assert read(out / "crate.preview.jpg").shape[1] > WIDTH
    columns = list(csv.DictReader((out / "crate.boundary.csv").read_text().splitlines()))
    free = read(out / "crate.free.png")
    assert [int(c["row"]) for c in columns] == list(free.argmax(0))
    assert (columns[90]["ending"], columns[250]["ending"]) == ("obstacle", "open")
    assert float(columns[90]["x"]) == pytest.approx(1.52, abs=0.01)
    assert float(columns[90]["height"]) == pytest.approx(0.3, abs=0.01)


@pytest.mark.parametrize(
    ("name", "encode", "options"),
    [
        ("kitti.png", lambda d: np.round(d * 256).astype(np.uint16), ["disparity"]),
        ("city.png", lambda d: np.round(d * 256 + (d > 0)).astype(np.uint16), ["cityscapes"]),
        ("bytes.png", lambda d: np.round(d * 4).astype(np.uint8), ["disparity", "--scale", 4]),
        ("floats.pfm", lambda d: np.where(d > 0, d, np.inf), ["disparity"]),
        ("floats.tiff", lambda d: d, ["disparity", "--method", "threshold"]),
    ],
)
def test_disparity_encodings(ocellus, tmp_path, camera, out, name, encode, options):
    file = tmp_path / name
    assert cv2.imwrite(str(file), encode(disparity_of(render())))
    ocellus(
        "freespace",
        file,
        "--camera",
        camera,
        "--baseline",
        BASELINE,
        "-o",
        out,
        "--input",
        *options,
    )
    check_sees_crate(out, file.stem)


def test_q_matrix(ocellus, tmp_path, out):
    storage = cv2.FileStorage(str(tmp_path / "q.yml"), cv2.FILE_STORAGE_WRITE)
    q = [[1, 0, 0, -159.5], [0, 1, 0, -119.5], [0, 0, 0, FOCAL], [0, 0, 1 / BASELINE, 0]]
    storage.write("Q", np.array(q))
    storage.release()
    np.save(tmp_path / "disp.npy", disparity_of(render()))
    ocellus("freespace", tmp_path / "disp.npy", "--camera", tmp_path / "q.yml", "-o", out)
    check_sees_crate(out, "disp")


@pytest.mark.parametrize(
    ("options", "rows", "cause"),
    [
        (["--input", "disparity"], HEIGHT, "baseline"),
        ([], HEIGHT // 2, "320x240"),
        (["--scale", 1], HEIGHT, "--scale 1"),
        (["--scale", 1e6], HEIGHT, "absurd"),
    ],
)
def test_a_wrong_meaning_gives_a_message_and_no_map(
    ocellus, tmp_path, camera, out, options, rows, cause
):
    file = write_depth(tmp_path / "frame.png", render()[-rows:])
    assert (
        cause
        in ocellus("freespace", file, "--camera", camera, "-o", out, *options, status=1).stderr
    )
    assert not list(out.glob("*"))


def test_a_stereo_map_of_unknown_content_is_not_guessed(ocellus, crate, camera, out):
    camera.write_text(camera.read_text() + f"baseline: {BASELINE}\n")
    done = ocellus("freespace", crate, "--camera", camera, "-o", out, status=1)
    assert "give --input" in done.stderr
    assert not list(out.iterdir())


def test_a_camera_lower_than_its_baseline_casts_doubt_on_the_scale(ocellus, tmp_path, camera, out):
    np.save(tmp_path / "a.npy", disparity_of(render()))
    command = ["freespace", tmp_path / "a.npy", "--input", "disparity", "--camera", camera]
    command += ["--baseline", BASELINE, "-o", out]
    assert "check --scale" not in ocellus(*command).stderr
    assert "check --scale" in ocellus(*command, "--scale", 0.25).stderr


def test_a_given_height_and_roll_are_used(ocellus, crate, camera, out):
    stance = ["--camera-height", 0.31, "--roll", 0.5]
    ocellus("freespace", crate, "--camera", camera, "-o", out, *stance)
    ground = json.loads((out / "crate.json").read_text())
    assert [ground["camera_height"], ground["roll"]] == pytest.approx([0.31, 0.5], abs=1e-3)


def test_no_ground_is_said_and_nothing_is_free(ocellus, tmp_path, camera, out):
    file = write_depth(tmp_path / "wall.png", np.ones((HEIGHT, WIDTH)))
    assert "no ground" in ocellus("freespace", file, "--camera", camera, "-o", out).stderr
    ground = json.loads((out / "wall.json").read_text())
    assert (ground["ground_found"], ground["camera_height"]) == (False, None)
    assert not read(out / "wall.free.png").any()
    assert (read(out / "wall.map.pgm") == 205).all()


def test_a_wrong_pitch_is_used_with_a_warning(ocellus, crate, camera, out):
    done = ocellus("freespace", crate, "--camera", camera, "-o", out, "--pitch", 7)
    assert "warning" in done.stderr
    ground = json.loads((out / "crate.json").read_text())
    assert (ground["pitch"], ground["measured"]["pitch"]) == pytest.approx((7, 10), abs=0.1)


def test_options_override_the_preset(ocellus, crate, camera, out):
    run = ["freespace", crate, "--camera", camera, "-o", out, "--preset", "indoor"]
    ocellus(
        *run, "--cell-size", 0.1, "--max-range", 3, "--half-width", 1, "--min-obstacle-height", 0.4
    )
    assert read(out / "crate.map.pgm").shape == (20, 30)
    assert 0 not in read(out / "crate.map.pgm")
    assert "clearance" in ocellus(*run, "--clearance", 0.01, status=2).stderr


@pytest.fixture
def observe(ocellus, tmp_path, camera, out):
    """Runs indoors on a map of floats, and returns the columns' endings."""

    def run(values, *options):
        np.save(tmp_path / "seen.npy", values)
        indoors = ["--camera", camera, "-o", out, "--preset", "indoor"]
        ocellus("freespace", tmp_path / "seen.npy", *indoors, *options)
        with (out / "seen.boundary.csv").open() as file:
            return [row["ending"] for row in csv.DictReader(file)]

    return run


def floor_with_pit():
    """It lies 0.18 m deep, to the left."""
    depth = render()
    depth[150:190, 10:60] *= 1.6
    return depth


@pytest.mark.parametrize(
    "option",
    [
        ("--min-drop", 0.2),
        ("--cross-fall", 0.5),
        ("--depth-noise", 0.08),
        ("--min-hanging-area", 9),
    ],
)
def test_options_that_let_a_pit_pass(observe, option):
    assert observe(floor_with_pit())[30] == "drop"
    assert observe(floor_with_pit(), *option)[30] == "open"


def test_disparity_noise_lets_a_pit_pass(observe):
    stereo = [disparity_of(floor_with_pit()), "--input", "disparity", "--baseline", BASELINE]
    assert observe(*stereo)[30] == "drop"
    assert observe(*stereo, "--disparity-noise", 2)[30] == "open"


def test_a_small_post_needs_its_pixels(observe):
    post = render(crate=np.array([[1, -0.02, 0], [1.04, 0.02, 0.1]]))
    assert observe(post, "--min-obstacle-pixels", 32)[160] == "obstacle"
    assert observe(post, "--min-obstacle-pixels", 1024)[160] == "open"


def test_a_shelf_stands_below_the_sill_and_hangs_above_it(observe):
    shelf = [render(crate=np.array([[1.5, -0.2, 0.15], [1.6, 0.2, 0.25]])), "--min-hanging-area", 9]
    assert observe(*shelf, "--sill-height", 0.3)[160] == "obstacle"
    assert observe(*shelf, "--sill-height", 0.1)[160] == "open"


@pytest.mark.parametrize(("gap", "state"), [(0.2, UNKNOWN), (0.6, FREE)])
def test_a_hole_is_bridged_up_to_the_gap(observe, out, gap, state):
    depth = render()
    depth[(depth > 1) & (depth < 1.4)] = 0
    observe(depth, "--max-gap", gap)
    assert load_as_map_server(out / "seen.map.yaml")(1.2, -0.2) == state


@pytest.mark.parametrize(
    ("option", "wide", "narrow"),
    [
        ("--max-pitch", 12, 7),
        ("--max-roll", 12, 7),
        ("--min-camera-height", 0.25, 0.4),
        ("--max-camera-height", 0.35, 0.2),
    ],
)
def test_a_plane_out_of_bounds_is_not_the_ground(observe, out, option, wide, narrow):
    roll = cv2.getRotationMatrix2D((159.5, 119.5), 10, 1)
    depth = cv2.warpAffine(render(), roll, (WIDTH, HEIGHT), flags=cv2.INTER_NEAREST)
    for bound in (wide, narrow):
        observe(depth, option, bound)
        assert json.loads((out / "seen.json").read_text())["ground_found"] == (bound == wide)


@pytest.mark.parametrize(("options", "share"), [([], 0.38), (["--plain-share", 0.7], 0.7)])
def test_plain_rule(ocellus, crate, camera, out, options, share):
    ocellus(
        "freespace", crate, "--camera", camera, "-o", out, "--plain-threshold", 0.1234, *options
    )
    below = (np.arange(HEIGHT)[:, None] - 119.5) * read(crate) / 1000 / FOCAL
    expected = np.where(below <= 0.1234, 0, 255)
    expected[read(crate) == 0] = expected[: HEIGHT - round(share * HEIGHT)] = 127
    assert (read(out / "crate.mask.png") == expected).all()


def test_a_mask_hides_the_robot(observe, tmp_path):
    depth, mask = render(), np.full((HEIGHT, WIDTH), 255, np.uint8)
    depth[200:, 130:190], mask[200:, 130:190] = 0.5, 0
    cv2.imwrite(str(tmp_path / "body.png"), mask)
    assert observe(depth)[160] == "obstacle"
    assert observe(depth, "--mask", tmp_path / "body.png")[160] == "open"


def read_scan(file):
    assert file.read_text().startswith("bearing,range\n")
    bearings, ranges = np.loadtxt(file, delimiter=",", skiprows=1).T
    np.testing.assert_allclose(np.diff(bearings), np.radians(0.5), atol=1e-6)
    return lambda bearing: ranges[np.abs(bearings - bearing).argmin()]


def test_an_upside_down_camera_and_its_scan(observe, out):
    observe(render()[::-1, ::-1], "--roll", 180)
    check_sees_crate(out, "seen")
    scan = read_scan(out / "seen.scan.csv")
    assert scan(np.arctan2(0.4, 1.52)) == pytest.approx(np.hypot(0.4, 1.52), abs=0.03)
    assert scan(-0.3) == np.inf


def test_a_folder_of_clouds(ocellus, tmp_path, out):
    bearing, elevation = np.meshgrid(np.radians(np.arange(0, 360, 0.4)), np.radians(range(-24, 0)))
    rays = np.column_stack(
        [f.ravel() for f in (np.cos(bearing), np.sin(bearing), np.tan(elevation))]
    )
    to_wall = np.where(rays[:, 0] < 0, -9.1 / rays[:, 0], np.inf)
    points = rays * np.minimum(-1.7 / rays[:, 2], to_wall)[:, None]
    (tmp_path / "sweeps").mkdir()
    np.column_stack([points, rays[:, 0]]).astype("f4").tofile(tmp_path / "sweeps/a.bin")
    np.save(tmp_path / "sweeps/b.npy", np.vstack([[np.nan] * 3, points]))
    assert "--preset road" in ocellus("freespace", tmp_path / "sweeps", "-o", out).text

    labels = np.load(out / "a.ground.npy")
    assert (
        labels.dtype == np.uint8
        and (labels[(points[:, 2] > -1.4) & (abs(points[:, 1]) < 20)] == 0).all()
    )
    assert (labels[(points[:, 0] > -8.8) & (points[:, 2] < -1.69)] == 255).all()
    assert np.load(out / "b.ground.npy").tolist() == [127, *labels]
    assert json.loads((out / "a.json").read_text())["camera_height"] == pytest.approx(1.7, abs=0.01)
    state = load_as_map_server(out / "a.map.yaml")
    assert (state(-9.1, 1), state(-7, 1), state(9, 1), state(-12, 1)) == (
        OCCUPIED,
        FREE,
        FREE,
        UNKNOWN,
    )
    assert read_scan(out / "a.scan.csv")(np.pi) == pytest.approx(9.1, abs=0.01)

    (tmp_path / "poses.txt").write_text("1 0 0 5 0 1 0 0 0 0 1 0\n" * 2)
    ocellus("freespace", tmp_path / "sweeps", "--poses", tmp_path / "poses.txt", "-o", out)
    assert load_as_map_server(out / "map.yaml")(-4.1, 1) == OCCUPIED


def test_opencvs_raw_disparity_has_its_scale_named(ocellus, tmp_path, camera, out):
    disparity = 16 * disparity_of(render())
    np.save(tmp_path / "raw.npy", np.where(disparity > 0, disparity, -16).astype(np.int16))
    run = ["freespace", tmp_path / "raw.npy", "--camera", camera, "-o", out]
    run += ["--input", "disparity", "--baseline", BASELINE]
    assert "--scale 16" in ocellus(*run, status=1).stderr
    ocellus(*run, "--scale", 16)
    check_sees_crate(out, "raw")


def test_a_latin_1_name_still_leads_to_the_picture(ocellus, crate, camera, out):
    ocellus(
        "freespace",
        crate.rename(crate.with_name(os.fsdecode(b"caf\xe9.png"))),
        "--camera",
        camera,
        "-o",
        out,
    )
    described = (out / os.fsdecode(b"caf\xe9.map.yaml")).read_bytes()
    assert (out / os.fsdecode(described.split(b'"')[1])).exists()
