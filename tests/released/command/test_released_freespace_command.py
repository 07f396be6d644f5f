"""ocellus freespace"""

from pathlib import Path

import numpy as np
import pytest
import released_scenes as scenes
from pytest import approx
from released_files import document, picture, ros_map, same, save, save_room, table

BOUNDARY = "column,ending,row,x,y,near_row,near_range,free_range,foot_row,top_row,height"
ROOM = "freespace depth --camera camera.yaml"
FREE, OCCUPIED = 254, 0  # as map_server has them

#: For the road, and indoors.
PRESETS = {
    "--max-range": (50, 5),
    "--half-width": (25, 4),
    "--cell-size": (0.2, 0.05),
    "--min-obstacle-height": (0.2, 0.04),
    "--clearance": (2, 0.6),
    "--sill-height": (0.6, 0.1),
    "--min-drop": (0.2, 0.04),
    "--cross-fall": (0.04, 0.01),
    "--min-obstacle-pixels": (64, 64),
    "--min-hanging-area": (0.2, 0.005),
    "--max-gap": (1, 0.2),
    "--disparity-noise": (0.5, 0.5),
    "--depth-noise": (0.0013, 0.005),
    "--min-camera-height": (0.5, 0.05),
    "--max-camera-height": (4, 2.5),
    "--max-pitch": (20, 60),
    "--max-roll": (15, 25),
    "--method": ("viterbi", "viterbi"),
}


@pytest.fixture(autouse=True)
def room(run):
    save_room()


def check_stance(stance):
    assert stance["camera_height"] == approx(scenes.HEIGHT, abs=0.03)
    assert (stance["pitch"], stance["roll"]) == approx((scenes.PITCH, 0), abs=1)


def check_map(file):
    cells, cell_size, origin = ros_map(file)
    assert scenes.cell_at(cells, cell_size, origin, 2, 0) == FREE
    across = [scenes.cell_at(cells, cell_size, origin, x, 0) for x in np.arange(2.9, 3.11, 0.025)]
    assert OCCUPIED in across and across[-1] != FREE


def test_the_floor_is_free_up_to_the_wall(run):
    run(f"{ROOM} --color room.png -o out")
    ground = document("out/room.json")
    assert (ground["status"], ground["preset"]) == ("found", "indoor")
    assert ground["ground_found"] is True and 0 < ground["support"] <= 1
    check_stance(ground)
    check_stance(ground["measured"])

    mask, free = picture("out/room.mask.png"), picture("out/room.free.png")
    assert mask.dtype == free.dtype == np.uint8 and {*np.unique(mask)} <= {0, 127, 255}
    assert (mask[scenes.ON_FLOOR], mask[scenes.ON_WALL]) == (255, 0)
    assert (free[scenes.ON_FLOOR], free[scenes.ON_WALL]) == (255, 0)
    polar = picture("out/room.polar.png")
    assert polar.shape == (100, 160) and (polar[40, 80], polar[90, 80]) == (255, 127)
    check_map("out/room.map.yaml")
    assert picture("out/room.map.pgm").shape == (160, 100)
    assert picture("out/room.preview.jpg").ndim == 3

    middle = {name: cells[80] for name, cells in table("out/room.boundary.csv", BOUNDARY).items()}
    assert (middle["column"], middle["ending"]) == (80, "obstacle")
    assert (middle["x"], middle["y"], middle["free_range"]) == approx((3, 0, 3), abs=0.25)
    assert middle["top_row"] < middle["foot_row"] == approx(51, abs=3)
    assert middle["row"] == approx(51, abs=3) and middle["near_row"] > 110
    assert 0 < middle["near_range"] < 1 and middle["height"] > 0.3


@pytest.mark.parametrize("column, preset", [(0, "road"), (1, "indoor")])
def test_the_values_of_a_preset(outputs, column, preset):
    flags = " ".join(f"{flag} {values[column]}" for flag, values in PRESETS.items())
    plain, spelt = (
        outputs(f"{ROOM} --preset {preset}"),
        outputs(f"{ROOM} --preset {preset} {flags}"),
    )
    assert document(plain / "room.json")["preset"] == preset
    assert same(plain, spelt, "room.mask.png", "room.map.pgm", "room.boundary.csv")


def test_flags_override_the_preset(outputs):
    out = outputs(
        f"{ROOM} --preset indoor --max-range 4 --half-width 1 --cell-size 0.1 --method threshold"
        " --min-obstacle-height 0.3 --sill-height 0.4 --clearance 1"
    )
    cells, cell_size, origin = ros_map(out / "room.map.yaml")
    assert cells.shape == (20, 40) and (cell_size, *origin) == approx((0.1, 0, -1, 0))
    mask = picture(out / "room.mask.png")
    assert mask[46, 80] != 0 and mask[15, 80] == 0  # 0.12 m and 0.8 m up the wall


def test_a_given_stance_is_used(outputs):
    out = outputs(f"{ROOM} --preset indoor --camera-height 0.62 --pitch 18 --roll -2")
    ground = document(out / "room.json")
    assert (ground["camera_height"], ground["pitch"], ground["roll"]) == approx((0.62, 18, -2))
    assert ground["status"] == "contradicted"


def test_without_ground_nothing_is_free(outputs):
    save("depth/blind.png", np.zeros(scenes.SHAPE, np.uint16))
    out = outputs(f"{ROOM} --preset indoor --max-camera-height 0.3")
    for name, status in (("room", "not_found"), ("blind", "no_depth")):
        ground = document(out / f"{name}.json")
        assert ground["status"] == status and ground["ground_found"] is False
        assert ground["camera_height"] is None and not picture(out / f"{name}.free.png").any()


def test_the_plain_rule(outputs):
    out = outputs(f"{ROOM} --preset indoor --plain-threshold 0.3 --plain-share 0.5")
    mask = picture(out / "room.mask.png")
    assert (mask[59, 80], mask[60, 80], mask[119, 80]) == (127, 0, 255)


def test_disparity(outputs):
    save("kitti/room.png", np.round(256 * scenes.room_disparity()).astype(np.uint16))
    out = outputs("freespace kitti --camera camera.yaml --input disparity --baseline 0.1")
    check_stance(document(out / "room.json"))

    # ROS's pair of files: the baseline is in the right camera's projection.
    save("city/room.png", np.round(256 * scenes.room_disparity() + 1).astype(np.uint16))
    for side, shift in (("left", 0), ("right", -13)):
        save(f"{side}.yaml", f"P: [130, 0, 79.5, {shift}, 0, 130, 59.5, 0, 0, 0, 1, 0]\n")
    out = outputs("freespace city --camera left.yaml --camera right.yaml --input cityscapes")
    check_stance(document(out / "room.json"))


def test_scale(outputs):
    save("depth/room.png", scenes.room_millimetres() * 5)
    check_stance(document(outputs(f"{ROOM} --input depth --scale 5000") / "room.json"))


#: The rows are the file's x, y and z in a world whose z is up.
WORLDS = {
    "z": [[1, 0, 0], [0, 1, 0], [0, 0, 1]],
    "-z": [[1, 0, 0], [0, -1, 0], [0, 0, -1]],
    "y": [[0, 1, 0], [0, 0, 1], [1, 0, 0]],
    "-y": [[0, -1, 0], [0, 0, -1], [1, 0, 0]],
    "x": [[0, 0, 1], [0, -1, 0], [1, 0, 0]],
    "-x": [[0, 0, -1], [0, 1, 0], [1, 0, 0]],
}


@pytest.mark.parametrize("up", [*WORLDS, None])
def test_poses_fuse_the_inputs_into_one_map(run, up):
    save("depth/room2.png", scenes.room_millimetres())
    pose = np.array(WORLDS[up or "-y"]) @ scenes.room_pose()[:3]
    np.savetxt("poses.txt", [pose.ravel()] * 2)
    flags = f"--world-up {up} --no-preview" if up else ""
    run(f"{ROOM} --preset indoor --poses poses.txt {flags} -o out")
    check_map("out/map.yaml")
    assert Path("out/map.pgm").exists() and Path("out/room2.mask.png").exists()
    assert Path("out/map.preview.jpg").exists() == (up is None)
