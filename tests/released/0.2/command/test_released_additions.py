"""The commands, flags and outputs that 0.2 added."""

import re
from pathlib import Path

import numpy as np
import pytest
import released_scenes as scenes
import released_scenes_0_2 as more
from released_files import document, picture, ros_map, save, save_room, table, vertices

LENS = "--camera-name --lens --rectified"
MATCHING = """--right --min-disparity --max-disparity --paths --small-penalty --large-penalty
    --uniqueness --left-right-tolerance --speckle-size --speckle-range --no-check"""
FLAGS = {
    "superpixels": f"{LENS} --range --volume --spacing --channels",
    "planes": LENS,
    "stereo": f"{LENS} {MATCHING} --camera --baseline --format --range",
    "freespace": f"""{LENS} {MATCHING} --range --columns --mask --max-slope --max-bank --min-range
        --pose-columns --pose-scale --pose-inverse --pose-axes --pose-mount --resume --window""",
    "polylines": "--threshold --range",
    "rectangles": f"{LENS} --range",
    "neighbors": "--columns",
    "normals": "--orient --columns --format",
    "downsample": "--voxel --farthest --columns --format",
    "outliers": "-k --sigma --radius --min-neighbors --columns --format",
    "clusters": "--radius --min-points --min-size --columns",
    "register": """--target --sequence --method --voxel --max-distance --max-iterations --initial
        --columns --format""",
    "distance": "--volume --labels --max-distance --memory-limit --range",
    "seams": "--gain --format --range",
    "devices": "--report --prepare --family",
    "enblend": """-o --output -f -w --wrap -l --levels -d --depth --compression -g --fine-mask
        --primary-seam-generator --no-optimize --layer-selector -v --verbose --gain --bigtiff
        --device""",
}


@pytest.mark.parametrize("command", FLAGS)
def test_help_names_every_flag(run, command):
    assert {*FLAGS[command].split()} <= {*re.findall(r"[\w-]+", run(f"{command} --help").stdout)}


def test_stereo(outputs):
    save("a.png", more.pair()[0])
    save("right/a.png", more.pair()[1])
    save("rig.yaml", (more.STORED / "inputs/camchain.yaml").read_text())
    out = outputs("stereo a.png --right right --paths 8")
    assert abs(picture(out / "a.disparity.png")[60, 80] / 256 - 6) < 0.3
    out = outputs("stereo a.png --right right --camera rig.yaml --format npy --no-check")
    assert np.load(out / "a.disparity.npy").shape == picture(out / "a.rectified.png").shape[:2]
    assert len(vertices(out / "a.cloud.ply")) > 0 and (out / "a.camera.yaml").exists()


def test_a_sweep(outputs):
    save("a.npy", more.sweep())
    out = outputs("freespace a.npy --max-slope 10 --min-range 1")
    assert np.load(out / "a.ground.npy")[0] == 255
    assert len(table(out / "a.scan.csv", "bearing,range")["range"]) == 720


def test_a_stored_map_goes_on(outputs):
    save_room()
    np.savetxt("poses.txt", scenes.room_pose()[:3].reshape(1, 12))
    for file in more.STORED.glob("map.*"):
        Path(file.name).write_bytes(file.read_bytes())
    frames = "depth --camera camera.yaml --preset indoor --cell-size 0.1"
    out = outputs(f"freespace {frames} --poses poses.txt --world-up z --resume map.yaml")
    assert np.load(out / "map.evidence.npy").min() < np.load("map.evidence.npy").min()
    assert ros_map(out / "map.yaml")[1] == ros_map("map.yaml")[1]


def test_clouds(outputs):
    save("a.npy", more.THREE_POINTS)
    assert vertices(outputs("downsample a.npy --voxel 1") / "a.downsampled.ply")["x"][0] == 0.5
    out = outputs("downsample a.npy --farthest 2 --format npy")
    assert np.load(out / "a.indices.npy").tolist() == [0, 2]
    assert np.load(out / "a.downsampled.npy").shape == (2, 3)
    out = outputs("outliers a.npy --radius 1 --min-neighbors 1")
    assert np.load(out / "a.outliers.npy").tolist() == [False, False, True]
    assert len(vertices(out / "a.inliers.ply")) == 2
    out = outputs("clusters a.npy --radius 1 --min-points 2")
    assert np.load(out / "a.labels.npy").tolist() == [0, 0, -1]
    assert table(out / "a.clusters.csv", "label,size,x,y,z,min_x,min_y,min_z,max_x,max_y,max_z")[
        "size"
    ].tolist() == [2]
    save("sheet.npy", scenes.sheet())
    assert np.allclose(
        vertices(outputs("normals sheet.npy --orient up") / "sheet.normals.ply")["nz"], 1
    )


def test_registration(outputs):
    save("scans/a.npy", more.corner(0.01))
    save("scans/b.npy", more.corner())
    out = outputs("register scans/b.npy --target scans/a.npy")
    found = document(out / "b.json")
    assert found["converged"] and found["fitness"] > 0.9 and found["rmse"] < 0.005
    assert abs(found["transform"][0][3] - 0.01) < 0.001
    assert np.allclose(vertices(out / "b.aligned.ply")["x"], more.corner(0.01)[:, 0], atol=0.001)
    assert abs(np.loadtxt(outputs("register scans --sequence") / "poses.txt")[1, 3] - 0.01) < 0.001


def test_volumes(outputs):
    save("a.npy", more.cube())
    out = outputs("distance a.npy --volume --spacing 2,2,2 --max-distance 7 --format npy")
    assert np.allclose(np.load(out / "a.distance.npy")[[2, 7], 2, 1], [6, 7])
    assert (
        outputs("distance a.npy --volume --labels --format nifti") / "a.distance.nii.gz"
    ).exists()
    assert np.load(outputs("superpixels a.npy --volume --size 4") / "a.labels.npy").ndim == 3


def test_pages_and_ink(outputs):
    save("a.png", scenes.page())
    out = outputs("rectangles a.png --range 0,255")
    columns = "x1,y1,x2,y2,x3,y3,x4,y4,score,confidence,aspect_ratio,open_sides"
    assert table(out / "a.quads.csv", columns)["open_sides"].tolist() == [0]
    assert len(document(out / "a.quads.json")["quads"][0]["outline"]) == 4
    save("b.png", more.line())
    out = outputs("polylines b.png --edges --threshold adaptive")
    assert len(document(out / "b.polylines.json")["polylines"]) == 1


def test_panoramas(run, outputs):
    save("layers/left.png", scenes.layers()[0])
    save("layers/right.png", scenes.layers()[1])
    out = outputs("seams layers --method content --gain --format tiff")
    assert picture(out / "panorama.tiff").shape == (32, 64, 4)
    run("enblend --compression=lzw -o whole.tif layers/left.png layers/right.png")
    assert np.all(picture("whole.tif")[..., 3] == 255)
