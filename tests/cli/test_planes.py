import csv

import cv2
import numpy as np
import pytest

from pictures import read

FOCAL, WIDTH, HEIGHT = 200.0, 240, 180
NO_PLANE = 65535
CAMERA = f"fx: {FOCAL}\nfy: {FOCAL}\ncx: 119.5\ncy: 89.5\n"


def corner_depth():
    """A wall 2 m ahead and a floor 0.5 m below, with a ball before the wall and a hole in it."""
    v, u = np.indices((HEIGHT, WIDTH))
    x, y = (u - 119.5) / FOCAL, (v - 89.5) / FOCAL
    depth = np.minimum(2, 0.5 / np.maximum(y, 1e-9))
    square = x**2 + y**2 + 1
    reach = 1.2**2 - square * (1.2**2 - 0.2**2)
    ball = reach > 0
    depth[ball] = ((1.2 - np.sqrt(np.abs(reach))) / square)[ball]
    noisy = depth + np.random.default_rng(1).normal(0, 0.0015, depth.shape) * depth**2
    noisy[10:20, 10:20] = 0
    return depth, noisy, ball


def read_planes(path):
    with path.open(newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["plane", "nx", "ny", "nz", "d", "pixels"]
    return np.array(rows, float).reshape(-1, 6)


@pytest.fixture
def run(ocellus, tmp_path):
    """Runs the command on a grey picture and the given map; the outputs are out/a.*."""

    def run(depth, *options, name="map.png", camera=CAMERA, status=0):
        cv2.imwrite(
            str(tmp_path / "a.png"),
            np.full((HEIGHT, WIDTH, 3), (90, 120, 150), np.uint8),
        )
        cv2.imwrite(str(tmp_path / name), depth)
        (tmp_path / "camera.yaml").write_text(camera)
        files = ["--depth", tmp_path / name, "--camera", tmp_path / "camera.yaml"]
        out = tmp_path / "out"
        return ocellus("planes", tmp_path / "a.png", *files, "-o", out, *options, status=status)

    return run


def assert_wall_and_floor(path):
    expected = [[0, 0, 0, -1, 2], [1, 0, -1, 0, 0.5]]
    np.testing.assert_allclose(read_planes(path)[:, :5], expected, atol=0.01)


def test_outputs_agree_and_keep_the_input_units(run, tmp_path):
    truth, noisy, ball = corner_depth()
    stored = np.round(noisy * 5000).astype(np.uint16)
    run(stored, camera=CAMERA + "depth_scale: 5000\n")
    out = tmp_path / "out"
    assert_wall_and_floor(out / "a.planes.csv")

    labels, cleaned = read(out / "a.planes.png"), read(out / "a.depth.png")
    flat = labels != NO_PLANE
    assert labels.dtype == cleaned.dtype == np.uint16
    assert list(np.bincount(labels[flat])) == list(read_planes(out / "a.planes.csv")[:, 5])
    assert not flat[ball].any()
    assert (cleaned[~flat] == stored[~flat]).all()
    assert np.std((cleaned / 5000 - truth)[flat]) < np.std((noisy - truth)[flat]) / 3

    header, body = (out / "a.cloud.ply").read_bytes().split(b"end_header\n", 1)
    assert f"element vertex {np.count_nonzero(stored)}".encode() in header
    cloud = np.frombuffer(body, [("point", "<f4", 3), ("normal", "<f4", 3), ("color", "u1", 3)])
    np.testing.assert_allclose(cloud["point"][:, 2], cleaned[stored > 0] / 5000, atol=2e-4)
    assert ((cloud["point"] * cloud["normal"]).sum(1) <= 0).all()
    assert (cloud["color"] == (150, 120, 90)).all()
    assert read(out / "a.preview.jpg").shape[1] >= 2 * WIDTH


def test_depth_alone(ocellus, tmp_path):
    (tmp_path / "maps").mkdir()
    np.save(tmp_path / "maps/a.npy", corner_depth()[1])
    (tmp_path / "camera.yaml").write_text(CAMERA)
    ocellus(
        "planes", tmp_path / "maps", "--camera", tmp_path / "camera.yaml", "-o", tmp_path / "out"
    )
    assert_wall_and_floor(tmp_path / "out/a.planes.csv")
    assert b"property uchar red" not in (tmp_path / "out/a.cloud.ply").read_bytes()


def test_a_picture_larger_than_its_depth_is_resampled(run, tmp_path):
    depth = corner_depth()[1][::2, ::2].astype(np.float32)
    done = run(depth, name="map.tiff", camera="fx: 100\nfy: 100\ncx: 59.75\ncy: 44.75\n")
    assert "resampled" in done.stderr
    assert read(tmp_path / "out/a.planes.png").shape == depth.shape
    assert_wall_and_floor(tmp_path / "out/a.planes.csv")


def test_smoothing_cleans_the_ball_too(run, tmp_path):
    truth, noisy, ball = corner_depth()
    run(np.round(noisy * 5000).astype(np.uint16), "--scale", 5000, "--smooth")
    error = read(tmp_path / "out/a.depth.png") / 5000 - truth
    assert np.median(np.abs(error[ball])) < 0.8 * np.median(np.abs(noisy - truth)[ball])


def test_each_option_changes_what_counts_as_a_plane(run, tmp_path):
    noisy = corner_depth()[1]
    stored = np.round(noisy * 1000).astype(np.uint16)

    def labels(*options):
        run(stored, "--no-preview", *options)
        return read(tmp_path / "out/a.planes.png")

    def share(found):
        return (found != NO_PLANE).mean()

    plain = labels()
    assert set(np.unique(plain)) == {0, 1, NO_PLANE}
    assert set(np.unique(labels("--min-share", 0.4))) == {0, NO_PLANE}
    assert share(labels("--depth-noise", 0.0015)) == pytest.approx(share(plain), abs=0.02)
    assert share(labels("--depth-noise", 0.0001)) == 0
    assert share(labels("--merge-tolerance", 0.1)) == 0
    assert 0.5 * share(plain) < share(labels("--snap-tolerance", 1.5)) < 0.9 * share(plain)


def test_a_curved_wall_is_a_plane_only_if_it_may_bend_enough(run, tmp_path):
    across = (np.indices((HEIGHT, WIDTH))[1] - 119.5) / FOCAL
    stored = np.round(2000 + 50 * across**2).astype(np.uint16)  # turns by 1 degree, RMS
    for max_bend, count in [(2, 1), (0.5, 0)]:
        run(stored, "--no-preview", "--depth-noise", 0.002, "--max-bend", max_bend)
        assert len(read_planes(tmp_path / "out/a.planes.csv")) == count


def test_float_depth(run, tmp_path):
    noisy = corner_depth()[1].astype(np.float32)
    assert "scale 1000" in run(noisy, name="map.tiff").stderr
    assert abs(int(read(tmp_path / "out/a.depth.png")[5, 200]) - 2000) <= 1
    run(noisy, "--format", "npy", name="map.tiff")
    assert np.load(tmp_path / "out/a.depth.npy")[5, 200] == pytest.approx(2, abs=0.001)


def test_disparity(run, tmp_path):
    noisy = corner_depth()[1]
    stored = np.round(np.where(noisy > 0, 256 * FOCAL * 0.3 / np.maximum(noisy, 0.1), 0))
    stored = stored.astype(np.uint16)
    assert "baseline" in run(stored, "--input", "disparity", status=1).stderr
    run(stored, "--input", "disparity", "--baseline", 0.3)
    assert_wall_and_floor(tmp_path / "out/a.planes.csv")
    assert read(tmp_path / "out/a.depth.png")[5, 200] == pytest.approx(256 * 30, abs=4)


def test_a_map_without_measurements_has_no_planes(run, tmp_path):
    run(np.zeros((HEIGHT, WIDTH), np.uint16))
    assert len(read_planes(tmp_path / "out/a.planes.csv")) == 0
    assert (read(tmp_path / "out/a.planes.png") == NO_PLANE).all()


def test_wrong_inputs_are_named(run, ocellus, tmp_path):
    wall = np.full((HEIGHT, WIDTH), 2000, np.uint16)
    rendering = np.full((HEIGHT, WIDTH, 3), (255, 90, 0), np.uint8)
    for finished, words in [
        (run(wall[:90], status=1), ["a.png", "map.png", "240x90"]),
        (run(rendering, status=1), ["map.png", "colour"]),
        (run((wall // 20).astype(np.uint8), status=1), ["map.png", "--scale"]),
        (run(wall, "--scale", 1, status=1), ["map.png", "at scale 1 the median depth"]),
        (
            run(wall, camera=CAMERA + "width: 64\nheight: 48", status=1),
            ["camera.yaml", "64x48"],
        ),
        (
            run(wall, camera="depth_scale: 1000", status=None),
            ["camera.yaml", "intrinsics"],
        ),
    ]:
        assert finished.status != 0
        assert all(word in finished.stderr for word in words), finished.stderr
    assert not list(tmp_path.glob("out/*"))
    inputs = [tmp_path / "a.png", "--depth", tmp_path / "map.png"]
    assert "--camera" in ocellus("planes", *inputs, "-o", tmp_path / "out", status=2).stderr


def test_real_tables_come_out_as_one_plane(ocellus, data, tmp_path):
    rgbd = data / "rgbd"
    companions = ["--depth", rgbd / "depth", "--camera", rgbd / "camera"]
    ocellus("planes", rgbd / "color", *companions, "-o", tmp_path)
    largest = [read_planes(file)[0, 5] for file in tmp_path.glob("*.planes.csv")]
    assert len(largest) == 8
    assert min(largest) > 0.1 * 640 * 480
    truths = sorted((rgbd / "labels").glob("osd_*.png"))
    assert len(truths) == 5
    for file in truths:
        truth, labels = read(file), read(tmp_path / f"{file.stem}.planes.png")
        table = (truth > 0) & (truth < 10)
        assert (labels[table] == 0).mean() > 0.9, file.name
        assert table[(labels == 0) & (truth > 0)].mean() > 0.97, file.name
