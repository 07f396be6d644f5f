"""Superpixels, planes and the depth filter."""

import numpy as np
import pytest
import released_scenes as scenes
from pytest import approx

import ocellus

CAMERA = ocellus.Intrinsics(scenes.FX, scenes.FY, scenes.CX, scenes.CY)
ROOM, TEXTURE = scenes.room_picture(), scenes.blotches()
DEPTH, NOISY = scenes.room_millimetres(), scenes.room_millimetres(noise=0.002)
LEFT_HALF = np.indices(scenes.SHAPE)[1] < 80


def check_options(call, defaults, others):
    """The defaults, spelt out or as None, change nothing. Each of the others does."""
    plain = call()
    assert np.array_equal(plain, call(**defaults))
    assert np.array_equal(plain, call(**dict.fromkeys(defaults)))
    for name, value in others.items():
        assert not np.array_equal(plain, call(**{name: value})), name


def test_regions_and_the_graph_describe_the_labels():
    found = ocellus.superpixels(image=ROOM, graph=True)
    labels, graph = found.labels, found.graph
    assert isinstance(found, ocellus.Superpixels) and isinstance(graph, ocellus.SuperpixelGraph)
    assert labels.dtype == np.int32 and np.unique(labels).tolist() == list(range(found.count))
    assert len(found.surfaces) == 0 and ocellus.superpixels(ROOM).graph is None

    label = labels[scenes.ON_FLOOR]
    y, x = np.nonzero(labels == label)
    region = found.regions[label]
    assert region["pixels"] == len(x) and region["center"] == approx([x.mean(), y.mean()])
    assert region["color"] == approx([150, 100, 50])
    assert region["box"].tolist() == [x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1]
    assert np.array_equal(ocellus.superpixels(ROOM[..., ::-1], bgr=True).regions, found.regions)

    assert len(graph.offsets) == found.count + 1 and graph.offsets[-1] == len(graph.neighbors)
    sides = np.count_nonzero(np.diff(labels, axis=0)) + np.count_nonzero(np.diff(labels, axis=1))
    assert graph.border_lengths.sum() == 2 * sides


def test_size_count_and_mask():
    assert 200 < ocellus.superpixels(ROOM, size=8).count < 400
    found = ocellus.superpixels(ROOM, count=12, mask=LEFT_HALF)
    assert 6 < found.count < 25 and np.array_equal(found.labels == -1, ~LEFT_HALF)


def test_options_of_colour():
    check_options(
        lambda **options: ocellus.superpixels(TEXTURE, **options).labels,
        dict(size=16, count=0, compactness=10, iterations=5, refine=False, bgr=False, mask=None),
        dict(compactness=40, iterations=1, refine=True, bgr=True),
    )


def test_options_of_depth():
    def labels(**options):
        return ocellus.superpixels(TEXTURE, depth=DEPTH, camera=CAMERA, **options).labels

    check_options(
        labels,
        dict(depth_weight=500, normal_weight=20, skip_missing_depth=False, metric="lab"),
        dict(depth_weight=0, normal_weight=500, metric="nasp"),
    )
    check_options(
        lambda **options: labels(metric="nasp", **options),
        dict(update="mean", sigmas=(10, 50, 50, 150)),
        dict(update="bilateral", sigmas=(90, 50, 5, 5)),
    )


@pytest.mark.parametrize("as_points", [False, True])
def test_surfaces(as_points):
    depth = 5 * DEPTH
    depth[:10] = 0
    given = dict(depth=depth, camera=CAMERA, scale=5000)
    if as_points:
        given = dict(
            points=ocellus.depth_to_points(**given), normals=ocellus.depth_to_normals(**given)
        )
    found = ocellus.superpixels(ROOM, skip_missing_depth=True, **given)
    assert np.array_equal(found.labels == -1, depth == 0)
    surface = found.surfaces[found.labels[scenes.ON_FLOOR]]
    assert surface["normal"] == approx(scenes.FLOOR_NORMAL, abs=0.02)
    assert surface["center"] @ scenes.FLOOR_NORMAL == approx(-scenes.HEIGHT, abs=0.01)
    assert surface["points"] > 0 and surface["coherence"] > 0.99


def test_slic():
    plain = ocellus.slic(TEXTURE)
    assert plain.dtype == np.intp and plain.min() == 1
    spelt = ocellus.slic(
        TEXTURE, 100, 10.0, 10, enforce_connectivity=True, start_label=1, mask=None, channel_axis=-1
    )
    assert np.array_equal(plain, spelt)
    assert np.array_equal(plain, ocellus.slic(np.moveaxis(TEXTURE, 2, 0), channel_axis=0))
    named = ocellus.slic(
        image=TEXTURE, n_segments=30, compactness=20, max_num_iter=2, start_label=0
    )
    assert np.array_equal(named + 1, ocellus.slic(TEXTURE, 30, 20, 2)) and 15 < named.max() < 60
    assert np.array_equal(ocellus.slic(TEXTURE, mask=LEFT_HALF) == 0, ~LEFT_HALF)


def test_the_floor_and_the_wall_are_planes():
    found = ocellus.planes(
        image=ROOM, depth=5 * DEPTH, camera=CAMERA, scale=5000, depth_noise=0.002
    )
    assert isinstance(found, ocellus.Planes) and found.depth_noise == approx(0.002)
    assert found.labels.dtype == np.int32 and found.labels[scenes.ON_FLOOR] == 0
    floor, wall = found.planes[0], found.planes[found.labels[scenes.ON_WALL]]
    assert (floor["distance"], wall["distance"]) == approx((scenes.HEIGHT, scenes.WALL), abs=0.03)
    assert floor["normal"] == approx(scenes.FLOOR_NORMAL, abs=0.02)
    assert floor["pixels"] == np.count_nonzero(found.labels == 0)
    assert np.allclose(found.depth, scenes.room_depth(), rtol=0.03)
    assert found.normals[scenes.ON_WALL] == approx(scenes.WALL_NORMAL, abs=0.02)


def test_options_of_planes():
    check_options(
        lambda **options: ocellus.planes(ROOM, NOISY, CAMERA, **options).depth,
        dict(
            depth_noise=0,
            merge_tolerance=2,
            snap_tolerance=3.5,
            max_bend=8,
            min_share=0.0025,
            smooth=False,
            bgr=False,
        ),
        dict(depth_noise=0.0005, merge_tolerance=0.1, snap_tolerance=1, min_share=0.9, smooth=True),
    )


def test_filter_depth():
    smooth = ocellus.filter_depth(image=ROOM, depth=5 * NOISY, camera=CAMERA, scale=5000)
    truth = scenes.room_depth()
    assert smooth.dtype == np.float32
    assert np.std((smooth - truth)[:40]) < 0.7 * np.std((NOISY / 1000 - truth)[:40])

    holed = NOISY.copy()
    holed[scenes.ON_WALL] = 0
    check_options(
        lambda **options: ocellus.filter_depth(TEXTURE, holed, CAMERA, **options),
        dict(radius=2, space_sigma=2, color_sigma=30, depth_noise=0.0015, fill_holes=False),
        dict(radius=1, space_sigma=1, color_sigma=5, depth_noise=0.0002, fill_holes=True),
    )
