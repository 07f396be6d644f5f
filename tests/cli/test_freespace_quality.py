"""The quality of `ocellus freespace` on the public data sets."""

import json

import pytest

from depth_scenes import FREE, load_as_map_server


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
