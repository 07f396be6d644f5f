"""Volumes from NumPy, from the device, and from Zarr through Dask."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import ndimage

import ocellus

SHAPE, SPACING = (19, 26, 41), (2.3, 0.7, 1.1)
FIELD = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=SHAPE), 3)
LABELS = np.digitize(FIELD, np.quantile(FIELD, [0.2, 0.5, 0.9]))


def per_label(labels, spacing):
    return sum(ndimage.distance_transform_edt(labels == i, spacing) for i in (1, 2, 3))


def test_signed_distances_are_the_same_from_any_array():
    mask = LABELS > 1
    expected = ndimage.distance_transform_edt(mask, SPACING)
    expected -= ndimage.distance_transform_edt(~mask, SPACING)
    options = dict(spacing=SPACING, signed=True, nearest=True)
    found = ocellus.distance_transform(mask, **options)
    np.testing.assert_allclose(found.distance, expected, rtol=3e-7)
    assert (mask.flat[found.nearest] != mask).all()
    for other in (
        ocellus.distance_transform(np.asfortranarray(mask * 0.5), **options),
        ocellus.distance_transform(ocellus.to_device(mask), **options),
        ocellus.distance_transform(mask, memory_limit=100_000, **options),
    ):
        np.testing.assert_array_equal(other.distance, found.distance)
        np.testing.assert_array_equal(other.nearest, found.nearest)
    assert ocellus.distance_transform(np.ones((0, 3, 4))).distance.shape == (0, 3, 4)


@pytest.mark.parametrize("scale", [np.uint8(1), np.uint64(1 << 40), -2.0])
def test_labels_of_any_type_in_two_and_three_dimensions(scale):
    for labels, spacing in ((LABELS, SPACING), (LABELS[7], SPACING[1:])):
        given = labels.astype(type(scale)) * scale
        found = ocellus.distance_transform(given, labels=True, spacing=spacing, nearest=True)
        np.testing.assert_allclose(found.distance, per_label(labels, spacing), rtol=3e-7)


def test_bad_volumes_are_refused():
    with pytest.raises(ValueError, match="whole numbers"):
        ocellus.distance_transform(FIELD, labels=True)
    with pytest.raises(ValueError, match="spacing cannot be"):
        ocellus.distance_transform(LABELS, spacing=(1, 1))
    with pytest.raises(ValueError, match="channels"):
        ocellus.superpixels(np.ones((4, 4, 65)), channels="all")
    with pytest.raises(ValueError, match="mask has shape"):
        ocellus.supervoxels(FIELD, mask=LABELS.T)


def test_supervoxels_keep_to_their_mask_and_to_one_value():
    found = ocellus.supervoxels(LABELS, mask=LABELS > 0, count=400, spacing=SPACING)
    assert np.array_equal(found.labels >= 0, LABELS > 0) and found.labels.max() + 1 == found.count
    purest = ndimage.median(LABELS, found.labels, np.arange(found.count))
    assert np.mean((purest[found.labels] == LABELS)[LABELS > 0]) > 0.95
    on_device = ocellus.to_device(LABELS.astype("f4"))
    again = ocellus.superpixels(on_device, volume=True, mask=LABELS > 0, count=400, spacing=SPACING)
    np.testing.assert_array_equal(again.labels, found.labels)


@pytest.mark.parametrize("chunks", [(8, 9, 16), (2, 26, 20)])
def test_the_dask_recipe_is_exact_up_to_its_greatest_distance(chunks, tmp_path):
    da, zarr = pytest.importorskip("dask.array"), pytest.importorskip("zarr")
    recipe = runpy.run_path(str(Path(__file__).parents[2] / "examples/dask_distances.py"))
    mask = np.random.default_rng(2).random(SHAPE) > 0.001
    for given, options, expected in (
        (mask, {}, ndimage.distance_transform_edt(mask, SPACING)),
        (LABELS, dict(labels=True, nearest=True), per_label(LABELS, SPACING)),
    ):
        source, target = (str(tmp_path / f"{name}{len(options)}.zarr") for name in "ab")
        da.from_array(given, chunks).to_zarr(source)
        recipe["distances"](da.from_zarr(source), SPACING, 5.5, **options).to_zarr(target)
        np.testing.assert_allclose(zarr.open(target)[:], np.minimum(expected, 5.5), rtol=3e-7)
