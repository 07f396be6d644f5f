"""Octree and KDTree, against brute force."""

import numpy as np
import released_scenes as scenes

import ocellus

POINTS, QUERIES = scenes.cloud(), scenes.cloud(9, seed=5)
DISTANCES, INDICES = scenes.brute_force(POINTS, QUERIES)
NEAR = DISTANCES <= 0.3


def test_k_nearest():
    tree = ocellus.Octree(points=POINTS)
    assert len(tree) == len(POINTS)
    distances, indices = tree.k_nearest(QUERIES)
    assert (distances.dtype, indices.dtype) == (np.float32, np.int32)
    assert np.array_equal(indices, INDICES[:, :1]) and np.allclose(distances, DISTANCES[:, :1])

    truth = DISTANCES[:, :3]
    assert np.allclose(tree.k_nearest(queries=QUERIES, k=3, squared=True)[0], truth**2)
    distances, indices = tree.k_nearest(QUERIES, 3, max_distance=0.2)
    assert np.array_equal(indices, np.where(truth <= 0.2, INDICES[:, :3], -1))
    assert np.array_equal(np.isinf(distances), truth > 0.2)
    assert np.all(tree.k_nearest(QUERIES, 3, epsilon=0.5)[0] <= 1.501 * truth)
    assert np.all(tree.k_nearest(QUERIES, 3, approximate=True)[0] >= 0.999 * truth)


def test_doubles_keep_their_precision():
    tree = ocellus.Octree(POINTS + scenes.SURVEY_ORIGIN)
    assert np.array_equal(tree.k_nearest(QUERIES + scenes.SURVEY_ORIGIN, 3)[1], INDICES[:, :3])


def test_radius_search():
    tree, counts = ocellus.Octree(POINTS), NEAR.sum(axis=1)
    found = tree.radius_search(QUERIES, 0.3)
    assert isinstance(found, ocellus.RadiusNeighbors)
    assert found.offsets.dtype == np.int64 and found.offsets.tolist() == [0, *np.cumsum(counts)]
    assert np.array_equal(found.indices, INDICES[NEAR])
    assert np.allclose(found.distances, DISTANCES[NEAR])

    found = tree.radius_search(queries=QUERIES, radius=0.3, max_neighbors=2, squared=True)
    assert np.allclose(found.distances, DISTANCES[:, :2][NEAR[:, :2]] ** 2)
    assert np.array_equal(found.counts, counts)

    assert np.array_equal(tree.radius_count(QUERIES, 0.3), counts)
    radii = np.linspace(0.1, 0.5, len(QUERIES))
    truth = (DISTANCES <= radii[:, None]).sum(axis=1)
    assert np.array_equal(tree.radius_count(queries=QUERIES, radius=radii), truth)


def test_radius_search_in_batches():
    tree = ocellus.Octree(POINTS)
    ((first, whole),) = tree.radius_search_in_batches(QUERIES, 0.3)
    assert first == 0 and np.array_equal(whole.indices, INDICES[NEAR])

    done, distances = 0, []
    for first, batch in tree.radius_search_in_batches(
        queries=QUERIES, radius=0.3, max_neighbors=2, squared=True, batch_size=5
    ):
        assert first == done and len(batch.indices) <= 5
        done += len(batch.counts)
        distances.extend(batch.distances)
    assert np.allclose(distances, DISTANCES[:, :2][NEAR[:, :2]] ** 2)


def test_normals():
    tree = ocellus.Octree(scenes.sheet())
    normals, curvature = tree.normals()
    assert np.allclose(normals, (0, 0, -1), atol=1e-3) and np.allclose(curvature, 0, atol=1e-3)
    assert np.allclose(tree.normals(16, 0.4, (0, 0, 9))[0], (0, 0, 1), atol=1e-3)
    assert np.allclose(tree.normals(radius=0.4, viewpoint=(0, 0, 9))[0], (0, 0, 1), atol=1e-3)
    assert np.isnan(tree.normals(radius=0.1)[0]).all()

    tree = ocellus.Octree(POINTS)
    assert np.array_equal(tree.normals()[1], tree.normals(k=16)[1])
    assert not np.array_equal(tree.normals()[1], tree.normals(k=12)[1])


def test_the_query_of_a_kdtree():
    tree = ocellus.KDTree(POINTS, 10, True, False, True)
    assert (tree.n, tree.m) == POINTS.shape and np.array_equal(tree.data, POINTS)
    distances, indices = tree.query(QUERIES)
    assert (distances.dtype, indices.dtype) == (np.float64, np.intp)
    assert np.array_equal(indices, INDICES[:, 0]) and np.allclose(distances, DISTANCES[:, 0])
    assert np.array_equal(tree.query(QUERIES, [1, 3])[1], INDICES[:, [0, 2]])

    truth = np.where(DISTANCES < 0.2, INDICES, tree.n)[:, :3]
    assert np.array_equal(tree.query(QUERIES, 3, 0, 2, 0.2, 1)[1], truth)
    named = tree.query(x=QUERIES, k=3, eps=0, p=2, distance_upper_bound=0.2, workers=-1)
    assert np.array_equal(named[1], truth)


def test_the_ball_of_a_kdtree():
    tree = ocellus.KDTree(
        data=[[0, 0], [3, 0], [1, 0]],
        leafsize=1,
        compact_nodes=False,
        copy_data=True,
        balanced_tree=False,
    )
    assert tree.query_ball_point([2.9, 0], 2) == [1, 2]
    assert tree.query_ball_point([2.9, 0], 2, 2, 0, 1, None, True) == 2
    lists = tree.query_ball_point(
        x=[[0, 0], [9, 9]],
        r=[1.5, 1],
        p=2,
        eps=0,
        workers=1,
        return_sorted=True,
        return_length=False,
    )
    assert lists.tolist() == [[0, 2], []]
