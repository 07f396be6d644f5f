"""What 0.2 added for pictures, volumes, pairs and panoramas."""

import numpy as np
import pytest
import released_scenes as scenes
import released_scenes_0_2 as more

import ocellus

CAMERA = ocellus.Intrinsics(scenes.FX, scenes.FY, scenes.CX, scenes.CY)


def test_ranges_and_ink():
    twelve_bits = np.array([[0, 4095]], np.uint16)
    assert np.allclose(ocellus.fit_range(twelve_bits), [[0, 1]])
    assert np.allclose(ocellus.fit_range(image=twelve_bits, range=(0, 8190), out=None), [[0, 0.5]])
    for threshold in ("auto", "adaptive", 100):
        ink = ocellus.binarize_drawing(image=more.line(), threshold=threshold, out=None)
        assert (ink[60, 80], ink[30, 80]) == (255, 0)


def test_results_go_where_they_are_told():
    out = np.zeros((8, 16), np.float32)
    ocellus.distance_transform(scenes.one_site(), max_distance=3, out=out)
    assert np.allclose(out, np.minimum(scenes.site_distances(), 3))
    assert np.from_dlpack(ocellus.to_device(out))[6, 4] == 3
    assert ocellus.current_context().pinned_limit > 0


def test_batches():
    batch = ocellus.superpixels([scenes.page()] * 2, batch=True, graph=True)
    assert isinstance(batch, ocellus.SuperpixelBatch) and len(batch) == len(batch.graphs) == 2
    assert np.array_equal(batch.labels[1], ocellus.superpixels(scenes.page()).labels)
    assert batch[1].count == batch.counts[1] == batch.regions.shape[1]
    found = ocellus.distance_transform(np.stack([scenes.one_site()] * 2), batch=True)
    assert np.allclose(found.distance[1], scenes.site_distances())


def test_pages_and_planes():
    (quad,) = ocellus.rectangles(scenes.page())
    assert np.array_equal(quad.outline, quad.corners)
    assert quad.open_sides == 0 and not any(quad.is_open)
    assert len(ocellus.planes(scenes.room_depth(), CAMERA).planes) == 2


def test_volumes():
    found = ocellus.distance_transform(more.cube(), spacing=(2, 2, 2), memory_limit=1 << 24)
    assert found.distance[2, 2, 1] == pytest.approx(6)
    assert ocellus.distance_transform(more.cube() + 1, labels=True).distance[0, 0, 0] == 1
    assert ocellus.distance_transform_edt(more.cube())[2, 2, 1] == 3
    parts = ocellus.supervoxels(
        values=more.cube()[..., None],
        mask=np.ones((8, 8, 8), bool),
        channel_axis=-1,
        size=4,
        compactness=5,
        iterations=5,
        spacing=(1, 1, 1),
        range=(0, 255),
    )
    assert isinstance(parts, ocellus.Supervoxels) and parts.labels.max() + 1 == parts.count == 8
    assert ocellus.superpixels(more.cube(), volume=True, count=8).labels.shape == (8, 8, 8)
    assert ocellus.superpixels(np.zeros((32, 32, 5)), channels="all").labels.shape == (32, 32)
    assert ocellus.slic(scenes.page(), convert2lab=False).shape == scenes.SHAPE


def test_stereo():
    left, right = more.pair()
    disparity = ocellus.stereo(
        left=left,
        right=right,
        check=True,
        bgr=False,
        min_disparity=0,
        max_disparity=128,
        paths=4,
        small_penalty=20,
        large_penalty=110,
        uniqueness=0.05,
        left_right_tolerance=1,
        speckle_size=40,
        speckle_range=1,
    )
    assert disparity[60, 80] == pytest.approx(6, abs=0.3)
    turned = ocellus.Rectification.of(
        left=CAMERA, right=CAMERA, rotation=np.eye(3), translation=(-0.1, 0, 0), shape=scenes.SHAPE
    )
    assert turned.left == turned.right == CAMERA and turned.shape == scenes.SHAPE
    assert np.allclose(turned.left_rotation, turned.right_rotation)
    assert ocellus.rectify_pair(left, right, rectification=turned)[1].shape == scenes.SHAPE
    assert ocellus.stereo(left, right, rectification=turned)[60, 80] == pytest.approx(6, abs=0.5)
    read = ocellus.Rectification.read(more.STORED / "inputs/camchain.yaml", shape=scenes.SHAPE)
    assert read.camera.baseline == pytest.approx(0.1)


def test_panoramas():
    layers, offsets, shape = ocellus.place_layers(
        layers=scenes.layers(), offsets=None, canvas_shape=None, origin=None, closed=False
    )
    assert shape == (32, 64) and tuple(offsets[1]) == (24, 0)
    gains = ocellus.Blender(layers, offsets, shape, method="content", gain=True).gains()
    assert gains[0, 1] > gains[1, 1]
    whole = ocellus.stitch(layers, offsets, shape, gain=False, levels=0, seam_pixels=1 << 22)
    assert isinstance(whole, ocellus.Stitched) and whole.panorama.shape == (32, 64, 4)
    assert whole.owners[5, 60] == 1 and np.all(whole.gains == 1)
