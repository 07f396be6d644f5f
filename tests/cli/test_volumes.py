"""`distance` and `superpixels` on volumes, as tifffile, nibabel and NumPy save them."""

import csv
import gzip

import cv2
import nibabel
import numpy as np
import pytest
import tifffile
from scipy import ndimage

ZYX = (2.5, 0.5, 0.25)
FIELD = ndimage.gaussian_filter(np.random.default_rng(1).normal(size=(7, 33, 45)), 3)
LABELS = np.digitize(FIELD, np.quantile(FIELD, [0.2, 0.5, 0.9])).astype(np.uint8)
AFFINE = np.array([[0, -0.5, 0, 9], [0.25, 0, 0, -8], [0, 0, -2.5, 7], [0, 0, 0, 1]])
IMAGEJ = dict(imagej=True, resolution=(4, 2), metadata=dict(axes="ZYX", spacing=2.5, unit="um"))
OME = dict(PhysicalSizeX=0.25, PhysicalSizeY=0.5, PhysicalSizeZ=2500, PhysicalSizeZUnit="nm")
edt = ndimage.distance_transform_edt


def per_label(labels, spacing=None):
    return sum(edt(labels == i, spacing) for i in (1, 2, 3))


def same(found, expected):
    return found.shape == expected.shape and np.allclose(found, expected, rtol=1e-6, atol=0)


def test_tiff_stacks_give_their_voxels_and_spacing(ocellus, tmp_path):
    (folder := tmp_path / "in").mkdir()
    stated = {
        "imagej": (LABELS, IMAGEJ),
        "huge": (LABELS.astype("u2"), dict(IMAGEJ, truncate=True, byteorder=">")),
        "ome": (LABELS.astype("f4"), dict(ome=True, metadata=dict(OME, axes="ZYX"))),
    }
    plain = {
        "bits": (LABELS > 0, {}),
        "halves": (LABELS.astype("f2"), {}),
        "tiles": (LABELS.astype("i8") << 33, dict(tile=(16, 32), compression="zlib", bigtiff=True)),
        "planes": (LABELS[:3], dict(photometric="rgb", planarconfig="separate")),
        "mislabelled": (LABELS, dict(imagej=True)),
    }
    for name, (voxels, options) in (stated | plain).items():
        tifffile.imwrite(folder / f"{name}.tif", voxels, **options)
    notes = ocellus("distance", folder, "--volume", "-o", tmp_path).stderr
    for name, (voxels, _) in (stated | plain).items():
        expected = edt(voxels, ZYX if name in stated else None)
        assert same(tifffile.imread(tmp_path / f"{name}.distance.tiff"), expected), name
        assert (f"{name}.tif states no spacing" in notes) == (name in plain)
    with tifffile.TiffFile(tmp_path / "ome.distance.tiff") as tiff:
        assert (tiff.imagej_metadata["spacing"], tiff.imagej_metadata["unit"]) == (2.5, "um")
        assert tiff.pages[0].tags["XResolution"].value == (4, 1)
    # Three slices side by side, true to scale: 11.25 by 16.5 by 17.5.
    assert cv2.imread(str(tmp_path / "ome.preview.jpg")).shape[:2] == (640, 411 + 411 + 603 + 16)


def test_a_tiff_may_have_a_last_axis_of_one_channel(ocellus, tmp_path):
    tifffile.imwrite(tmp_path / "stack.tif", LABELS[..., None])
    tifffile.imwrite(tmp_path / "slice.tif", LABELS[3, ..., None])
    ocellus("distance", tmp_path / "stack.tif", "--volume", "-o", tmp_path, "--format", "npy")
    ocellus("distance", tmp_path / "slice.tif", "--labels", "-o", tmp_path, "--format", "npy")
    assert same(np.load(tmp_path / "stack.distance.npy"), edt(LABELS))
    assert same(np.load(tmp_path / "slice.distance.npy"), per_label(LABELS[3]))


def test_nifti_keeps_its_affine_and_nibabels_axes(ocellus, tmp_path):
    (folder := tmp_path / "in").mkdir()
    voxels = LABELS.T
    scaled = nibabel.Nifti1Image(voxels.astype("i2") + 3, AFFINE, nibabel.Nifti1Header(None, ">"))
    scaled.header.set_slope_inter(2, -6)
    nibabel.save(scaled, folder / "scaled.nii")
    nibabel.save(nibabel.Nifti1Image(voxels[..., None], AFFINE), folder / "one.nii.gz")
    nibabel.save(nibabel.Nifti2Image(voxels.astype("f8"), AFFINE), folder / "two.nii.gz")
    expected = edt(voxels, ZYX[::-1])
    assert "spacing" not in ocellus("distance", folder, "-o", tmp_path, "--format", "nifti").stderr
    for name in ("scaled", "one", "two"):
        written = nibabel.load(tmp_path / f"{name}.distance.nii.gz")
        assert same(written.get_fdata(), expected) and np.array_equal(written.affine, AFFINE)

    options = ["--format", "npy", "--nearest", "--squared", "--spacing", 2, 2, 2]
    ocellus("distance", folder / "one.nii.gz", "-o", tmp_path, *options)
    assert same(np.load(tmp_path / "one.distance.npy"), edt(voxels, 2))
    assert np.array_equal(np.load(tmp_path / "one.squared.npy"), np.rint(edt(voxels) ** 2))
    sites = np.unravel_index(np.load(tmp_path / "one.nearest.npy"), voxels.shape)
    assert same(np.linalg.norm(sites - np.indices(voxels.shape), axis=0), edt(voxels))
    assert not voxels[sites].any()


def test_labels_in_slabs_with_progress(ocellus, tmp_path):
    np.save(tmp_path / "a.npy", np.asfortranarray(LABELS.astype("u8") << 40))
    options = ["--labels", "--volume", "--spacing", "0.25,0.5,2.5", "--max-distance", 2]
    options += ["--nearest", "--memory-limit", 0.1, "--format", "nifti"]
    assert "100% done" in ocellus("distance", tmp_path / "a.npy", "-o", tmp_path, *options).stderr
    written = nibabel.load(tmp_path / "a.distance.nii.gz")
    assert same(written.get_fdata().T, np.minimum(per_label(LABELS, ZYX), 2))
    assert np.array_equal(written.affine, np.diag([*ZYX[::-1], 1]))


def test_labels_of_a_picture_are_its_values_or_colours(ocellus, tmp_path):
    (folder := tmp_path / "in").mkdir()
    labels = LABELS[3]
    cv2.imwrite(str(folder / "grey.png"), labels)
    cv2.imwrite(str(folder / "color.png"), (9 * np.eye(4, 3, -1, np.uint8))[labels])
    tifffile.imwrite(folder / "wide.tif", np.where(labels, labels + np.uint32(1 << 31), 0))
    ocellus("distance", folder, "-o", tmp_path, "--labels", "--nearest", "--format", "npy")
    for name in ("grey", "color", "wide"):
        assert same(np.load(tmp_path / f"{name}.distance.npy"), per_label(labels))


def test_bad_volumes_are_named_with_their_cause(ocellus, tmp_path):
    (folder := tmp_path / "in").mkdir()
    whole = nibabel.Nifti1Image(LABELS.T, AFFINE).to_bytes()
    (folder / "zero.nii").write_bytes(whole[:88] + bytes(4) + whole[92:])
    (folder / "cut.nii.gz").write_bytes(gzip.compress(whole)[:-200])
    (folder / "vast.nii").write_bytes(whole[:42] + b"\xff\x7f" * 3 + whole[48:])
    (folder / "text.nii").write_text("no volume" * 99)
    nibabel.save(nibabel.Nifti1Image(np.ones((4, 4, 4, 2)), AFFINE), folder / "series.nii")
    tifffile.imwrite(folder / "color.tif", np.ones((9, 9, 3), "u1"), photometric="rgb")
    tifffile.imwrite(folder / "axes.tif", np.ones((2, 5, 9, 9), "u1"))
    tifffile.imwrite(folder / "short.tif", LABELS, compression="zlib", metadata=None)
    (folder / "short.tif").write_bytes((folder / "short.tif").read_bytes()[:-900])
    np.save(folder / "four.npy", np.ones((2, 5, 9, 9)))
    np.save(folder / "solid.npy", np.ones((5, 9, 9)))
    lines = ocellus("distance", folder, "--volume", "-o", tmp_path, status=1).stderr.splitlines()
    for name, cause in {
        "zero": "spacing of 0 along z",
        "cut": "truncated",
        "vast": "too large",
        "text": "not a NIfTI",
        "series": "2 volumes",
        "color": "3 channels, and --volume",
        "axes": "series of",
        "short": "truncated",
        "four": "--channels all",
        "solid": "infinite",
    }.items():
        assert any(f"{name}." in line and cause in line for line in lines), name
    assert [file.name for file in tmp_path.glob("*.tiff")] == ["solid.distance.tiff"]
    assert np.isposinf(tifffile.imread(tmp_path / "solid.distance.tiff")).all()


@pytest.mark.parametrize("command", ["distance", "superpixels"])
def test_an_array_that_may_be_a_volume_names_the_option(ocellus, tmp_path, command):
    np.save(tmp_path / "pages.npy", LABELS[:3])
    np.save(tmp_path / "channels.npy", LABELS[..., :3])
    assert "--volume" in ocellus(command, tmp_path / "pages.npy", "-o", tmp_path, status=1).stderr
    assert "--volume" in ocellus(command, tmp_path / "channels.npy", "-o", tmp_path).stderr


@pytest.mark.parametrize(
    "arguments",
    [
        "distance --volume --spacing 1,1",
        "distance --spacing 1,1,1",
        "distance --volume --spacing 1,0,1",
        "distance --labels --wrap",
        "superpixels --volume --refine",
        "superpixels --volume --format png",
    ],
)
def test_flags_that_do_not_go_together_are_refused(ocellus, tmp_path, arguments):
    np.save(tmp_path / "a.npy", LABELS)
    command, *flags = arguments.split()
    refused = ocellus(command, tmp_path / "a.npy", "-o", tmp_path, *flags, status=2)
    assert [flag for flag in flags if flag.startswith("--")][-1] in refused.stderr


def astray(labels, truth):
    commonest = ndimage.median(truth, labels, np.arange(labels.max() + 1))
    return np.mean((commonest[labels] != truth)[labels >= 0])


def test_supervoxels_of_a_masked_scan_and_their_table(ocellus, tmp_path):
    for folder, name, voxels in (("scans", "a", LABELS), ("masks", "a_mask", LABELS.clip(0, 1))):
        (tmp_path / folder).mkdir()
        nibabel.save(nibabel.Nifti1Image(voxels.T, AFFINE), tmp_path / folder / f"{name}.nii.gz")
    ocellus("superpixels", "scans", "--mask", "masks", "--count", 150, "-o", ".", cwd=tmp_path)
    labels = np.load(tmp_path / "a.labels.npy").T
    assert labels.dtype == np.int32 and np.array_equal(labels < 0, LABELS == 0)
    assert astray(labels, LABELS) < 0.05
    rows = list(csv.DictReader((tmp_path / "a.superpixels.csv").read_text().splitlines()))
    assert len(rows) == labels.max() + 1
    for label, row in enumerate(rows):
        z, _, x = np.nonzero(labels == label)
        assert ndimage.label(labels == label)[1] == 1
        assert (int(row["voxels"]), int(row["front"])) == (len(z), z.min())
        assert float(row["x"]) == pytest.approx(x.mean())
        assert float(row["mean"]) == pytest.approx(LABELS[labels == label].mean())


def test_bands_are_the_last_axis_the_samples_or_the_pages(ocellus, tmp_path):
    (folder := tmp_path / "in").mkdir()
    bands = np.random.default_rng(2).normal(0, 0.02, (33, 45, 9)).astype("f4")
    bands[..., 6] += LABELS[3]
    pages = np.moveaxis(bands, -1, 0)
    np.save(folder / "array.npy", bands)
    tifffile.imwrite(folder / "samples.tif", bands, photometric="minisblack", planarconfig="contig")
    tifffile.imwrite(folder / "planes.tif", pages, photometric="minisblack", planarconfig=2)
    tifffile.imwrite(folder / "pages.tif", pages)
    ocellus("superpixels", folder, "--channels", "all", "--size", 5, "-o", tmp_path)
    labels = cv2.imread(str(tmp_path / "array.labels.png"), cv2.IMREAD_UNCHANGED).astype(int)
    assert astray(labels, LABELS[3]) < 0.05
    for name in ("samples", "planes", "pages"):
        for what in ("labels.png", "superpixels.csv"):
            made = (tmp_path / f"{name}.{what}").read_bytes()
            assert made == (tmp_path / f"array.{what}").read_bytes()


def test_the_channels_of_a_stack_may_come_first_or_last(ocellus, tmp_path):
    (folder := tmp_path / "in").mkdir()
    zcyx = np.stack([FIELD, LABELS], 1).astype("f4")
    np.save(folder / "array.npy", np.moveaxis(zcyx, 1, -1))
    tifffile.imwrite(folder / "imagej.tif", zcyx, imagej=True)
    tifffile.imwrite(folder / "ome.tif", zcyx.swapaxes(0, 1), ome=True, metadata=dict(axes="CZYX"))
    options = ["--volume", "--size", 5, "-o", tmp_path]
    assert ocellus("superpixels", folder, *options, status=1).stderr.count("--channels all") == 3
    ocellus("superpixels", folder, *options, "--channels", "all")
    tables = {file.read_text() for file in tmp_path.glob("*.csv")}
    assert len(tables) == 1 and len(list(tmp_path.glob("*.csv"))) == 3
    assert astray(np.load(tmp_path / "ome.labels.npy"), LABELS) < 0.05


def test_supervoxels_follow_the_tissues_of_a_brain(ocellus, data, score, tmp_path):
    scans = [file for file in (data / "volumes").glob("*.nii.gz") if "_labels" not in file.name]
    ocellus("superpixels", *scans, "--count", 20000, "--no-preview", "-o", tmp_path)
    scores = score("supervoxels", data / "volumes", tmp_path)
    assert scores["undersegmentation"] <= 0.16 and scores["count"] <= 4000
