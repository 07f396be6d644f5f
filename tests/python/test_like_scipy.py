"""The calls that SciPy and scikit-image have too, beside theirs."""

import numpy as np
import pytest
from scipy import ndimage, spatial
from skimage import measure

import ocellus


@pytest.mark.parametrize(
    "shape", [(1, 1), (40,), (1, 33), (37, 53), (130, 7), (1, 1, 1), (9, 1, 20), (13, 21, 35)]
)
@pytest.mark.parametrize("sampling", [None, 0.5, "unequal"])
def test_distance_transform_edt(shape, sampling):
    mask = np.random.default_rng(1).random(shape) > 0.05
    mask.flat[0] = False
    sampling = [2.0, 0.75, 1.3][: len(shape)] if sampling == "unequal" else sampling
    expected = ndimage.distance_transform_edt(mask, sampling)
    distances, indices = ocellus.distance_transform_edt(mask, sampling, return_indices=True)
    np.testing.assert_allclose(distances, expected, rtol=3e-7 if isinstance(sampling, list) else 0)
    assert (distances.dtype, indices.dtype) == (np.float64, np.int32)

    assert indices.shape == (len(shape), *shape) and not mask[tuple(indices)].any()
    steps = np.moveaxis(indices - np.indices(shape), 0, -1) * (sampling or 1)
    np.testing.assert_allclose(np.linalg.norm(steps, axis=-1), expected, rtol=1e-6)


def test_distance_transform_edt_fills_arrays_and_takes_any_type():
    mask = [[0, 256, 0.25], [-1, 2, 3]]
    filled = np.empty((2, 3))
    assert ocellus.distance_transform_edt(mask, distances=filled) is None
    np.testing.assert_allclose(filled, ndimage.distance_transform_edt(mask), rtol=1e-6)
    distances, indices = ocellus.distance_transform_edt(np.ones((2, 2)), return_indices=True)
    assert np.isinf(distances).all() and (indices == -1).all()
    with pytest.raises(ValueError, match="4 axes"):
        ocellus.distance_transform_edt(np.ones((2, 2, 2, 2)))
    assert ocellus.distance_transform_edt(0).tolist() == ndimage.distance_transform_edt(0).tolist()


@pytest.mark.parametrize("dimensions", [2, 3])
@pytest.mark.parametrize("shape", [(), (30,), (4, 5)])
@pytest.mark.parametrize(
    "options", [{}, {"k": 5}, {"k": [1, 4]}, {"k": 120}, {"k": 3, "distance_upper_bound": 0.1}]
)
def test_kdtree_query(dimensions, shape, options):
    random = np.random.default_rng(2)
    points, queries = random.random((100, dimensions)), random.random((*shape, dimensions))
    expected = spatial.KDTree(points).query(queries, **options)
    distances, indices = ocellus.KDTree(points).query(queries, **options)
    assert np.shape(distances) == np.shape(expected[0])
    np.testing.assert_allclose(distances, expected[0], atol=1e-6)
    np.testing.assert_array_equal(indices, expected[1])


def test_kdtree_bounds_are_scipys():
    points = [[0, 0, 0], [1, 0, 0]]
    for tree in (spatial.KDTree(points), ocellus.KDTree(points)):
        assert tree.query([0, 0, 0], 2, distance_upper_bound=1)[1].tolist() == [0, 2]
        assert tree.query_ball_point([0, 0, 0], 1) == [0, 1]


def test_kdtree_query_ball_point_at_survey_coordinates():
    random = np.random.default_rng(3)
    points = random.random((300, 3)) + [388096, 3948996, 0]
    radii = random.random(20) / 3
    ours, theirs = ocellus.KDTree(points), spatial.KDTree(points)
    for radius in (0.2, radii):
        expected = theirs.query_ball_point(points[:20], radius).tolist()
        assert ours.query_ball_point(points[:20], radius).tolist() == expected
        lengths = ours.query_ball_point(points[:20], radius, return_length=True)
        assert lengths.tolist() == [len(found) for found in expected]


def test_slic():
    picture = np.zeros((60, 90, 3))
    picture[:, 37:, 0] = 1
    labels = ocellus.slic(picture, n_segments=24)
    assert labels.min() == 1 and 18 <= labels.max() <= 30
    assert measure.label(labels, connectivity=1).max() == labels.max()
    assert not set(labels[:, :37].flat) & set(labels[:, 37:].flat)
    channels_first = ocellus.slic(picture.transpose(2, 0, 1), 24, start_label=0, channel_axis=0)
    np.testing.assert_array_equal(channels_first, labels - 1)
    mask = picture[..., 0] > 0
    np.testing.assert_array_equal(ocellus.slic(picture, 24, mask=mask) > 0, mask)


def test_slic_takes_volumes_and_bands_on_scikit_images_scale():
    volume = np.zeros((20, 30, 45))
    volume[..., 19:] = 1

    def crosses(labels):
        return bool(set(labels[..., :19].flat) & set(labels[..., 19:].flat))

    labels = ocellus.slic(volume, 24, 0.1, channel_axis=None, spacing=(2, 1, 1))
    assert labels.shape == volume.shape and labels.min() == 1 and not crosses(labels)
    assert measure.label(labels, connectivity=1).max() == labels.max()
    assert crosses(ocellus.slic(volume, 24, 10, channel_axis=None))
    bands = ocellus.slic(volume, 6, channel_axis=0)
    assert bands.shape == (30, 45) and not crosses(bands)
