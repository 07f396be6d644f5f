"""The command goes on from files that the release stored."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import released_scenes as scenes
from released_files import picture, save, save_room, side_by_side, table, vertices

LONG_AGO = 1_000_000_000


def copy_as_old(name):
    """Copies a stored folder. Its files look older than their inputs, as after any checkout."""
    shutil.copytree(scenes.STORED / name, "out")
    for file in Path("out").iterdir():
        os.utime(file, (LONG_AGO, LONG_AGO))


def is_untouched(name, folder):
    file = Path("out", name)
    stored = (scenes.STORED / folder / name).read_bytes()
    return file.stat().st_mtime == LONG_AGO and file.read_bytes() == stored


def test_a_half_finished_folder_is_resumed(run):
    """`a` was finished, `b` was stopped between two outputs, and `c` was not begun."""
    copy_as_old("unfinished_superpixels")
    for name in "abc":
        save(f"in/{name}.png", scenes.page()[20:52, 24:72])
    run("superpixels in -o out --skip-existing")
    for what in ("labels.png", "superpixels.csv", "preview.jpg"):
        assert is_untouched(f"a.{what}", "unfinished_superpixels")
        assert Path(f"out/b.{what}").exists() and Path(f"out/c.{what}").exists()
    for name in "abc":
        pixels = table(f"out/{name}.superpixels.csv", "label,pixels")["pixels"]
        assert np.array_equal(pixels, np.bincount(picture(f"out/{name}.labels.png").ravel()))

    run("superpixels in -o out")
    assert not is_untouched("a.labels.png", "unfinished_superpixels")


def test_a_stored_table_tells_how_many_crops_are_due(run):
    """`a` was finished, and `b` lacks the second of its two crops."""
    copy_as_old("unfinished_rectangles")
    for name in "ab":
        save(f"in/{name}.png", scenes.two_pages())
    run("rectangles in -o out --crop --no-preview --skip-existing")
    for what in ("quads.csv", "quads.json", "quads.svg", "crop1.png", "crop2.png"):
        assert is_untouched(f"a.{what}", "unfinished_rectangles")
    assert Path("out/b.crop2.png").exists()
    corners = side_by_side(table("out/a.quads.csv", "x1,y1"), "x1,y1")
    assert np.allclose(corners, [(19.5, 29.5), (119.5, 9.5)], atol=0.5)


@pytest.mark.parametrize(
    "line, name",
    [
        ("polylines page.png", "page.segments.csv"),
        ("planes room.png --depth depth --camera camera.yaml", "room.planes.csv"),
        ("freespace depth --camera camera.yaml", "room.boundary.csv"),
    ],
)
def test_new_tables_can_be_read_with_the_stored_ones(outputs, line, name):
    save_room()
    save("page.png", scenes.page())
    stored = scenes.STORED / "tables" / name
    columns = stored.read_text().splitlines()[0]
    old, new = table(stored, columns), table(outputs(line) / name, columns)
    for column in old:
        assert len(old[column]) and new[column].dtype.kind == old[column].dtype.kind, column


def test_stored_clouds_are_inputs(outputs):
    shutil.copy(scenes.STORED / "sheet.normals.ply", "sheet.ply")
    shutil.copy(scenes.STORED / "survey.ply", "survey.ply")
    out = outputs("normals sheet.ply survey.ply")
    assert np.array_equal(
        side_by_side(vertices(out / "sheet.normals.ply"), "x,y,z"), scenes.sheet()
    )
    survey = vertices(out / "survey.normals.ply")
    assert np.array_equal(side_by_side(survey, "x,y,z"), scenes.sheet() + scenes.SURVEY_ORIGIN)
    assert survey["red"].tolist() == list(range(0, 90, 3))


def test_stored_distances_are_inputs(outputs):
    """Their only zero is the site, so they give themselves again."""
    shutil.copy(scenes.STORED / "site.distance.tiff", "first.tiff")
    shutil.copy(scenes.STORED / "site.distance.npy", "second.npy")
    out = outputs("distance first.tiff second.npy")
    for name in ("first", "second"):
        assert np.allclose(picture(out / f"{name}.distance.tiff"), scenes.site_distances())
