"""ocellus superpixels"""

import numpy as np
import released_scenes as scenes
from released_files import picture, same, save, save_room, side_by_side, table

REGION = "label,pixels,x,y,red,green,blue,left,top,width,height"
SURFACE = ",points,px,py,pz,nx,ny,nz,coherence"
RGBD = "superpixels a.png --depth depth/room.png --camera camera.yaml"


def test_outputs_describe_the_labels(run):
    save("a.png", scenes.room_picture())
    run("superpixels a.png -o out --graph")
    labels = picture("out/a.labels.png")
    assert labels.dtype == np.uint16 and labels.shape == scenes.SHAPE
    assert picture("out/a.preview.jpg").ndim == 3

    regions = table("out/a.superpixels.csv", REGION)
    assert np.array_equal(regions["label"], np.unique(labels))
    label = labels[scenes.ON_FLOOR]
    y, x = np.nonzero(labels == label)
    box = [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1]
    expected = [label, len(x), x.mean(), y.mean(), 150, 100, 50, *box]
    assert np.allclose(side_by_side(regions, REGION)[label], expected, atol=0.01)

    graph = table("out/a.graph.csv", "label,neighbor,border_length")
    assert np.all(graph["label"] < graph["neighbor"])
    sides = np.count_nonzero(np.diff(labels, axis=0)) + np.count_nonzero(np.diff(labels, axis=1))
    assert graph["border_length"].sum() == sides


def test_defaults_and_what_each_flag_changes(outputs):
    save("a.png", scenes.blotches())
    plain = outputs("superpixels a.png")
    defaults = "--size 16 --compactness 10 --iterations 5 --metric lab --update mean --format png"
    assert same(plain, outputs(f"superpixels a.png {defaults}"), "a.labels.png")
    for flag in ("--compactness 40", "--iterations 1", "--refine"):
        assert not same(plain, outputs(f"superpixels a.png {flag}"), "a.labels.png"), flag


def test_size_count_mask_and_format(outputs):
    save("a.png", scenes.room_picture())
    inside = np.zeros(scenes.SHAPE, np.uint8)
    inside[:, :80] = 255
    save("masks/a_mask.png", inside)

    labels = np.load(
        outputs("superpixels a.png --mask masks --size 8 --format npy") / "a.labels.npy"
    )
    assert labels.dtype == np.int32 and np.array_equal(labels == -1, inside == 0)
    assert 100 < labels.max() < 200

    labels = picture(
        outputs("superpixels a.png --mask masks/a_mask.png --count 12") / "a.labels.png"
    )
    assert np.array_equal(labels == 65535, inside == 0) and 6 < len(np.unique(labels)) < 25


def test_depth_adds_surfaces(outputs):
    save_room()
    disparity = scenes.room_disparity() * 2
    disparity[:10] = 0
    save("map.npy", disparity)
    out = outputs(
        "superpixels room.png --depth map.npy --camera camera.yaml --input disparity"
        f" --baseline {scenes.BASELINE} --scale 2 --skip-missing-depth"
    )
    labels = picture(out / "room.labels.png")
    assert np.array_equal(labels == 65535, disparity == 0)
    rows, label = table(out / "room.superpixels.csv", REGION + SURFACE), labels[scenes.ON_FLOOR]
    center, normal = side_by_side(rows, "px,py,pz")[label], side_by_side(rows, "nx,ny,nz")[label]
    assert np.allclose(normal, scenes.FLOOR_NORMAL, atol=0.02)
    assert abs(center @ scenes.FLOOR_NORMAL + scenes.HEIGHT) < 0.01
    assert rows["points"][label] == rows["pixels"][label] and rows["coherence"][label] > 0.99


def test_the_distance_with_depth(outputs):
    save_room()
    save("a.png", scenes.blotches())
    plain = outputs(RGBD)
    assert same(plain, outputs(f"{RGBD} --depth-weight 500 --normal-weight 20"), "a.labels.png")
    for flag in ("--depth-weight 0", "--normal-weight 500"):
        assert not same(plain, outputs(f"{RGBD} {flag}"), "a.labels.png"), flag

    nasp = outputs(f"{RGBD} --metric nasp")
    assert not same(plain, nasp, "a.labels.png")
    assert same(nasp, outputs(f"{RGBD} --metric nasp --sigmas 10,50,50,150"), "a.labels.png")
    for flag in ("--sigmas 90 50 5 5", "--update bilateral"):
        assert not same(nasp, outputs(f"{RGBD} --metric nasp {flag}"), "a.labels.png"), flag
