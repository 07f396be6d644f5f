"""The polylines command: its files, its options and the quality of its segments."""

import json
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from pictures import write

SVG = "{http://www.w3.org/2000/svg}"
BOX = np.array([[19.5, 9.5], [69.5, 9.5], [69.5, 49.5], [19.5, 49.5]])


def box_picture(shift=0):
    picture = np.full((60, 90, 3), 230, np.uint8)
    picture[10:50, 20 + shift : 70 + shift] = 128
    return picture


def polylines(folder, name):
    return json.loads((folder / f"{name}.polylines.json").read_text())["polylines"]


def table(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2)


def worst_corner(corners, points):
    return np.linalg.norm(corners[:, None] - np.array(points), axis=2).min(1).max()


def test_json_csv_and_svg_describe_the_same_box(ocellus, tmp_path):
    ocellus("polylines", write(tmp_path / "a&b.png", box_picture()), "-o", tmp_path)

    (outline,) = polylines(tmp_path, "a&b")
    assert outline["closed"] is True and len(outline["points"]) == 4
    assert worst_corner(BOX, outline["points"]) < 0.05

    csv = tmp_path / "a&b.segments.csv"
    assert csv.read_text().startswith("x1,y1,x2,y2,length,strength\n")
    assert table(csv)[:, 4] == pytest.approx([50, 50, 40, 40], abs=0.1)
    assert table(csv)[:, 5] == pytest.approx([0.4] * 4, abs=0.02)
    assert worst_corner(BOX, table(csv)[:, :2]) < 0.05

    drawing = ElementTree.parse(tmp_path / "a&b.polylines.svg").getroot()
    assert drawing.get("viewBox") == "-0.5 -0.5 90 60"
    assert drawing.find(SVG + "title").text == "a&b"
    (polygon,) = drawing.iter(SVG + "polygon")
    pairs = [pair.split(",") for pair in polygon.get("points").split()]
    assert np.array(pairs, float).tolist() == outline["points"]
    assert cv2.imread(str(tmp_path / "a&b.preview.jpg")) is not None


@pytest.mark.parametrize("options", [[], ["--edges"]])
def test_a_blank_picture_gives_empty_files(ocellus, tmp_path, options):
    blank = write(tmp_path / "blank.png", np.full((20, 30), 255, np.uint8))
    ocellus("polylines", blank, "-o", tmp_path, *options)
    assert polylines(tmp_path, "blank") == []
    assert len((tmp_path / "blank.segments.csv").read_text().splitlines()) == 1
    assert not list(ElementTree.parse(tmp_path / "blank.polylines.svg").iter(SVG + "polyline"))


def test_chains_and_edge_map_hold_the_same_pixels(ocellus, tmp_path):
    picture = write(tmp_path / "box.png", box_picture())
    ocellus("polylines", picture, "-o", tmp_path, "--chains", "--edge-map")
    (outline,) = polylines(tmp_path, "box")
    pixels = np.rint(outline["chain"]).astype(int)
    assert np.abs(pixels - np.roll(pixels, 1, axis=0)).max() == 1
    edge_map = cv2.imread(str(tmp_path / "box.edges.png"), cv2.IMREAD_UNCHANGED)
    assert sorted(np.argwhere(edge_map == 255).tolist()) == sorted(pixels[:, ::-1].tolist())


def test_options_reach_the_result(ocellus, tmp_path):
    disc = cv2.circle(np.zeros((100, 100), np.uint8), (50, 50), 40, 100, -1, cv2.LINE_AA)
    picture = write(tmp_path / "disc.png", disc)

    def vertices(*options):
        ocellus("polylines", picture, "-o", tmp_path, "--no-preview", *options)
        return sum(len(line["points"]) for line in polylines(tmp_path, "disc"))

    assert vertices("--tolerance", 0.5) > vertices("--tolerance", 4) >= 6
    assert vertices("--min-length", 400) == 0
    assert vertices("--min-contrast", 0.6) == 0


def test_options_reach_the_segments(ocellus, tmp_path):
    dashes = np.zeros((20, 100), np.uint8)
    dashes[10, 5:36] = dashes[10, 50:81] = 255
    file = write(tmp_path / "dashes.png", dashes)

    def lengths(*options):
        ocellus("polylines", file, "-o", tmp_path, "--no-preview", "--drawing", *options)
        rows = (tmp_path / "dashes.segments.csv").read_text().splitlines()[1:]
        return [float(row.split(",")[4]) for row in rows]

    assert lengths("--max-gap", 20) == lengths("--max-gap-share", 0.5) == [30, 30]
    assert lengths("--max-gap", 20, "--max-gap-share", 0.5) == [75]
    assert lengths("--min-segment", 31) == []


@pytest.mark.parametrize("ink, paper", [(255, 0), (1, 0), (20, 240)])
def test_a_drawing_is_split_at_its_junction(ocellus, tmp_path, ink, paper):
    drawing = np.full((50, 70), paper, np.uint8)
    drawing[10, 5:66] = drawing[10:41, 35] = ink
    drawing[10, 20] = paper
    file = write(tmp_path / "tee.png", drawing)

    ocellus("polylines", file, "-o", tmp_path, "--edges")
    lines = [line["points"] for line in polylines(tmp_path, "tee")]
    assert len(lines) == 3
    ends = np.array([end for line in lines for end in (line[0], line[-1])])
    assert worst_corner(np.array([[5, 10], [65, 10], [35, 40]]), ends) == 0
    assert len(np.unique(ends, axis=0)) == 4
    assert table(tmp_path / "tee.segments.csv")[:, 4] == pytest.approx([60, 30], abs=1.1)

    ocellus("polylines", file, "-o", tmp_path, "--edges", "--keep-gaps")
    assert len(polylines(tmp_path, "tee")) == 4


def test_a_video_gives_files_for_each_frame(ocellus, tmp_path):
    video = tmp_path / "clip.avi"
    writer = cv2.VideoWriter(str(video), cv2.VideoWriter_fourcc(*"MJPG"), 10, (90, 60))
    for frame in range(3):
        writer.write(box_picture(4 * frame))
    writer.release()
    ocellus("polylines", video, "-o", tmp_path, "--no-preview", "--min-contrast", 0.2)
    for frame in range(3):
        (outline,) = polylines(tmp_path, f"clip_{frame:06}")
        assert worst_corner(BOX + [4 * frame, 0], outline["points"]) < 0.25


@pytest.mark.parametrize(
    "options", [["--tolerance", -1], ["--keep-gaps"], ["--min-contrast", 0.1, "--edges"]]
)
def test_bad_options_are_named(ocellus, tmp_path, options):
    picture = write(tmp_path / "box.png", box_picture())
    assert options[0] in ocellus("polylines", picture, "-o", tmp_path, *options, status=2).text


def test_quality_on_york_urban(ocellus, data, score, tmp_path):
    ocellus("polylines", data / "lines", "-o", tmp_path, "--no-preview")
    figures = score("lines", data / "lines", tmp_path)
    assert figures["whole"] >= 0.65
    assert figures["covered"] >= 0.76
    assert figures["supported"] >= 0.96


def test_the_ink_of_an_unevenly_lit_drawing_is_traced(ocellus, tmp_path):
    ink = np.ones((120, 300))
    ink[60, 20:280] = 0.5
    cv2.imwrite(str(tmp_path / "a.png"), (ink * np.linspace(240, 70, 300)).astype(np.uint8))
    command = ["polylines", tmp_path / "a.png", "-o", tmp_path / "out", "--edges", "--threshold"]

    def traced(threshold):
        ocellus(*command, threshold)
        found = json.loads((tmp_path / "out/a.polylines.json").read_text())["polylines"]
        return [line["points"] for line in found]

    assert traced("auto") == traced("adaptive") == [[[20, 60], [279, 60]]]
    [[start, end]] = traced(60)
    assert 200 < start[0] < 220 and end == [279, 60]
    for bad in ("otsu", 256):
        assert "--threshold" in ocellus(*command, bad, status=2).text
