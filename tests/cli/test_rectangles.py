"""The rectangles command."""

import csv
import json
import shutil
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

SIZE = (800, 600)
FOV = 60
ASPECT = 1.4


def photograph(path):
    """Writes a tilted page with a red top left quarter, and returns its corners."""
    focal = SIZE[0] / 2 / np.tan(np.radians(FOV / 2))
    rotation = cv2.Rodrigues(np.array([0.5, 0.25, 0.1]))[0]
    flat = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]) * [0.5, 0.5 / ASPECT, 0]
    points = flat @ rotation.T + [0, 0, 1.7]
    corners = points[:, :2] / points[:, 2:] * focal + (np.array(SIZE) - 1) / 2
    page = np.full((1000, 1400, 3), 235, np.uint8)
    cv2.circle(page, (350, 250), 150, (0, 0, 220), -1)
    outer = np.float32([[0, 0], [1400, 0], [1400, 1000], [0, 1000]]) - 0.5
    warp = cv2.getPerspectiveTransform(outer, np.float32((corners + 0.5) * 4 - 0.5))
    large = cv2.warpPerspective(page, warp, (4 * SIZE[0], 4 * SIZE[1]), borderValue=(40, 60, 80))
    cv2.imwrite(str(path), cv2.resize(large, SIZE, interpolation=cv2.INTER_AREA))
    return corners


def read_rows(path):
    with path.open(newline="") as file:
        return [{key: float(text) for key, text in row.items()} for row in csv.DictReader(file)]


def corners_of(row):
    return np.float32([[row[f"x{i}"], row[f"y{i}"]] for i in range(1, 5)])


def test_corners_are_written_as_csv_json_and_svg(ocellus, tmp_path):
    truth = photograph(tmp_path / "page.png")
    ocellus("rectangles", tmp_path / "page.png", "-o", tmp_path / "out")
    [row] = read_rows(tmp_path / "out/page.quads.csv")
    assert np.abs(corners_of(row) - truth).max() < 0.25
    [quad] = json.loads((tmp_path / "out/page.quads.json").read_text())["quads"]
    assert np.allclose(quad["corners"], corners_of(row))
    assert quad["pose"] is None
    drawing = ElementTree.parse(tmp_path / "out/page.quads.svg")
    [polygon] = drawing.iter("{http://www.w3.org/2000/svg}polygon")
    pairs = [pair.split(",") for pair in polygon.get("points").split()]
    assert np.allclose(np.array(pairs, float), corners_of(row))
    assert cv2.imread(str(tmp_path / "out/page.preview.jpg")) is not None
    assert not list((tmp_path / "out").glob("*crop*"))


@pytest.mark.parametrize("option", ["--fov", "--camera"])
def test_a_focal_length_gives_pose_aspect_and_crop(ocellus, tmp_path, option):
    photograph(tmp_path / "page.png")
    camera = tmp_path / "camera.yaml"
    camera.write_text("fx: 692.82\nfy: 692.82\ncx: 399.5\ncy: 299.5\n")
    value = FOV if option == "--fov" else camera
    ocellus("rectangles", tmp_path / "page.png", "-o", tmp_path, option, value, "--crop")
    [row] = read_rows(tmp_path / "page.quads.csv")
    assert row["aspect_ratio"] == pytest.approx(ASPECT, rel=0.005)
    assert [row["tx"], row["ty"], row["tz"]] == pytest.approx([0, 0, 1.7], abs=0.01)
    crop = cv2.imread(str(tmp_path / "page.crop1.png"))
    height, width = crop.shape[:2]
    assert width / height == pytest.approx(ASPECT, rel=0.01)
    rows, columns = np.nonzero(crop[3:-3, 3:-3, 0] < 120)
    assert [columns.mean() + 3.5, rows.mean() + 3.5] == pytest.approx(
        [width / 4, height / 4], abs=1
    )


def test_an_input_is_not_finished_until_its_crops_exist(ocellus, tmp_path):
    photograph(tmp_path / "page.png")
    command = ["rectangles", tmp_path / "page.png", "-o", tmp_path / "out", "--skip-existing"]
    ocellus(*command)
    assert "skipped" not in ocellus(*command, "--crop").stdout
    assert (tmp_path / "out/page.crop1.png").exists()
    assert "1 skipped" in ocellus(*command, "--crop").stdout


def test_the_count_and_size_of_crops_can_be_chosen(ocellus, tmp_path):
    picture = np.zeros((300, 500), np.uint8)
    picture[50:250, 30:280] = picture[100:200, 340:460] = 200
    cv2.imwrite(str(tmp_path / "two.png"), picture)
    ocellus("rectangles", tmp_path / "two.png", "-o", tmp_path / "all", "--crop")
    assert cv2.imread(str(tmp_path / "all/two.crop2.png")).shape[:2] == (100, 120)
    options = ["--crop", "--crop-size", "64x48", "--max-count", 1]
    ocellus("rectangles", tmp_path / "two.png", "-o", tmp_path / "best", *options)
    [crop] = (tmp_path / "best").glob("*crop*")
    assert cv2.imread(str(crop)).shape[:2] == (48, 64)
    assert read_rows(tmp_path / "best/two.quads.csv")[0]["x1"] == pytest.approx(29.5, abs=0.1)


def test_small_and_doubtful_rectangles_can_be_asked_for(ocellus, tmp_path):
    picture = np.zeros((480, 640), np.uint8)
    picture[50:300, 50:350] = picture[400:420, 500:520] = 200
    picture[230:, 280:400] = 0  # hides a corner of the large one
    cv2.imwrite(str(tmp_path / "two.png"), picture)

    def found(*options):
        ocellus("rectangles", tmp_path / "two.png", "-o", tmp_path, "--no-preview", *options)
        return read_rows(tmp_path / "two.quads.csv")

    [large] = found()
    assert found("--min-confidence", large["confidence"] - 0.01) == [large]
    assert found("--min-confidence", large["confidence"] + 0.01) == []
    assert [row["x1"] for row in found("--min-side", 0.02)] == pytest.approx([49.5, 499.5], abs=0.2)


def test_no_rectangle_gives_the_header_alone_and_counts_as_finished(ocellus, tmp_path):
    cv2.imwrite(str(tmp_path / "blank.png"), np.full((60, 80), 128, np.uint8))
    command = ["rectangles", tmp_path / "blank.png", "-o", tmp_path / "out", "--crop"]
    ocellus(*command)
    table = tmp_path / "out/blank.quads.csv"
    assert table.read_text() == "x1,y1,x2,y2,x3,y3,x4,y4,score,confidence,aspect_ratio,open_sides\n"
    table.write_text("kept")
    ocellus(*command, "--skip-existing")
    assert table.read_text() == "kept"


def test_the_summary_names_the_pictures_to_look_at(ocellus, tmp_path):
    photograph(tmp_path / "whole.png")
    cv2.imwrite(str(tmp_path / "cut.png"), cv2.imread(str(tmp_path / "whole.png"))[:350])
    cv2.imwrite(str(tmp_path / "blank.png"), np.full((60, 80), 128, np.uint8))
    out = tmp_path / "out"
    summary = ocellus("rectangles", tmp_path, "-o", out).stdout.splitlines()
    assert summary[1:] == ["  none (1): blank", "  doubtful (1): cut", "  cut off (1): cut"]
    assert read_rows(out / "whole.quads.csv")[0]["open_sides"] == 0
    assert read_rows(out / "cut.quads.csv")[0]["open_sides"] == 1
    [quad] = json.loads((out / "cut.quads.json").read_text())["quads"]
    assert quad["is_open"] == [False, False, True, False] and quad["outline"] == quad["corners"]
    assert [y for _, y in quad["corners"][2:]] == pytest.approx([349.5, 349.5], abs=0.01)


def test_a_video_is_searched_frame_by_frame(ocellus, tmp_path):
    clip = cv2.VideoWriter(
        str(tmp_path / "clip.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 5, (320, 240)
    )
    for frame in range(3):
        picture = np.full((240, 320, 3), 30, np.uint8)
        picture[60:180, 40 + 20 * frame : 200 + 20 * frame] = 220
        clip.write(picture)
    clip.release()
    ocellus("rectangles", tmp_path / "clip.avi", "-o", tmp_path)
    lefts = [read_rows(tmp_path / f"clip_{frame:06}.quads.csv")[0]["x1"] for frame in range(3)]
    assert lefts == pytest.approx([39.5, 59.5, 79.5], abs=0.3)


@pytest.mark.parametrize(
    "options", [["--fov", 200], ["--min-side", 0], ["--min-confidence", 0], ["--crop-size", "9x9"]]
)
def test_bad_options_are_named(ocellus, tmp_path, options):
    photograph(tmp_path / "page.png")
    done = ocellus("rectangles", tmp_path / "page.png", "-o", tmp_path, *options, status=2)
    assert options[0] in done.text


def test_real_documents_come_first(ocellus, data, score, tmp_path):
    ocellus("rectangles", data / "quads", "-o", tmp_path, "--no-preview")
    figures = score("rectangles", data / "quads", tmp_path)
    assert figures["first"] >= 0.95
    assert figures["hits"] >= 0.87


@pytest.mark.parametrize("name", ["pages", "grids"])
def test_real_pages_and_grids_are_whole(ocellus, data, score, tmp_path, name):
    ocellus("rectangles", data / name, "-o", tmp_path, "--no-preview")
    figures = score("rectangles", data / name, tmp_path)
    assert figures["first"] >= 0.93
    assert figures["whole"] >= 0.9

    sure = tmp_path / "sure"
    sure.mkdir()
    for table in tmp_path.glob("*.quads.csv"):
        if any(row["confidence"] > 0.9 for row in read_rows(table)[:1]):
            for file in (data / name).glob(table.name.replace("quads.csv", "*")):
                shutil.copy(file, sure)
    assert score("rectangles", sure, tmp_path)["whole"] >= 0.9


def test_real_documents_come_first_at_twelve_megapixels_too(ocellus, data, score, tmp_path):
    for photo in (data / "quads").glob("*.jpg"):
        picture = cv2.imread(str(photo))
        factor = 4032 / max(picture.shape)
        cv2.imwrite(str(tmp_path / photo.name), cv2.resize(picture, None, fx=factor, fy=factor))
        [truth] = read_rows(photo.with_suffix(".quad.csv"))
        enlarged = [[(value + 0.5) * factor - 0.5 for value in truth.values()]]
        table = tmp_path / f"{photo.stem}.quad.csv"
        np.savetxt(table, enlarged, "%.2f", ",", header=",".join(truth), comments="")
    ocellus("rectangles", tmp_path, "-o", tmp_path / "out", "--no-preview")
    figures = score("rectangles", tmp_path, tmp_path / "out")
    assert figures["first"] >= 0.95
    assert figures["hits"] >= 0.87


def test_photographs_of_nature_and_people_give_none(ocellus, data, tmp_path):
    photos = sorted((data / "bsds").glob("*.jpg"))
    ocellus("rectangles", *photos, "-o", tmp_path, "--no-preview")
    assert len(photos) == 12
    assert [photo.stem for photo in photos if read_rows(tmp_path / f"{photo.stem}.quads.csv")] == []
