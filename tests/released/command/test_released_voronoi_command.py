"""ocellus distance, and ocellus seams"""

import numpy as np
import pytest
import released_scenes as scenes
from released_files import picture, same, save


@pytest.fixture(autouse=True)
def inputs(run):
    save("a.png", scenes.one_site())
    save("layers/left.png", scenes.layers()[0])
    save("layers/right.png", scenes.layers()[1])


@pytest.mark.parametrize(
    "flags, truth",
    [
        ("--format tiff --method exact --spacing 2,3", scenes.site_distances(3, 2)),
        ("--method flood", scenes.site_distances()),
        ("--invert", scenes.one_site() == 0),
        ("--signed", scenes.site_distances() - (scenes.one_site() == 0)),
        ("--wrap", scenes.site_distances(wrap=True)),
        ("--sphere", scenes.site_arcs()),
        ("--sphere --canvas 64x32", scenes.site_arcs((32, 64), 12)),
        ("--sphere --canvas 64x32 --origin 5,3", scenes.site_arcs((32, 64), 3)),
    ],
)
def test_distances(outputs, flags, truth):
    found = picture(outputs(f"distance a.png {flags}") / "a.distance.tiff")
    assert found.dtype == np.float32 and np.allclose(found, truth, atol=1e-3)


def test_the_arrays_of_a_distance_transform(outputs):
    out = outputs("distance a.png --format npy --nearest --squared")
    distance, nearest, squared = (
        np.load(out / f"a.{name}.npy") for name in ("distance", "nearest", "squared")
    )
    assert (distance.dtype, nearest.dtype, squared.dtype) == (np.float32, np.int32, np.int64)
    assert np.allclose(distance, scenes.site_distances()) and np.all(nearest == 2 * 16 + 1)
    assert np.allclose(squared, scenes.site_distances() ** 2)


def test_seams_run_down_the_middle_of_the_overlap(run, outputs, tmp_path):
    run("seams layers -o out")
    assert np.all(picture("out/owners.png") == (np.arange(64) >= 32))
    left, right = picture("out/left.weight.png"), picture("out/right.weight.png")
    assert left.dtype == np.uint8 and np.all(left.astype(int) + right == 255)
    assert left[16, 23] == 255 > left[16, 30] > left[16, 33] > left[16, 40] == 0
    panorama = picture("out/panorama.png")
    assert np.allclose(panorama[..., 0], 100 + right / 2.55, atol=1)
    assert np.all(panorama[..., 3] == 255) and picture("out/panorama.preview.jpg").ndim == 3

    spelt = outputs("seams layers --feather 100 --blend feather --method exact")
    assert same(tmp_path / "out", spelt, "panorama.png")


def test_a_hard_seam(outputs):
    panorama = picture(outputs("seams layers --feather 0 --method flood") / "panorama.png")
    assert np.all(panorama[..., 0] == np.where(np.arange(64) < 32, 100, 200))


def test_multiband(outputs):
    out = outputs("seams layers --blend multiband --levels 2")
    assert {*np.unique(picture(out / "left.weight.png"))} == {0, 255}  # its default feather is 0
    row = picture(out / "panorama.png")[16, :, 0]
    assert row[0] == 100 < row[31] <= row[32] < row[63] == 200
    assert not same(out, outputs("seams layers --blend multiband --levels 1"), "panorama.png")


def test_layers_are_placed_on_a_canvas(outputs):
    owners = picture(outputs("seams layers --sphere --canvas 128x64 --origin 10,4") / "owners.png")
    assert owners.dtype == np.uint16 and owners.shape == (64, 128)
    assert (owners[4, 10], owners[35, 73], owners[3, 10], owners[4, 9]) == (0, 1, 65535, 65535)

    # The second layer runs over the right edge, and comes back in on the left.
    save("layers/left.png", scenes.layers()[0][:, :40])
    save("layers/right.png", scenes.layers()[1][:, 24:])
    save("offsets.csv", "file,x,y\nleft.png,8,0\nright.png,40,0\n")
    out = outputs("seams layers --offsets offsets.csv --wrap --canvas 64x32")
    assert picture(out / "owners.png")[16, [2, 28, 60]].tolist() == [1, 0, 1]
