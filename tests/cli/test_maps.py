"""`ocellus freespace` with poses: fused, resumed and rolling maps."""

import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
import yaml

from depth_scenes import (
    CAMERA_HEIGHT,
    FREE,
    OCCUPIED,
    UNKNOWN,
    load_as_map_server,
    render,
    rotation,
    write_camera,
    write_depth,
)
from pictures import read


@pytest.fixture
def camera(tmp_path):
    return write_camera(tmp_path)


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
