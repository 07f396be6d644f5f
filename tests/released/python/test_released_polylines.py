"""Edges, polylines, segments and rectangles."""

import numpy as np
import released_scenes as scenes
from pytest import approx

import ocellus

CAMERA = ocellus.Intrinsics(scenes.FX, scenes.FY, scenes.CX, scenes.CY)
PAGE, PAGES, LINE = scenes.page(), scenes.two_pages(), scenes.broken_line()
EDGE_DEFAULTS = dict(min_contrast=0, min_length=8, bgr=False, drawing=False)


def lengths(segments):
    return sorted(np.linalg.norm(segments[:, 2:4] - segments[:, :2], axis=1), reverse=True)


def test_edges():
    found = ocellus.edges(image=PAGE)
    assert isinstance(found, ocellus.Edges) and found.points.dtype == np.float32
    (chain,) = found.chains
    assert (chain["first"], chain["count"], chain["closed"]) == (0, len(found.points), 1)
    top = found.points[np.hypot(found.points[:, 0] - 80, found.points[:, 1] - 29.5).argmin()]
    assert top == approx([80, 29.5, 0, 180 / 255], abs=0.2)
    assert found.map[28:32, 80].max() == 255 and found.map[60, 80] == 0

    assert len(ocellus.edges(PAGES, bgr=True).chains) == 2
    assert len(ocellus.edges(PAGES, min_length=200).chains) == 1
    assert len(ocellus.edges(PAGES, min_contrast=0.95).chains) == 0
    assert len(ocellus.edges(LINE, drawing=True).chains) == 2
    assert len(ocellus.edges(LINE, drawing=True, keep_gaps=True, min_length=1).chains) == 3


def test_polylines():
    found = ocellus.polylines(image=PAGE)
    assert isinstance(found, ocellus.Polylines) and len(found) == 1
    ((vertices, closed),) = found
    assert closed is True and np.array_equal(vertices, found.vertices)
    (path,) = found.paths
    assert (path["first"], path["count"], path["closed"]) == (0, len(vertices), 1)
    for corner in scenes.PAGE_CORNERS:
        assert np.linalg.norm(vertices - corner, axis=1).min() < 1.5
    assert len(ocellus.polylines(LINE, drawing=True, keep_gaps=True)) == 3


def test_segments():
    found = ocellus.segments(image=PAGE)
    assert found.dtype == np.float32 and lengths(found) == approx([80, 80, 60, 60], abs=3)
    assert found[:, 4] == approx(180 / 255, abs=0.15)
    assert lengths(ocellus.segments(PAGE, min_segment=70)) == approx([80, 80], abs=3)
    assert lengths(ocellus.segments(LINE, drawing=True, keep_gaps=False)) == approx([99], abs=2)
    for limit in ({"max_gap": 3}, {"max_gap_share": 0.01}):
        assert lengths(ocellus.segments(LINE, drawing=True, **limit)) == approx([59, 34], abs=2)


def test_defaults():
    image = scenes.blotches()
    assert np.array_equal(ocellus.edges(image).map, ocellus.edges(image, **EDGE_DEFAULTS).map)
    plain = ocellus.polylines(image).vertices
    assert np.array_equal(plain, ocellus.polylines(image, tolerance=1, **EDGE_DEFAULTS).vertices)
    assert len(ocellus.polylines(image, tolerance=4).vertices) < len(plain)
    spelt = ocellus.segments(
        image, tolerance=1, min_segment=10, max_gap=10, max_gap_share=0.1, **EDGE_DEFAULTS
    )
    assert np.array_equal(ocellus.segments(image), spelt)


def test_rectangles():
    quad = ocellus.rectangles(image=PAGE)[0]
    assert isinstance(quad, ocellus.Quad) and quad.pose is None
    assert quad.corners.dtype == np.float32
    assert np.allclose(quad.corners, scenes.PAGE_CORNERS, atol=1)
    assert 0 < quad.score <= 1 and 0 < quad.confidence <= 1
    assert quad.aspect_ratio == approx(4 / 3, abs=0.05)

    pose = ocellus.rectangles(PAGE, camera=CAMERA)[0].pose
    assert isinstance(pose, ocellus.QuadPose) and np.allclose(pose.rotation, np.eye(3), atol=0.06)
    assert pose.center == approx([0, 0, scenes.FX / 80], abs=0.06) and pose.error < 1

    spelt = ocellus.rectangles(PAGES, min_side=0.04, min_confidence=0.6, max_count=0, bgr=False)
    assert len(ocellus.rectangles(PAGES)) == len(spelt) >= 2
    assert len(ocellus.rectangles(PAGES, max_count=1)) == 1
    assert len(ocellus.rectangles(PAGES, min_side=0.3)) == 1
    assert ocellus.rectangles(np.full_like(PAGE, 40)) == []


def test_rectify():
    corners = np.array(scenes.PAGE_CORNERS, np.float32)
    own = ocellus.Quad(corners, 1.0, 1.0, 4 / 3, None)  # as after a correction by hand
    for quad in (ocellus.rectangles(PAGE)[0], own, scenes.PAGE_CORNERS):
        front = ocellus.rectify(PAGE, quad)
        assert front.shape == approx((60, 80, 3), abs=2) and np.all(front[5:-5, 5:-5] == 220)
    front = ocellus.rectify(image=PAGE, quad=corners, shape=(20, 40), camera=CAMERA)
    assert front.dtype == np.uint8 and front.shape == (20, 40, 3)
