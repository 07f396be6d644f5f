"""ocellus planes"""

import numpy as np
import released_scenes as scenes
from released_files import picture, same, save, save_room, side_by_side, table, vertices

COLUMNS = "plane,nx,ny,nz,d,pixels"


def check_planes(out):
    labels, rows = picture(out / "room.planes.png"), table(out / "room.planes.csv", COLUMNS)
    assert labels.dtype == np.uint16
    floor, wall = labels[scenes.ON_FLOOR], labels[scenes.ON_WALL]
    planes = side_by_side(rows, "nx,ny,nz,d")
    assert np.allclose(planes[floor], [*scenes.FLOOR_NORMAL, scenes.HEIGHT], atol=0.03)
    assert np.allclose(planes[wall], [*scenes.WALL_NORMAL, scenes.WALL], atol=0.03)
    assert rows["plane"][floor] == floor == 0  # the largest comes first
    assert rows["pixels"][floor] == np.count_nonzero(labels == floor)


def test_the_floor_and_the_wall(run, tmp_path):
    save_room()
    run("planes room.png --depth depth --camera camera.yaml -o out")
    check_planes(tmp_path / "out")
    depth = picture("out/room.depth.png")
    assert depth.dtype == np.uint16 and np.allclose(depth, scenes.room_millimetres(), rtol=0.03)
    assert picture("out/room.preview.jpg").ndim == 3

    cloud = vertices("out/room.cloud.ply").reshape(scenes.SHAPE)[scenes.ON_FLOOR]
    assert abs(side_by_side(cloud, "x,y,z") @ scenes.FLOOR_NORMAL + scenes.HEIGHT) < 0.01
    assert np.allclose(side_by_side(cloud, "nx,ny,nz"), scenes.FLOOR_NORMAL, atol=0.02)
    assert side_by_side(cloud, "red,green,blue").tolist() == [150, 100, 50]


def test_the_cleaned_map_keeps_the_units_of_the_input(outputs):
    save_room()
    save("map.npy", scenes.room_disparity())
    save("map.png", scenes.room_millimetres() * 5)
    line = "planes room.png --camera camera.yaml"

    out = outputs(f"{line} --depth map.npy --input disparity --baseline 0.1 --format npy")
    check_planes(out)
    assert np.allclose(np.load(out / "room.depth.npy"), scenes.room_disparity(), rtol=0.03)

    out = outputs(f"{line} --depth map.png --input depth --scale 5000 --format tiff")
    check_planes(out)
    depth = picture(out / "room.depth.tiff")
    assert depth.dtype == np.float32 and np.allclose(depth, 5000 * scenes.room_depth(), rtol=0.03)


def test_defaults_and_what_each_flag_changes(outputs):
    save_room()
    save("depth/room.png", scenes.room_millimetres(noise=0.002))
    line = "planes room.png --depth depth --camera camera.yaml"
    plain = outputs(line)
    defaults = "--merge-tolerance 2 --snap-tolerance 3.5 --max-bend 8 --min-share 0.0025"
    assert same(plain, outputs(f"{line} {defaults} --format png"), "room.depth.png")
    for flag in ("--depth-noise 0.0005", "--merge-tolerance 0.1", "--snap-tolerance 1"):
        assert not same(plain, outputs(f"{line} {flag}"), "room.depth.png"), flag

    none = outputs(f"{line} --min-share 0.9")
    assert np.all(picture(none / "room.planes.png") == 65535)
    assert not same(none, outputs(f"{line} --min-share 0.9 --smooth"), "room.depth.png")
