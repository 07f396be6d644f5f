"""ocellus neighbors, and ocellus normals"""

import numpy as np
import pytest
import released_scenes as scenes
from released_files import picture, same, save, side_by_side, vertices

POINTS, QUERIES = scenes.cloud(), scenes.cloud(9, seed=5)
DISTANCES, INDICES = scenes.brute_force(POINTS, QUERIES)
SEARCH = "neighbors a.npy --queries a_queries.npy"


@pytest.fixture(autouse=True)
def clouds(run):
    save("a.npy", POINTS)
    save("a_queries.npy", QUERIES)


def load(file, dtype):
    array = np.load(file)
    assert array.dtype == dtype
    return array


def test_the_nearest_of_each_point_in_each_kind_of_file(run):
    np.savetxt("text.xyz", POINTS)
    np.savetxt("named.csv", POINTS[:, ::-1], delimiter=",", header="z,y,x", comments="")
    np.pad(POINTS, [(0, 0), (0, 1)]).tofile("kitti.bin")
    run("neighbors a.npy text.xyz named.csv kitti.bin -k 3 -o out")
    distances, indices = scenes.brute_force(POINTS, POINTS)
    for name in ("a", "text", "named", "kitti"):
        assert np.array_equal(load(f"out/{name}.indices.npy", np.int32), indices[:, :3])
        assert np.allclose(load(f"out/{name}.distances.npy", np.float32), distances[:, :3])
    assert picture("out/a.preview.jpg").ndim == 3


def test_bounded_and_inexact_searches(outputs):
    out = outputs(f"{SEARCH} -k 3 --max-distance 0.2")
    near = DISTANCES[:, :3] <= 0.2
    assert np.array_equal(np.load(out / "a.indices.npy"), np.where(near, INDICES[:, :3], -1))
    assert np.array_equal(np.isfinite(np.load(out / "a.distances.npy")), near)

    found = np.load(outputs(f"{SEARCH} -k 3 --epsilon 0.5") / "a.distances.npy")
    assert np.all(found <= 1.501 * DISTANCES[:, :3])
    found = np.load(outputs(f"{SEARCH} -k 3 --approximate") / "a.distances.npy")
    assert np.all(found >= 0.999 * DISTANCES[:, :3])


def test_all_within_a_radius(outputs):
    near = DISTANCES <= 0.3
    counts = near.sum(axis=1)
    out = outputs(f"{SEARCH} --radius 0.3")
    assert load(out / "a.offsets.npy", np.int64).tolist() == [0, *np.cumsum(counts)]
    assert np.array_equal(load(out / "a.indices.npy", np.int32), INDICES[near])
    assert np.allclose(load(out / "a.distances.npy", np.float32), DISTANCES[near], atol=1e-6)

    out = outputs(f"{SEARCH} --radius 0.3 --max-neighbors 2")
    assert np.array_equal(np.load(out / "a.indices.npy"), INDICES[:, :2][near[:, :2]])
    assert np.array_equal(load(out / "a.counts.npy", np.int32), counts)

    out = outputs(f"{SEARCH} --radius 0.3 --count-only")
    assert np.array_equal(np.load(out / "a.counts.npy"), counts)
    assert not (out / "a.indices.npy").exists()


def test_normals_face_the_viewpoint(run):
    save("sheet.npy", scenes.sheet())
    for flags, z in (("--viewpoint 0,0,0", -1), ("--radius 0.4 --viewpoint 0 0 9", 1)):
        run(f"normals sheet.npy -o out {flags}")
        cloud = vertices("out/sheet.normals.ply")
        assert np.array_equal(side_by_side(cloud, "x,y,z"), scenes.sheet())
        assert np.allclose(side_by_side(cloud, "nx,ny,nz,curvature"), (0, 0, z, 0), atol=1e-3)
    assert picture("out/sheet.preview.jpg").ndim == 3


def test_the_neighbourhood_of_a_normal(outputs):
    plain = outputs("normals a.npy")
    assert same(plain, outputs("normals a.npy -k 16"), "a.normals.ply")
    assert not same(plain, outputs("normals a.npy -k 12"), "a.normals.ply")
    alone = vertices(outputs("normals a.npy -k 16 --radius 0.001") / "a.normals.ply")
    assert np.isnan(alone["nx"]).all()
