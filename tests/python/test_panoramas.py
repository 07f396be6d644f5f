"""Content seams, gains and stitching."""

import numpy as np
import pytest

import ocellus

WORLD = np.random.default_rng(1).uniform(40, 120, (48, 160, 3)).round()
OFFSETS = [(0, 0), (50, 0)]
PERSON = np.s_[10:30, 70:90]


def layers_of(factor=1):
    """The second is that much brighter. The first shows a person in the middle of the overlap."""
    first, second = WORLD.copy(), WORLD * factor
    first[PERSON] = 240
    opaque = np.full((48, 110), 255)
    return [np.dstack([part, opaque]).astype(np.uint8) for part in (first[:, :110], second[:, 50:])]


def test_a_blender_finds_gains_and_then_content_seams():
    layers = layers_of(2)
    assert np.ptp(ocellus.Blender(layers, OFFSETS).owners()[PERSON]) == 1
    blender = ocellus.Blender(layers, OFFSETS, method="content", gain=True, feather=0)
    assert np.ptp(blender.owners()[PERSON]) == 0
    assert np.allclose(blender.gains(), [[2**0.5] * 3, [0.5**0.5] * 3], rtol=1e-3)
    assert np.abs(blender.blend(layers)[35:, :, :3] - WORLD[35:] * 2**0.5).max() < 0.6


def test_stitching_layers_that_stay_in_their_files(tmp_path):
    layers = []
    for i, layer in enumerate(layers_of()):
        np.save(tmp_path / f"{i}.npy", layer)
        layers.append(np.load(tmp_path / f"{i}.npy", mmap_mode="r"))
    panorama, owners, gains = ocellus.stitch(layers, OFFSETS, (50, 160), levels=1, seam_pixels=1)
    assert np.ptp(owners[PERSON]) == 0 and np.all(owners[48:] == 65535) and np.all(gains == 1)
    assert panorama.dtype == np.uint8 and np.array_equal(panorama[35:48, :, :3], WORLD[35:])
    with pytest.raises(ValueError, match="RGBA"):
        ocellus.stitch([WORLD.astype(np.uint8)])


def test_a_float_layer_widens_the_others_and_keeps_its_range():
    first, second = layers_of()
    bright = np.full(second.shape, (50.5, 0.5, 2, 1), np.float32)
    layers, offsets, shape = ocellus.place_layers([first, bright], OFFSETS)
    assert layers[0].dtype == np.float32 and np.allclose(layers[0], first / 255)
    panorama = ocellus.Blender(layers, offsets, shape).blend(layers)
    assert np.array_equal(panorama[:, 110:], bright[:, 60:])
