"""downsample, outliers, clusters and register, against NumPy, SciPy and scikit-learn."""

import json

import numpy as np
import pytest
from scipy.spatial import cKDTree
from scipy.spatial.transform import Rotation
from sklearn.cluster import DBSCAN

from test_neighbors import columns, read_ply

SURVEY = np.array([665187.0, 5648349.0, 241.0])


@pytest.fixture
def scan(tmp_path):
    """Blobs and strays at survey coordinates, with a hole, an intensity and a class."""
    rng = np.random.default_rng(1)
    blobs = rng.normal(0, 0.2, (1500, 3)) + rng.integers(0, 3, (1500, 3)) * 1.2
    points = np.vstack([blobs, rng.uniform(-2, 5, (100, 3))]) + SURVEY
    points[7] = np.nan
    rows = np.c_[np.arange(len(points)), points, rng.random(len(points)), points[:, 2] > 242]
    header = "id,pos_x,pos_y,pos_z,intensity,class"
    np.savetxt(tmp_path / "scan.csv", rows, "%.17g", ",", header=header, comments="")
    return tmp_path / "scan.csv", rows, np.isfinite(points[:, 0])


def test_voxel_means_carry_their_attributes(ocellus, scan, tmp_path):
    file, rows, finite = scan
    done = ocellus("downsample", file, "--voxel", 0.3, "-o", tmp_path)
    assert "pos_x, pos_y, pos_z" in done.text
    rows = rows[finite]
    voxels = np.unique(np.floor(rows[:, 1:4] / 0.3), axis=0, return_inverse=True)[1].ravel()
    means = np.array([rows[voxels == voxel].mean(axis=0) for voxel in range(voxels.max() + 1)])
    records = read_ply(tmp_path / "scan.downsampled.ply")
    assert np.abs(columns(records, "x", "y", "z", "intensity") - means[:, 1:5]).max() < 1e-7
    assert np.array_equal(records["class"], means[:, 5] > 0.5)


def test_farthest_points_equal_numpy(ocellus, scan, tmp_path):
    file, rows, finite = scan
    done = ocellus("downsample", file, "--farthest", 50, "--format", "npy", "-o", tmp_path)
    assert "cannot hold id, intensity, class" in done.text
    points, picked, gaps = rows[:, 1:4], [], np.where(finite, np.inf, -1)
    for _ in range(50):
        picked.append(gaps.argmax())
        gaps = np.fmin(gaps, ((points - points[picked[-1]]) ** 2).sum(axis=1))
    assert np.load(tmp_path / "scan.indices.npy").tolist() == picked
    assert np.array_equal(np.load(tmp_path / "scan.downsampled.npy"), points[picked])


@pytest.mark.parametrize("flags", ["-k 7 --sigma 1", "--radius 0.25 --min-neighbors 4"])
def test_outliers_equal_scipy(ocellus, scan, tmp_path, flags):
    file, rows, finite = scan
    ocellus("outliers", file, *flags.split(), "-o", tmp_path)
    distances = cKDTree(rows[finite, 1:4]).query(rows[finite, 1:4], 8)[0][:, 1:]
    spacing = distances.mean(axis=1)
    expected = ~finite
    by_spacing = spacing > spacing.mean() + spacing.std(ddof=1)
    expected[finite] = by_spacing if "-k" in flags else distances[:, 3] > 0.25
    found = np.load(tmp_path / "scan.outliers.npy")
    assert found.dtype == bool
    assert np.array_equal(found, expected)
    kept = columns(read_ply(tmp_path / "scan.inliers.ply"), "id", "x", "y", "z", "intensity")
    assert np.array_equal(kept, rows[~expected, :5])


def test_clusters_equal_scikit_learn(ocellus, scan, tmp_path):
    file, rows, finite = scan
    ocellus("clusters", file, "--radius", 0.2, "--min-points", 6, "-o", tmp_path)
    labels = np.load(tmp_path / "scan.labels.npy")
    theirs = DBSCAN(eps=0.2, min_samples=6).fit_predict(rows[finite, 1:4] - SURVEY)
    order = list(dict.fromkeys(theirs[theirs >= 0]))
    assert len(order) > 20
    assert labels[~finite].tolist() == [-1]
    assert labels[finite].tolist() == [order.index(n) if n >= 0 else -1 for n in theirs]
    table = np.loadtxt(tmp_path / "scan.clusters.csv", delimiter=",", skiprows=1)
    third = rows[labels == 3, 1:4]
    summary = [3, len(third), *third.mean(axis=0), *third.min(axis=0), *third.max(axis=0)]
    assert np.abs(table[3] - summary).max() < 1e-7


def hills(seed):
    x, y = np.random.default_rng(seed).uniform(-5, 5, (2, 6000))
    return np.c_[x, y, np.sin(x) * np.cos(1.3 * y) + 0.05 * x * y]


def motion(degrees, shift):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_euler("z", degrees, True).as_matrix(), shift
    return matrix


def seen_from(pose, points):
    return (points - pose[:3, 3]) @ pose[:3, :3]


def test_register_starts_from_a_file_and_from_its_own_result(ocellus, tmp_path):
    truth = motion(100, (3, -2, 0.5))
    np.save(tmp_path / "a.npy", seen_from(truth, hills(1)))
    np.save(tmp_path / "b.npy", hills(2))
    np.savetxt(tmp_path / "start.txt", motion(97, (3.2, -2.1, 0.4)), "%.3f")
    for start, out in (("start.txt", "first"), ("first/a.json", "second")):
        ocellus(
            "register", "a.npy", "--target", "b.npy", "--initial", start, "-o", out, cwd=tmp_path
        )
        found = json.loads((tmp_path / out / "a.json").read_text())
        assert found["converged"]
        assert found["fitness"] > 0.99
        assert np.abs(found["transform"] - truth).max() < 5e-3
    aligned = columns(read_ply(tmp_path / "second/a.aligned.ply"), "x", "y", "z")
    assert np.abs(aligned - hills(1)).max() < 0.01


def test_a_plane_that_can_slide_is_not_converged(ocellus, tmp_path):
    for seed, name in enumerate("ab"):
        np.save(tmp_path / f"{name}.npy", hills(seed) * (1, 1, 0))
    done = ocellus("register", "a.npy", "--target", "b.npy", "-o", "out", cwd=tmp_path)
    found = json.loads((tmp_path / "out/a.json").read_text())
    assert not found["converged"]
    assert "slide" in found["reason"]
    assert "slide" in done.text


def test_a_sequence_gives_a_trajectory_without_gaps(ocellus, tmp_path):
    (tmp_path / "in").mkdir()
    poses = [motion(3 * n, (0.3 * n, 0.05 * n * n, 0)) for n in range(4)]
    for n, pose in enumerate(poses):
        np.save(tmp_path / f"in/{n}.npy", seen_from(pose, hills(n)))
    ocellus("register", "in", "--sequence", "-o", "out", cwd=tmp_path)
    found = np.loadtxt(tmp_path / "out/poses.txt").reshape(-1, 3, 4)
    assert np.abs(found - np.array(poses)[:, :3]).max() < 0.01
    (tmp_path / "in/2.npy").write_bytes(b"broken")
    done = ocellus("register", "in", "--sequence", "-o", "again", cwd=tmp_path, status=1)
    assert "poses.txt is not written" in done.text
    assert not (tmp_path / "again/poses.txt").exists()


def test_unknown_columns_are_refused_until_they_are_named(ocellus, tmp_path):
    (tmp_path / "a.csv").write_text("n,u,v,w\n9,0,0,0\n3,0,0,2\n")
    assert (
        "--columns"
        in ocellus("neighbors", "a.csv", "-k", 2, "-o", "out", cwd=tmp_path, status=1).text
    )
    ocellus("neighbors", "a.csv", "-k", 2, "--columns", "u,v,w", "-o", "out", cwd=tmp_path)
    assert np.load(tmp_path / "out/a.distances.npy").tolist() == [[0, 2], [0, 2]]


def test_laz_gives_back_the_las_that_went_in(ocellus, data, tmp_path):
    keep_all = ["--radius", 1, "--min-neighbors", 0, "--no-preview", "-o", tmp_path, "--format"]
    done = ocellus("outliers", data / "surveys/simple1_1.las", *keep_all, "laz", status=None)
    if "without LASzip" in done.text:
        pytest.skip("built without LASzip")
    ocellus("outliers", tmp_path / "simple1_1.inliers.laz", *keep_all, "las")
    records = 1065 * 28
    again = (tmp_path / "simple1_1.inliers.inliers.las").read_bytes()
    assert again[-records:] == (data / "surveys/simple1_1.las").read_bytes()[-records:]
    assert (tmp_path / "simple1_1.inliers.laz").stat().st_size < 0.7 * records


@pytest.mark.parametrize(
    ("pair", "degrees", "metres"), [(0, 0.1, 0.02), (1, 0.35, 0.012), (2, 0.55, 0.012)]
)
def test_real_scans_are_aligned(ocellus, data, tmp_path, pair, degrees, metres):
    given = json.loads((data / "scans/pairs.json").read_text())[pair]
    source, target = data / "scans" / given["source"], data / "scans" / given["target"]
    ocellus("register", source, "--target", target, "--voxel", given["voxel"], "-o", tmp_path)
    found = json.loads((tmp_path / f"{source.stem}.json").read_text())
    error = np.linalg.inv(given["T"]) @ found["transform"]
    assert found["converged"]
    assert np.degrees(Rotation.from_matrix(error[:3, :3]).magnitude()) < degrees
    assert np.linalg.norm(error[:3, 3]) < metres
