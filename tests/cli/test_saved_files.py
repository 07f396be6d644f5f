"""Names, locales, depth maps and tables as people have them give the clean file's result."""

import json
import subprocess
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
import yaml
from PIL import Image

from conftest import contents


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    """The environment of a locale with a decimal comma."""
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de"], check=True)
    environment = {"LOCPATH": folder, "LC_ALL": "de"}
    assert subprocess.check_output(["/usr/bin/printf", "%.1f", "1"], env=environment) == b"1,0"
    return environment


def test_a_decimal_comma_locale_changes_nothing(ocellus, samples, call, german):
    ocellus(*call, "-o", "plain", cwd=samples, env={"LC_ALL": "C"})
    ocellus(*call, "-o", "german", cwd=samples, env=german)
    assert contents(samples / "german") == contents(samples / "plain") != {}


def test_file_names_stay_text_in_outputs(ocellus, samples):
    names = ["007", "1e3", "null", 'Anna\'s "B" <&>, #2; 图片']
    for kind in ("color", "depth"):
        for name in names:
            (samples / kind / f"{name}.PNG").write_bytes((samples / kind / "a.png").read_bytes())
    ocellus("polylines", "color", "-o", "out", cwd=samples)
    ocellus("freespace", "depth", "--camera", "camera.yaml", "-o", "out", cwd=samples)
    for name in names:
        assert ElementTree.parse(samples / f"out/{name}.polylines.svg").findtext("{*}title") == name
        description = yaml.safe_load((samples / f"out/{name}.map.yaml").read_bytes())
        assert description["image"] == f"{name}.map.pgm"


def test_depth_means_the_same_in_any_type(ocellus, samples):
    depth = cv2.imread(str(samples / "depth/a.png"), cv2.IMREAD_UNCHANGED)
    folder = samples / "display"  # which has nothing to do with disparity
    folder.mkdir()
    for kind in (np.uint16, np.int16, np.int32, np.uint32, np.int64):
        np.save(folder / f"{np.dtype(kind)}.npy", depth.astype(kind))
    np.save(folder / "metres.npy", depth / 1000)
    Image.fromarray(depth.astype(np.int32)).save(folder / "pillow.tif")
    cv2.imwrite(str(folder / "three.png"), np.dstack([depth] * 3))
    cv2.imwrite(str(folder / "netpbm.pgm"), depth)
    ocellus("freespace", folder, "--camera", "camera.yaml", "-o", "out", cwd=samples)
    for file in folder.iterdir():
        ground = json.loads((samples / f"out/{file.stem}.json").read_text())
        assert ground["camera_height"] == pytest.approx(0.3, abs=0.005), file


@pytest.mark.parametrize("kind", ["disparity", "cityscapes"])
def test_planes_take_disparity_as_free_space_does(ocellus, samples, kind):
    depth = cv2.imread(str(samples / "depth/a.png"), cv2.IMREAD_UNCHANGED) / 1000
    stored = np.round(256 * 130.5 * 0.1 / np.where(depth > 0, depth, np.inf)).astype(np.uint16)
    cv2.imwrite(str(samples / "a_disp.png"), stored + (kind == "cityscapes"))
    options = ["--camera", "camera.yaml", "--baseline", 0.1, "-o", "out"]
    options += ["--input", kind] if kind == "cityscapes" else []
    ocellus("planes", "color/a.png", "--depth", "a_disp.png", *options, cwd=samples)
    floor = np.loadtxt(samples / "out/a.planes.csv", delimiter=",", skiprows=1, ndmin=2)[0]
    assert floor[4] == pytest.approx(0.3, abs=0.002)
    cleaned = cv2.imread(str(samples / "out/a.depth.png"), cv2.IMREAD_UNCHANGED)
    offset = 1 if kind == "cityscapes" else 0
    assert np.mean(cleaned[60:].astype(int) - stored[60:]) == pytest.approx(offset, abs=0.3)


@pytest.mark.parametrize(
    "table",
    [
        "\ufeffFile;X;Y\r\nA.PNG;0;0\r\n;;\r\nb.png;1000,0;7\r\n",
        "Shoot 7\n\ny\tx\tnote\tfilename\n0\t0\tfirst\ta.png\n7\t1000\tthe other\tb.png\n",
        "# y x file\n0 0 a\n7 1000 b  # the other\n",
        '"name","Left (px)","Top (px)"\n"layers\\a.png","0","0"\n"layers\\b.png","1000","7"',
    ],
)
def test_offsets_are_read_as_people_save_them(ocellus, samples, table):
    (samples / "offsets.csv").write_bytes(table.encode())
    ocellus("seams", "layers", "--offsets", "offsets.csv", "-o", "out", cwd=samples)
    weight = cv2.imread(str(samples / "out/b.weight.png"), cv2.IMREAD_UNCHANGED)
    assert cv2.boundingRect(weight) == (1060, 37, 80, 60)


def test_an_offset_without_a_file_name_is_refused_by_its_line(ocellus, samples):
    (samples / "offsets.csv").write_text("y;x;file;note\n0;0;a.png;\n13;5;;lost\n")
    arguments = ("seams", "layers", "--offsets", "offsets.csv", "-o", "out")
    finished = ocellus(*arguments, cwd=samples, status=None)
    assert finished.status != 0 and "line 3" in finished.stderr and "file,x,y" in finished.stderr
