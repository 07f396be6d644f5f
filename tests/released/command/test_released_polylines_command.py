"""ocellus polylines, and ocellus rectangles"""

from pathlib import Path

import cv2
import numpy as np
import released_scenes as scenes
from pytest import approx
from released_files import document, picture, polygons, same, save, save_room, side_by_side, table

SEGMENT = "x1,y1,x2,y2,length,strength"
QUAD = "x1,y1,x2,y2,x3,y3,x4,y4,score,confidence,aspect_ratio"
POSE = "r11,r12,r13,r21,r22,r23,r31,r32,r33,tx,ty,tz,pose_error"


def polylines(out):
    return document(out / "a.polylines.json")["polylines"]


def lengths(out):
    return table(out / "a.segments.csv", SEGMENT)["length"].tolist()


def test_the_outline_of_a_page(run):
    save("a.png", scenes.page())
    run("polylines a.png -o out --chains --edge-map")
    found = document("out/a.polylines.json")
    assert (found["height"], found["width"]) == scenes.SHAPE
    (outline,) = found["polylines"]
    assert outline["closed"] is True and np.shape(outline["chain"])[0] > 200
    for corner in scenes.PAGE_CORNERS:
        assert np.linalg.norm(np.subtract(outline["points"], corner), axis=1).min() < 1.5

    rows = table("out/a.segments.csv", SEGMENT)
    assert rows["length"] == approx([80, 80, 60, 60], abs=3)
    assert np.hypot(rows["x2"] - rows["x1"], rows["y2"] - rows["y1"]) == approx(
        rows["length"], 0.01
    )
    assert rows["strength"] == approx(180 / 255, abs=0.15)
    edges = picture("out/a.edges.png")
    assert edges[28:32, 80].max() == 255 and edges[60, 80] == 0
    assert len(polygons("out/a.polylines.svg")) == 1
    assert picture("out/a.preview.jpg").ndim == 3


def test_defaults_and_what_each_flag_changes(outputs):
    save("a.png", scenes.blotches())
    plain = outputs("polylines a.png")
    spelt = outputs(
        "polylines a.png --tolerance 1 --min-length 8 --min-contrast 0 --min-segment 10"
        " --max-gap 10 --max-gap-share 0.1"
    )
    assert polylines(plain) and same(plain, spelt, "a.polylines.json", "a.segments.csv")
    assert not same(plain, outputs("polylines a.png --tolerance 4"), "a.polylines.json")

    save("a.png", scenes.two_pages())
    out = outputs("polylines a.png --min-length 200 --min-segment 70")
    assert len(polylines(out)) == 1 and lengths(out) == approx([80, 80], abs=3)
    assert polylines(outputs("polylines a.png --min-contrast 0.95")) == []


def test_a_drawing(outputs):
    save("a.png", scenes.broken_line())
    out = outputs("polylines a.png --edges")
    assert [line["closed"] for line in polylines(out)] == [False, False]
    assert lengths(out) == approx([99], abs=2)

    out = outputs("polylines a.png --drawing --keep-gaps --max-gap 3")
    assert len(polylines(out)) == 3 and lengths(out) == approx([59, 34], abs=2)
    assert lengths(outputs("polylines a.png --edges --max-gap-share 0.01")) == approx(
        [59, 34], abs=2
    )


def test_the_frames_of_a_video_are_numbered(outputs):
    video = cv2.VideoWriter("a.avi", cv2.CAP_OPENCV_MJPEG, 0x47504A4D, 10, (160, 120))  # "MJPG"
    for _ in range(2):
        video.write(scenes.page())
    video.release()
    out = outputs("polylines a.avi")
    assert (out / "a_000000.segments.csv").exists() and (out / "a_000001.segments.csv").exists()


def test_the_corners_of_a_page(run):
    save("a.png", scenes.page())
    run("rectangles a.png -o out --crop --min-side 0.04 --min-confidence 0.6 --max-count 0")
    found = document("out/a.quads.json")
    assert (found["height"], found["width"]) == scenes.SHAPE
    quad = found["quads"][0]
    assert np.allclose(quad["corners"], scenes.PAGE_CORNERS, atol=1) and quad["pose"] is None
    assert 0 < quad["score"] <= 1 and 0 < quad["confidence"] <= 1
    assert quad["aspect_ratio"] == approx(4 / 3, abs=0.05)

    row = side_by_side(table("out/a.quads.csv", QUAD), QUAD)[0]
    numbers = [*np.ravel(quad["corners"]), quad["score"], quad["confidence"], quad["aspect_ratio"]]
    assert row == approx(numbers, abs=0.01)
    crop = picture("out/a.crop1.png")
    assert crop.shape == approx((60, 80, 3), abs=2) and np.all(crop[5:-5, 5:-5] == 220)
    assert polygons("out/a.quads.svg") and Path("out/a.preview.jpg").exists()


def test_a_camera_gives_the_pose(outputs):
    save_room()
    save("a.png", scenes.page())
    for flag, focal_length in (("--camera camera.yaml", scenes.FX), ("--fov 90", 80)):
        out = outputs(f"rectangles a.png {flag} --crop --crop-size 40x20")
        truth = [*np.eye(3).ravel(), 0, 0, focal_length / 80, 0]
        pose = document(out / "a.quads.json")["quads"][0]["pose"]
        assert [*pose["rotation"], *pose["center"]] == approx(truth[:12], abs=0.06)
        row = side_by_side(table(out / "a.quads.csv", f"{QUAD},{POSE}"), POSE)[0]
        assert row == approx([*pose["rotation"], *pose["center"], pose["error"]], abs=0.01)
        assert picture(out / "a.crop1.png").shape == (20, 40, 3)


def test_which_rectangles_are_kept(outputs):
    save("a.png", scenes.two_pages())
    save("none.png", np.full_like(scenes.page(), 40))
    out = outputs("rectangles a.png none.png")
    assert len(document(out / "a.quads.json")["quads"]) >= 2
    assert document(out / "none.quads.json")["quads"] == []
    for flag in ("--max-count 1", "--min-side 0.3"):
        (quad,) = document(outputs(f"rectangles a.png {flag}") / "a.quads.json")["quads"]
        assert quad["corners"][0] == approx([19.5, 29.5], abs=1)
