"""The neighbors and normals commands, against SciPy and NumPy."""

import numpy as np
import pytest
from scipy.spatial import cKDTree


@pytest.fixture
def cloud(tmp_path):
    points = np.random.default_rng(1).random((3000, 3))
    np.save(tmp_path / "cloud.npy", points)
    return tmp_path / "cloud.npy", points


def load(folder, *names, stem="cloud"):
    return [np.load(folder / f"{stem}.{name}.npy") for name in names]


def read_ply(file):
    header, body = file.read_bytes().split(b"end_header\n", 1)
    types = {"float": "<f4", "double": "<f8", "uchar": "u1", "int": "<i4"}
    lines = [line.split() for line in header.decode().splitlines()]
    return np.frombuffer(body, [(w[2], types[w[1]]) for w in lines if w[0] == "property"])


def columns(records, *names):
    return np.stack([records[name] for name in names], axis=1).astype(float)


def test_k_nearest_equals_scipy(ocellus, cloud, tmp_path):
    file, points = cloud
    ocellus("neighbors", file, "-k", 6, "-o", tmp_path / "out")
    indices, distances = load(tmp_path / "out", "indices", "distances")
    true_distances, true_indices = cKDTree(points).query(points, 6)
    assert (indices.dtype, distances.dtype) == (np.int32, np.float32)
    assert np.array_equal(indices, true_indices)
    assert np.allclose(distances, true_distances, atol=1e-6)
    assert (tmp_path / "out/cloud.preview.jpg").exists()


def test_rows_are_padded_and_keep_the_files_order(ocellus, tmp_path):
    (tmp_path / "cloud.xyz").write_text("nan 0 0\n0 0 0\n3 4 0\n")
    (tmp_path / "asked.csv").write_text("x,y,z\n3,4,0\nnan,0,0\n")
    arguments = ["neighbors", tmp_path / "cloud.xyz", "--queries", tmp_path / "asked.csv", "-k", 3]
    ocellus(*arguments, "-o", tmp_path / "all")
    indices, distances = load(tmp_path / "all", "indices", "distances")
    assert indices.tolist() == [[2, 1, -1], [-1, -1, -1]]
    assert distances.tolist() == [[0, 5, np.inf], [np.inf] * 3]
    ocellus(*arguments, "--max-distance", 4, "-o", tmp_path / "near")
    assert load(tmp_path / "near", "indices")[0][0].tolist() == [2, -1, -1]


def test_radius_lists_are_complete_and_a_cap_is_reported(ocellus, cloud, tmp_path):
    file, points = cloud
    truth = cKDTree(points).query_ball_point(points, 0.1)
    ocellus("neighbors", file, "--radius", 0.1, "-o", tmp_path / "all")
    indices, distances, offsets = load(tmp_path / "all", "indices", "distances", "offsets")
    assert offsets.dtype == np.int64
    rows = np.split(indices, offsets[1:-1])
    assert [sorted(row) for row in rows] == [sorted(row) for row in truth]
    assert all((np.diff(row) >= 0).all() for row in np.split(distances, offsets[1:-1]))

    done = ocellus("neighbors", file, "--radius", 0.1, "--max-neighbors", 4, "-o", tmp_path / "cap")
    kept, counts = load(tmp_path / "cap", "indices", "counts")
    assert "--max-neighbors" in done.stderr
    assert np.array_equal(kept, np.concatenate([row[:4] for row in rows]))
    assert np.array_equal(counts, np.diff(offsets))

    ocellus("neighbors", file, "--radius", 0.1, "--count-only", "-o", tmp_path / "count")
    assert np.array_equal(load(tmp_path / "count", "counts")[0], counts)
    assert not (tmp_path / "count/cloud.indices.npy").exists()


@pytest.mark.parametrize("mode", [["--approximate"], ["--epsilon", 1]])
def test_inexact_searches_mostly_find_the_nearest(ocellus, cloud, tmp_path, mode):
    file, points = cloud
    queries = np.random.default_rng(2).random((2000, 3))
    np.save(tmp_path / "asked.npy", queries)
    out = tmp_path / "out"
    ocellus("neighbors", file, "--queries", tmp_path / "asked.npy", "-k", 1, *mode, "-o", out)
    assert 0.65 < np.mean(load(out, "indices")[0][:, 0] == cKDTree(points).query(queries)[1]) < 1


def test_survey_coordinates_keep_their_millimetres(ocellus, tmp_path):
    rows = [f"665187,{i * i:03d};5648349,895;241,767" for i in range(20)]
    (tmp_path / "cloud.csv").write_text("Easting;Northing;Elevation\r\n" + "\r\n".join(rows))
    ocellus("neighbors", tmp_path / "cloud.csv", "-k", 2, "-o", tmp_path / "out")
    gaps = load(tmp_path / "out", "distances")[0][1:, 1]
    assert np.allclose(gaps, np.arange(1, 38, 2) / 1000, atol=1e-6)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ([], "--radius"),
        (["-k", 0], "-k"),
        (["--radius", -1], "--radius"),
        (["-k", 2, "--radius", 1], "--radius"),
        (["-k", 2, "--max-neighbors", 1], "--max-neighbors"),
        (["--radius", 1, "--approximate"], "--approximate"),
    ],
)
def test_bad_usage_is_named(ocellus, cloud, tmp_path, options, named):
    assert named in ocellus("neighbors", cloud[0], *options, "-o", tmp_path / "o", status=2).stderr


@pytest.mark.parametrize("options", [["-k", 100_000], ["--radius", 9]])
def test_too_large_a_result_is_refused(ocellus, tmp_path, options):
    np.save(tmp_path / "cloud.npy", np.random.default_rng(1).random((40_000, 3)))
    done = ocellus("neighbors", tmp_path / "cloud.npy", *options, "-o", tmp_path / "o", status=1)
    assert "past the limit" in done.stderr


def test_a_truncated_file_is_named_and_the_rest_go_on(ocellus, cloud, tmp_path):
    (tmp_path / "cut.bin").write_bytes(bytes(40))
    done = ocellus("neighbors", tmp_path, "-k", 1, "-o", tmp_path / "out", status=1)
    assert "cut.bin" in done.stderr
    assert "truncated" in done.stderr
    assert load(tmp_path / "out", "indices")[0].shape == (len(cloud[1]), 1)


@pytest.mark.parametrize("command", [["neighbors", "-k", 2], ["normals"]])
@pytest.mark.parametrize("count", [0, 1])
def test_clouds_of_no_or_one_point_work(ocellus, tmp_path, command, count):
    np.save(tmp_path / "cloud.npy", np.ones((count, 3)))
    ocellus(*command, tmp_path / "cloud.npy", "-o", tmp_path / "out")
    assert (tmp_path / "out/cloud.preview.jpg").exists()


@pytest.mark.parametrize("options", [[], ["-k", 8], ["--radius", 0.1], ["-k", 30, "--radius", 0.1]])
def test_normals_of_a_plane_face_the_viewpoint(ocellus, cloud, tmp_path, options):
    x, y, _ = cloud[1].T
    points = np.stack([x, y, 0.75 * x], axis=1) + [388096, 3948996, 100]
    np.save(tmp_path / "plane.npy", points)
    below = ["--viewpoint", "388096,3948996,-50"]
    ocellus("normals", tmp_path / "plane.npy", *options, *below, "-o", tmp_path / "out")
    written = read_ply(tmp_path / "out/plane.normals.ply")
    assert np.array_equal(columns(written, "x", "y", "z"), points)
    assert np.allclose(columns(written, "nx", "ny", "nz"), [0.6, 0, -0.8], atol=1e-3)
    assert written["curvature"].max() < 1e-5


def test_every_real_cloud_runs(ocellus, data, tmp_path):
    ocellus("neighbors", data / "clouds", "-r", "-k", 4, "-o", tmp_path)
    assert len(list(tmp_path.rglob("*.indices.npy"))) == 14
    sweep = np.fromfile(data / "clouds/velodyne/000001.bin", "<f4").reshape(-1, 4)[:, :3]
    distances = load(tmp_path / "velodyne", "distances", stem="000001")[0]
    assert np.allclose(distances, cKDTree(sweep).query(sweep, 4)[0], atol=2e-5)


def test_normals_of_a_real_scan_equal_numpys(ocellus, data, tmp_path):
    ocellus("normals", data / "clouds/ply/pond.ply", "-k", 12, "-o", tmp_path)
    written = read_ply(tmp_path / "pond.normals.ply")
    points = columns(written, "x", "y", "z")
    patches = points[cKDTree(points).query(points, 12)[1]]
    patches -= patches.mean(axis=1, keepdims=True)
    values, vectors = np.linalg.eigh(patches.transpose(0, 2, 1) @ patches)
    agreement = np.abs((vectors[:, :, 0] * columns(written, "nx", "ny", "nz")).sum(axis=1))
    assert np.mean(agreement > 0.9999) > 0.999
    assert np.mean(np.abs(written["curvature"] - values[:, 0] / values.sum(axis=1)) < 1e-4) > 0.999
    assert "red" in written.dtype.names
