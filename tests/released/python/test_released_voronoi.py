"""Distance transforms, seams and blending."""

import numpy as np
import pytest
import released_scenes as scenes

import ocellus

MASK = scenes.one_site()
LAYERS = scenes.layers()
COVERAGE = ((LAYERS[0][..., 3] > 0) + 2 * (LAYERS[1][..., 3] > 0)).astype(np.uint32)
COLUMNS = np.arange(64)
FLAT = dict(metric="flat", spacing=(1, 1), method="exact")
CROP = dict(metric="sphere", canvas_shape=(64, 128), first_row=16)


@pytest.mark.parametrize(
    "options, truth",
    [
        ({}, scenes.site_distances()),
        (dict(FLAT, invert=False, signed=False, nearest=False), scenes.site_distances()),
        (dict(spacing=(3, 2)), scenes.site_distances(3, 2)),
        (dict(method="flood"), scenes.site_distances()),
        (dict(invert=True), MASK == 0),
        (dict(signed=True), scenes.site_distances() - (MASK == 0)),
        (dict(metric="wrap"), scenes.site_distances(wrap=True)),
        (dict(metric="sphere"), scenes.site_arcs()),
        (dict(metric="sphere", canvas_shape=(32, 64), first_row=3), scenes.site_arcs((32, 64), 3)),
    ],
)
def test_distances(options, truth):
    found = ocellus.distance_transform(MASK, **options)
    assert found.distance.dtype == np.float32 and np.allclose(found.distance, truth, atol=1e-3)
    assert found.nearest is None and found.squared is None


def test_nearest_and_squared():
    found = ocellus.distance_transform(mask=MASK, nearest=True, squared=True)
    assert isinstance(found, ocellus.Distances)
    assert found.nearest.dtype == np.int32 and np.all(found.nearest == 2 * 16 + 1)
    assert found.squared.dtype == np.int64
    assert np.allclose(found.squared, scenes.site_distances() ** 2)


def test_the_call_of_scipy():
    edt = ocellus.distance_transform_edt
    assert np.allclose(edt(MASK), scenes.site_distances())
    assert edt([0, 1, 1], 2).tolist() == [0, 2, 4]
    distances, indices = edt(MASK, (3, 2), True, True)
    assert np.allclose(distances, scenes.site_distances(3, 2))
    assert np.all(indices[0] == 2) and np.all(indices[1] == 1)
    only = edt(input=MASK, sampling=None, return_distances=False, return_indices=True)
    assert np.array_equal(only, indices)

    filled = np.zeros(MASK.shape), np.zeros((2, *MASK.shape), np.int32)
    assert edt(MASK, None, True, True, *filled) is None
    assert np.allclose(filled[0], scenes.site_distances()) and np.array_equal(filled[1], indices)
    assert edt(MASK, return_indices=True, distances=filled[0], indices=filled[1]) is None


def test_voronoi_labels():
    seeds = np.array([[7, 0, 0, 0, 0, 9, 0, 0, 0, 0]])
    found = ocellus.voronoi_labels(seeds)
    assert found.dtype == np.int32 and found.tolist() == [[7] * 3 + [9] * 7]
    assert np.array_equal(ocellus.voronoi_labels(labels=seeds - 1, unlabeled=-1, **FLAT), found - 1)
    assert np.array_equal(ocellus.voronoi_labels(seeds, **CROP), found)
    assert ocellus.voronoi_labels(seeds, metric="wrap")[0, 9] == 7


def test_voronoi_mask():
    mask = ocellus.voronoi_mask(COVERAGE)
    assert mask.dtype == np.uint8 and np.all(mask == 255 * (COLUMNS < 32))
    assert np.array_equal(ocellus.voronoi_mask(COVERAGE, (2, 1), **FLAT), 255 - mask)
    assert np.array_equal(ocellus.voronoi_mask(COVERAGE, **CROP), mask)
    holed = COVERAGE * (COLUMNS != 5)
    assert ocellus.voronoi_mask(holed)[0, 5] == 255
    assert ocellus.voronoi_mask(coverage=holed, groups=(1, 2), clip=True)[0, 5] == 0


def test_feather_mask():
    mask = ocellus.feather_mask(COVERAGE)
    assert mask[16, 23] == 255 > mask[16, 30] > mask[16, 33] > mask[16, 40] == 0
    spelt = ocellus.feather_mask(coverage=COVERAGE, groups=(1, 2), feather=100, **FLAT)
    assert np.array_equal(mask, spelt)
    assert np.all(
        ocellus.feather_mask(COVERAGE, (2, 1), feather=0, **CROP) == 255 * (COLUMNS >= 32)
    )
    for option in ({"width": 4}, {"power": 1}):
        assert not np.array_equal(mask, ocellus.feather_mask(COVERAGE, **option))


def test_distance_ramp():
    truth = 255 * np.clip((COLUMNS - 23) / 10, 0, 1) ** 3
    assert np.allclose(ocellus.distance_ramp(COVERAGE, width=10, power=3), truth, atol=1)
    spelt = ocellus.distance_ramp(coverage=COVERAGE, groups=(1, 2), feather=100, **FLAT)
    assert np.array_equal(ocellus.distance_ramp(COVERAGE), spelt)
    assert ocellus.distance_ramp(COVERAGE, (2, 0), **CROP)[16, 24] == 0


def test_blender():
    blender = ocellus.Blender(LAYERS)
    assert blender.owners().dtype == np.uint16 and np.all(blender.owners() == (COLUMNS >= 32))
    left, right = blender.weights()
    assert left.dtype == np.uint16 and np.all(left.astype(int) + right == 65535)
    panorama = blender.blend(pictures=LAYERS)
    assert np.allclose(panorama[..., 0], 100 + right / 655.35, atol=1)
    assert panorama.dtype == np.uint8 and np.all(panorama[..., 3] == 255)
    spelt = ocellus.Blender(
        LAYERS, feather=100, weight_total=65535, blend="feather", levels=0, **FLAT
    )
    assert np.array_equal(spelt.blend(LAYERS), panorama)

    hard = ocellus.Blender(LAYERS, feather=0, weight_total=9)
    assert np.all(hard.weights()[0] == 9 * (COLUMNS < 32))
    row = ocellus.Blender(LAYERS, feather=0, blend="multiband", levels=2).blend(LAYERS)[16, :, 0]
    assert row[0] == 100 < row[31] <= row[32] < row[63] == 200


def test_layers_are_placed_on_a_canvas():
    crops = [LAYERS[0][:, :40], LAYERS[1][:, 24:]]
    assert np.all(ocellus.Blender(crops, [(0, 0), (24, 0)]).owners() == (COLUMNS >= 32))
    owners = ocellus.Blender(crops, [(0, 0), (24, 1)], (40, 70)).owners()
    assert owners.shape == (40, 70) and owners[39, 69] == 65535
    around = ocellus.Blender(
        layers=crops, offsets=[(8, 0), (40, 0)], canvas_shape=(32, 64), metric="wrap"
    )
    assert around.owners()[16, [2, 28, 60]].tolist() == [1, 0, 1]
