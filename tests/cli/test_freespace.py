import csv
import json
import os
import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml

WIDTH, HEIGHT, FOCAL, BASELINE = 320, 240, 260.0, 0.1
CAMERA_HEIGHT = 0.3
CRATE = np.array([[1.52, 0.21, 0], [1.82, 0.59, 0.3]])  # ahead and to the left
OCCUPIED, UNKNOWN, FREE = 100, -1, 0  # as map_server publishes them


def rotation(yaw=0.0, pitch=10.0):
    """From the camera frame to a world with z up."""
    yaw, pitch = np.radians([yaw, pitch])
    heading = np.array([np.cos(yaw), np.sin(yaw), 0])
    forward = heading * np.cos(pitch) - [0, 0, np.sin(pitch)]
    right = np.array([np.sin(yaw), -np.cos(yaw), 0])
    return np.column_stack([right, np.cross(forward, right), forward])


def render(x=0.0, y=0.0, yaw=0.0, crate=CRATE):
    """The depth of a floor with the crate on it."""
    v, u = np.indices((HEIGHT, WIDTH))
    rays = np.dstack([(u - 159.5) / FOCAL, (v - 119.5) / FOCAL, np.ones(u.shape)]) @ rotation(yaw).T
    floor = np.where(rays[..., 2] < 0, -CAMERA_HEIGHT / rays[..., 2], np.inf)
    slabs = (crate - [x, y, CAMERA_HEIGHT])[:, None, None] / rays
    enter, leave = slabs.min(0).max(2), slabs.max(0).min(2)
    depth = np.minimum(floor, np.where((enter < leave) & (enter > 0), enter, np.inf))
    return np.where(depth < 12, depth, 0).astype(np.float32)


def write_depth(file, depth):
    file.parent.mkdir(exist_ok=True)
    assert cv2.imwrite(str(file), np.round(depth * 1000).astype(np.uint16))
    return file


def disparity_of(depth):
    return np.divide(FOCAL * BASELINE, depth, out=np.zeros_like(depth), where=depth > 0)


@pytest.fixture
def camera(tmp_path):
    file = tmp_path / "camera.yaml"
    file.write_text(
        f"width: {WIDTH}\nheight: {HEIGHT}\nfx: {FOCAL}\nfy: {FOCAL}\ncx: 159.5\ncy: 119.5\n"
    )
    return file


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def crate(tmp_path):
    return write_depth(tmp_path / "crate.png", render())


def read(file):
    return cv2.imread(str(file), cv2.IMREAD_UNCHANGED)


def load_as_map_server(file):
    """Follows map_server's documented trinary rule, and returns the state at a place."""
    meta = yaml.safe_load(file.read_text())
    assert meta["negate"] == 0
    occupancy = (255 - read(file.parent / meta["image"])[::-1]) / 255
    grid = np.select(
        [occupancy > meta["occupied_thresh"], occupancy < meta["free_thresh"]],
        [OCCUPIED, FREE],
        UNKNOWN,
    )

    def state(x, y):
        column, row = np.floor((np.array([x, y]) - meta["origin"][:2]) / meta["resolution"])
        assert min(column, row) >= 0
        return grid[int(row), int(column)]

    return state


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


WALK = [(0, 0, 0), (1.7, -1.2, 90), (3.3, 0.4, 180)]


def tum_line(time, x, y, yaw):
    axis_angle = cv2.Rodrigues(rotation(yaw))[0].ravel()
    angle = np.linalg.norm(axis_angle)
    quaternion = [*(axis_angle / angle * np.sin(angle / 2)), np.cos(angle / 2)]
    return " ".join(map(str, [time, x, y, CAMERA_HEIGHT, *quaternion]))


def kitti_line(x, y, yaw):
    to_kitti = np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]])
    return " ".join(map(str, (to_kitti @ np.column_stack([rotation(yaw), [x, y, 0]])).ravel()))


def write_walk(tmp_path, names, lines):
    for name, place in zip(names, WALK, strict=True):
        write_depth(tmp_path / "walk" / f"{name}.png", render(*place))
    (tmp_path / "poses.txt").write_text("\n".join(lines))
    return ["freespace", tmp_path / "walk", "--poses", tmp_path / "poses.txt"]


@pytest.mark.parametrize(
    ("names", "lines"),
    [
        (
            ["1300.01", "1301.01", "1302.01"],
            [tum_line(1299.5, 9, 9, 0), *(tum_line(1300 + i, *p) for i, p in enumerate(WALK))],
        ),
        (["a", "b", "c"], [kitti_line(*p) for p in WALK]),
        (["000001", "000002", "000003"], [kitti_line(*p) for p in [(9, 9, 0), *WALK]]),
    ],
)
def test_poses_give_one_map_that_covers_the_path(ocellus, tmp_path, camera, out, names, lines):
    ocellus(*write_walk(tmp_path, names, lines), "--camera", camera, "-o", out)
    state = load_as_map_server(out / "map.yaml")
    assert state(1.52, 0.4) == state(1.67, 0.21) == state(1.82, 0.4) == OCCUPIED
    assert state(1.67, 0.42) == UNKNOWN
    assert state(0, -0.5) == state(2.5, 0.4) == state(1.7, -0.4) == FREE
    assert state(1.7, -1.2) != OCCUPIED
    assert [file.name for file in out.glob("*.pgm")] == ["map.pgm"]


def test_poses_that_do_not_fit_are_named(ocellus, tmp_path, camera, out):
    lines = [kitti_line(*p) for p in WALK]
    run = [*write_walk(tmp_path, "abc", lines), "--camera", camera, "-o", out]
    assert "--world-up" in ocellus(*run, "--world-up", "z", status=1).stderr
    assert not (out / "map.pgm").exists()
    assert "--shard" in ocellus(*run, "--shard", "0/2", status=2).stderr
    ocellus(*run, "--world-up", "-y")
    (tmp_path / "poses.txt").write_text("\n".join(lines[:2]))
    assert "2 poses for 3 inputs" in ocellus(*run, status=2).stderr


TIMES = ["1300.01", "1301.01", "1302.01"]


@pytest.fixture
def walk(tmp_path, camera):
    """The arguments that fuse some of the walk's frames."""
    write_walk(tmp_path, TIMES, [tum_line(1300 + i, *p) for i, p in enumerate(WALK)])
    rest = ["--poses", tmp_path / "poses.txt", "--camera", camera, "--preset", "indoor"]
    return lambda *names: ["freespace", *(tmp_path / f"walk/{n}.png" for n in names), *rest]


def stored_map(folder):
    return [(folder / f"map.{kind}").read_bytes() for kind in ("yaml", "pgm", "evidence.npy")]


def test_a_resumed_map_is_that_of_one_run(ocellus, walk, tmp_path, out):
    ocellus(*walk(*TIMES), "-o", tmp_path / "whole")
    ocellus(*walk(*TIMES[:2]), "-o", out)
    ocellus(*walk(TIMES[2]), "--resume", out / "map.yaml", "-o", out)
    assert stored_map(out) == stored_map(tmp_path / "whole")


def test_what_does_not_fit_a_stored_map_leaves_it_whole(ocellus, walk, tmp_path, out):
    ocellus(*walk(TIMES[0]), "-o", out)
    before = stored_map(out)
    resume = ["--resume", out / "map.yaml", "-o", out]
    assert "resolution" in ocellus(*walk(TIMES[1]), *resume, "--cell-size", 0.1, status=2).stderr
    assert "frame" in ocellus(*walk(TIMES[1]), *resume, "--world-up", "y", status=2).stderr
    shutil.copy(tmp_path / "walk/1301.01.png", tmp_path / "walk/1400.01.png")
    assert "1400.01.png" in ocellus(*walk("1400.01"), *resume, status=1).stderr
    assert stored_map(out) == before


def test_a_map_of_the_release_resumes_with_a_png_for_its_picture(ocellus, walk, tmp_path, out):
    stored = Path(__file__).parents[1] / "released/stored/fused"
    cv2.imwrite(str(tmp_path / "old.png"), 255 - read(stored / "map.pgm"))
    text = (stored / "map.yaml").read_text().replace("map.pgm", "old.png")
    (tmp_path / "old.yaml").write_text(text.replace("negate: 0", "negate: yes"))
    for name, file in (("a", stored / "map.yaml"), ("b", tmp_path / "old.yaml")):
        ocellus(*walk(TIMES[1]), "--cell-size", 0.1, "--resume", file, "-o", out / name)
    assert stored_map(out / "a") == stored_map(out / "b")
    old, new = load_as_map_server(stored / "map.yaml"), load_as_map_server(out / "a/map.yaml")
    assert old(2, -1.05) == new(2, -1.05) == FREE
    assert new(1.65, 0.25) == OCCUPIED


def test_a_window_follows_the_robot(ocellus, walk, out):
    ocellus(*walk(*TIMES), "--window", 4, "-o", out)
    assert read(out / "map.pgm").shape == (80, 80)
    assert yaml.safe_load((out / "map.yaml").read_text())["origin"] == [1.3, -1.6, 0]
    assert load_as_map_server(out / "map.yaml")(1.82, 0.4) == OCCUPIED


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


def test_quality_on_harder_roads(ocellus, data, score, out):
    ocellus(
        "freespace",
        data / "roads/disparity",
        "--camera",
        data / "roads/camera",
        "--no-preview",
        "-o",
        out,
    )
    scores = score("freespace", data / "roads", out)
    assert scores["road_found"] >= 0.985 and scores["lanes_blocked"] == 0
    assert scores["poor_frames"] <= 0.04 and scores["obstacles_missed"] <= 0.006


def test_quality_on_a_plaza(ocellus, data, score, out):
    plaza = data / "plaza"
    ocellus(
        "freespace",
        plaza / "depth",
        "--camera",
        plaza / "camera.yaml",
        "--preset",
        "indoor",
        "-o",
        out,
    )
    scores = score("plaza", plaza, out)
    assert scores["false_obstacles"] <= 0.01 and scores["objects_missed"] <= 0.25


def test_quality_of_a_fused_kitchen(ocellus, data, score, out):
    kitchen = data / "kitchen"
    flags = "--world-up z --preset indoor --clearance 1.2 --min-obstacle-height 0.1 --min-drop 0.1"
    files = ["--camera", kitchen / "camera.yaml", "--poses", kitchen / "poses.txt", "-o", out]
    ocellus("freespace", kitchen / "depth", *files, *flags.split(), "--no-preview")
    scores = score("fused", kitchen, out)
    assert scores["floor_free"] >= 0.75 and scores["floor_occupied"] <= 0.05
    assert scores["furniture_free"] <= 0.01


def test_quality_on_lidar(ocellus, data, score, out):
    ocellus("freespace", data / "lidar", "--no-preview", "-o", out)
    assert score("ground", data / "lidar", out)["f1"] >= 0.975


def test_a_sofa_is_not_the_ground(ocellus, data, out):
    ocellus("freespace", data / "room/depth.png", "--camera", data / "room/camera.yaml", "-o", out)
    height = json.loads((out / "depth.json").read_text())["camera_height"]
    assert height is None or height == pytest.approx(1.39, abs=0.05)


def test_quality_on_kitti_roads(ocellus, data, score, out):
    road = data / "road"
    done = ocellus(
        "freespace",
        road / "disparity",
        "--camera",
        road / "camera",
        "--color",
        road / "left",
        "-o",
        out,
    )
    assert done.text.count("--preset road") == 1
    scores = score("freespace", road, out)
    assert scores["road_found"] >= 0.99
    assert scores["obstacles_missed"] <= 0.005
    assert scores["camera_height_error"] <= 0.03
    assert scores["unsafe_columns"] <= 0.005


def test_depth_from_lidar(ocellus, data, out):
    example = data / "road/lidar_example"
    ocellus("freespace", example / "depth.png", "--camera", example / "camera.yaml", "-o", out)
    assert json.loads((out / "depth.json").read_text())["camera_height"] == pytest.approx(
        1.65, abs=0.05
    )
    assert load_as_map_server(out / "depth.map.yaml")(20, 0) == FREE
