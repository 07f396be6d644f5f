"""A batch gives what its pictures give one by one."""

import numpy as np
import pytest

import ocellus

PICTURES = np.random.default_rng(0).integers(0, 256, (5, 6, 8, 3), np.uint8)
PICTURES = PICTURES.repeat(7, axis=1).repeat(7, axis=2)
MASKS = PICTURES[..., 0] > 60

FORMS = {
    "stack": lambda stack: stack,
    "list": list,
    "resident stack": ocellus.to_device,
    "resident list": lambda stack: [ocellus.to_device(item) for item in stack],
}


def assert_same(batch, singles):
    assert batch.counts.tolist() == [single.count for single in singles]
    assert batch.regions.shape == (len(singles), batch.counts.max())
    for own, single, row in zip(batch, singles, np.asarray(batch.regions), strict=True):
        np.testing.assert_array_equal(own.labels, single.labels)
        np.testing.assert_array_equal(own.regions, single.regions)
        assert not any(row[single.count :].tobytes())


@pytest.mark.parametrize("form", FORMS)
def test_superpixels(form):
    batch = ocellus.superpixels(FORMS[form](PICTURES), batch=True, size=9, graph=True)
    singles = [ocellus.superpixels(image, size=9, graph=True) for image in PICTURES]
    assert_same(batch, singles)
    assert isinstance(batch.labels, ocellus.DeviceArray) == form.startswith("resident")
    np.testing.assert_array_equal(batch[-1].graph.neighbors, singles[-1].graph.neighbors)


def test_superpixels_with_channels_first_into_an_array():
    out = np.empty(PICTURES.shape[:3], np.int32)
    batch = ocellus.superpixels(PICTURES.transpose(0, 3, 1, 2).copy(), batch=True, out=out)
    assert batch.labels is out
    assert_same(batch, [ocellus.superpixels(image) for image in PICTURES])


@pytest.mark.parametrize("mask", [MASKS, list(MASKS), MASKS[:, None], MASKS[0]])
def test_superpixels_with_masks(mask):
    masks = np.broadcast_to(np.squeeze(mask), MASKS.shape)
    pairs = zip(PICTURES, masks, strict=True)
    singles = [ocellus.superpixels(image, mask=own, count=20) for image, own in pairs]
    assert_same(ocellus.superpixels(PICTURES, batch=True, mask=mask, count=20), singles)


@pytest.mark.parametrize("form", FORMS)
def test_distances(form):
    options = dict(nearest=True, squared=True, signed=True)
    batch = ocellus.distance_transform(FORMS[form](MASKS), batch=True, **options)
    for field in ("distance", "nearest", "squared"):
        singles = [getattr(ocellus.distance_transform(mask, **options), field) for mask in MASKS]
        np.testing.assert_array_equal(getattr(batch, field), singles)


def test_empty_batches():
    assert len(ocellus.superpixels([], batch=True)) == 0
    assert ocellus.superpixels(PICTURES[:0], batch=True).labels.shape == (0, 42, 56)
    assert ocellus.superpixels(PICTURES[:, :0], batch=True)[4].labels.shape == (0, 56)
    assert ocellus.distance_transform(MASKS[:, :0], batch=True).distance.shape == (5, 0, 56)


@pytest.mark.parametrize(
    "call, batch, options, cause",
    [
        (ocellus.superpixels, [*PICTURES, PICTURES[0, 1:]], {}, "ragged: picture 5 is 56x41"),
        (ocellus.superpixels, [PICTURES[0], PICTURES[1] / 255], {}, "picture 1 has another pixel"),
        (ocellus.superpixels, [PICTURES[0], PICTURES], {}, "image 1 has shape"),
        (ocellus.superpixels, PICTURES[0], {}, "one colour picture, not a batch"),
        (ocellus.superpixels, PICTURES, {"mask": MASKS[:2]}, "one mask for each"),
        (ocellus.superpixels, PICTURES, {"depth": MASKS}, "no depth"),
        (ocellus.distance_transform, [MASKS[0], MASKS[1].T], {}, "ragged: mask 1 is 42x56"),
        (ocellus.distance_transform, MASKS[0], {}, r"not \(B, H, W\)"),
        (ocellus.distance_transform, MASKS, {"labels": True}, "not labels"),
    ],
)
def test_a_bad_batch_is_refused_by_name(call, batch, options, cause):
    with pytest.raises(ValueError, match=cause):
        call(batch, batch=True, **options)
