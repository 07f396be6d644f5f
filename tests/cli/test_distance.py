import cv2
import numpy as np
import pytest
from scipy import ndimage


def random_mask(shape, density, seed=1):
    return np.where(np.random.default_rng(seed).random(shape) < density, 0, 255).astype(np.uint8)


@pytest.fixture
def distance(ocellus, tmp_path):
    """Runs the command on a mask, and returns its distances."""

    def run(mask, *options):
        cv2.imwrite(str(tmp_path / "mask.png"), mask)
        ocellus(
            "distance",
            tmp_path / "mask.png",
            "-o",
            tmp_path,
            "--format",
            "npy",
            *options,
        )
        return np.load(tmp_path / "mask.distance.npy")

    return run


def arcs_to_sites(mask, canvas, first_row):
    y, x = np.indices(mask.shape)
    latitude = (y + first_row + 0.5 - canvas[1] / 2) * np.pi / canvas[1]
    longitude = x * 2 * np.pi / canvas[0]
    around = np.cos(latitude) * np.exp(1j * longitude)
    points = np.dstack([around.real, around.imag, np.sin(latitude)])
    return np.arccos(np.clip(points @ points[mask == 0].T, -1, 1)).min(axis=2)


def test_the_default_is_a_float_tiff_with_a_preview(ocellus, tmp_path):
    mask = random_mask((90, 130), 0.01)
    cv2.imwrite(str(tmp_path / "mask.png"), mask)
    ocellus("distance", tmp_path / "mask.png", "-o", tmp_path / "out")
    found = cv2.imread(str(tmp_path / "out/mask.distance.tiff"), cv2.IMREAD_UNCHANGED)
    assert found.dtype == np.float32
    assert np.array_equal(found, ndimage.distance_transform_edt(mask).astype(np.float32))
    assert cv2.imread(str(tmp_path / "out/mask.preview.jpg")).std() > 10


@pytest.mark.parametrize("shape", [(1200, 1200), (7, 1025), (3, 70000), (70000, 3)])
def test_distances_equal_scipy(distance, tmp_path, shape):
    mask = random_mask(shape, 5e-4)
    expected = ndimage.distance_transform_edt(mask)
    assert np.array_equal(distance(mask, "--nearest", "--squared"), expected.astype(np.float32))

    squared = np.load(tmp_path / "mask.squared.npy")
    assert squared.dtype == np.int64
    assert np.array_equal(squared, np.rint(expected**2))
    nearest = np.load(tmp_path / "mask.nearest.npy")
    assert nearest.dtype == np.int32
    assert not mask.ravel()[nearest].any()
    offsets = np.array(np.divmod(nearest, shape[1]), np.int64) - np.indices(shape)
    assert np.array_equal((offsets**2).sum(axis=0), squared)


def test_invert_signed_spacing_and_wrap(distance):
    mask = (ndimage.gaussian_filter(random_mask((80, 110), 0.5) / 255, 4) > 0.5).astype(np.uint8)
    outside, inside = (
        ndimage.distance_transform_edt(mask),
        ndimage.distance_transform_edt(1 - mask),
    )
    assert np.allclose(distance(mask, "--invert"), inside)
    assert np.allclose(distance(mask, "--signed"), outside - inside)
    spaced = ndimage.distance_transform_edt(mask, sampling=(2.3, 0.7))
    assert np.allclose(distance(mask, "--spacing", "0.7,2.3"), spaced)
    tiled = ndimage.distance_transform_edt(np.tile(mask, 3))
    assert np.allclose(distance(mask, "--wrap"), tiled[:, 110:220])
    assert np.abs(distance(mask, "--method", "flood") - outside).max() < 0.5


def test_the_sphere_and_a_crop_of_it(distance):
    mask = random_mask((64, 128), 1e-3)
    assert np.abs(distance(mask, "--sphere") - arcs_to_sites(mask, (128, 64), 0)).max() < 1e-5
    for origin, first_row in ((["--origin", "40,3"], 3), ([], 18)):
        found = distance(mask, "--sphere", "--canvas", "200x100", *origin)
        assert np.abs(found - arcs_to_sites(mask, (200, 100), first_row)).max() < 1e-5


def test_no_site_and_all_sites(distance, tmp_path):
    assert np.isposinf(distance(np.ones((3, 3), np.uint8), "--nearest")).all()
    assert (np.load(tmp_path / "mask.nearest.npy") == -1).all()
    assert not distance(np.zeros((1, 1), np.uint8)).any()


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (["--wrap", "--sphere"], 2, "--sphere"),
        (["--canvas", "100x50"], 2, "--sphere"),
        (["--sphere", "--origin", "1,1"], 2, "--canvas"),
        (["--squared", "--spacing", "1,2"], 2, "equal spacings"),
        (["--sphere", "--canvas", "10x5"], 1, "does not fit"),
    ],
)
def test_options_that_clash_are_named(ocellus, tmp_path, options, status, cause):
    cv2.imwrite(str(tmp_path / "mask.png"), random_mask((20, 20), 0.1))
    done = ocellus("distance", tmp_path / "mask.png", "-o", tmp_path, *options, status=status)
    assert cause in done.stderr


def test_road_masks_equal_scipy(ocellus, data, tmp_path):
    ocellus("distance", data / "road/truth", "-o", tmp_path, "--format", "npy")
    files = sorted((data / "road/truth").glob("*.png"))
    assert files
    for file in files:
        expected = ndimage.distance_transform_edt(cv2.imread(str(file), cv2.IMREAD_GRAYSCALE))
        found = np.load(tmp_path / f"{file.stem}.distance.npy")
        assert np.array_equal(found, expected.astype(np.float32))
