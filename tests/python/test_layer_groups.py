import numpy as np
import pytest
from scipy import ndimage

import ocellus


def coverage_of(first, second):
    """Two boxes that overlap, as the layers `first` and `second`, with room around them."""
    coverage = np.zeros((30, 50), np.int64)
    coverage[2:21, 1:32] |= 1 << first
    coverage[7:28, 18:47] |= 1 << second
    return coverage


COVERAGE = coverage_of(0, 1)
TO_FIRST, TO_SECOND = (ndimage.distance_transform_edt(COVERAGE != only) for only in (1, 2))


def test_voronoi_mask_takes_the_nearer_group():
    mask = ocellus.voronoi_mask(COVERAGE)
    decided = TO_FIRST != TO_SECOND
    assert mask.dtype == np.uint8
    assert np.array_equal(mask[decided], 255 * (TO_FIRST < TO_SECOND)[decided])
    assert np.array_equal(ocellus.voronoi_mask(COVERAGE, clip=True), mask * (COVERAGE & 1))
    assert np.array_equal(ocellus.voronoi_mask(coverage_of(31, 4), (1 << 31, 1 << 4)), mask)


def test_feather_mask_follows_the_formula():
    mask = ocellus.feather_mask(COVERAGE, width=np.inf, power=3)
    share = TO_SECOND**3 / (TO_FIRST**3 + TO_SECOND**3)
    assert np.abs(mask - 255 * np.where(COVERAGE == 3, share, COVERAGE == 1)).max() < 0.51
    assert set(np.unique(ocellus.feather_mask(COVERAGE, feather=0))) == {0, 255}


def test_distance_ramp_stays_on_the_device():
    coverage = ocellus.to_device(COVERAGE.astype(np.uint32))
    ramp = ocellus.distance_ramp(coverage, (2, 0), width=20, power=1, spacing=(2, 1))
    distances = ndimage.distance_transform_edt(COVERAGE < 2, (2, 1))
    assert np.abs(ramp.numpy() - 255 * np.minimum(distances / 20, 1)).max() < 0.51


@pytest.mark.parametrize(
    ("coverage", "groups", "cause"),
    [
        (-COVERAGE, (1, 2), "fit uint32"),
        (COVERAGE, (1, 2**32), "32 bits"),
        (COVERAGE, (3, 2), "share a layer"),
    ],
)
def test_bad_groups_are_refused(coverage, groups, cause):
    with pytest.raises(ValueError, match=cause):
        ocellus.feather_mask(coverage, groups)


def test_a_crop_of_the_sphere_and_a_given_canvas():
    whole = np.pad(COVERAGE, ((4, 6), (0, 30)))
    crop = ocellus.feather_mask(COVERAGE, metric="sphere", canvas_shape=whole.shape, first_row=4)
    assert np.array_equal(crop, ocellus.feather_mask(whole, metric="sphere")[4:-6, :50])
    blender = ocellus.Blender([COVERAGE > 0], canvas_shape=(31, 52), method="flood")
    assert blender.owners().shape == (31, 52)
