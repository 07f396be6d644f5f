"""Each binding on a scene whose truth is known. The C++ tests go into depth."""

import numpy as np
import pytest
from scipy import ndimage

import ocellus

CAMERA = ocellus.Intrinsics(fx=200, fy=200, cx=159.5, cy=119.5)
ROWS, COLUMNS = np.indices((240, 320))
HEIGHT, WALL = 0.5, 3.0
# A level camera over a floor, facing a wall.
DEPTH = np.minimum(WALL, HEIGHT * CAMERA.fy / np.maximum(ROWS - CAMERA.cy, 1e-3))
PICTURE = np.where((DEPTH < WALL)[..., None], [200, 40, 20], [30, 60, 220]).astype(np.uint8)


def test_depth_and_disparity_give_the_same_points():
    rays = np.dstack([(COLUMNS - CAMERA.cx) / 200, (ROWS - CAMERA.cy) / 200, np.ones_like(DEPTH)])
    stereo = ocellus.StereoCamera(CAMERA, baseline=0.3)
    for points in (
        ocellus.depth_to_points(DEPTH, CAMERA),
        ocellus.depth_to_points(np.round(DEPTH * 5000).astype(np.uint16), CAMERA, scale=5000),
        ocellus.depth_to_points(60 / DEPTH, stereo),
        ocellus.depth_to_points(
            np.round(256 * 60 / DEPTH + 1).astype("u2"), stereo, scale="cityscapes"
        ),
    ):
        np.testing.assert_allclose(points, rays * DEPTH[..., None], rtol=2e-4)
    np.testing.assert_allclose(ocellus.depth_to_meters(60 / DEPTH, stereo), DEPTH, rtol=1e-5)
    np.testing.assert_allclose(
        ocellus.depth_to_normals(DEPTH, CAMERA)[200, 9], [0, -1, 0], atol=1e-2
    )


def test_lens_distortion_is_applied():
    x, y, _ = ocellus.depth_to_points(np.ones((240, 320)), CAMERA._replace(distortion=[0.1]))[0, 0]
    assert CAMERA.fx * x * (1 + 0.1 * (x * x + y * y)) + CAMERA.cx == pytest.approx(0, abs=1e-2)


def test_superpixels_describe_their_regions():
    found = ocellus.superpixels(PICTURE, count=48, depth=DEPTH, camera=CAMERA, graph=True)
    last = found.count - 1
    ys, xs = np.nonzero(found.labels == last)
    region = found.regions[last]
    assert region["pixels"] == len(xs)
    assert region["center"] == pytest.approx([xs.mean(), ys.mean()], abs=1e-2)
    assert region["color"] == pytest.approx(PICTURE[ys, xs].mean(axis=0), abs=1e-2)
    assert region["box"].tolist() == [xs.min(), ys.min(), np.ptp(xs) + 1, np.ptp(ys) + 1]
    assert found.surfaces[last]["center"][2] == pytest.approx(DEPTH[ys, xs].mean(), rel=1e-2)
    touching = set(found.labels[ndimage.binary_dilation(found.labels == last)]) - {last}
    assert set(found.graph.neighbors[found.graph.offsets[last] :]) == touching

    swapped = ocellus.superpixels(
        PICTURE[..., ::-1], count=48, depth=DEPTH, camera=CAMERA, bgr=True
    )
    np.testing.assert_array_equal(swapped.regions, found.regions)


def test_planes_and_the_depth_filter():
    found = ocellus.planes(PICTURE, DEPTH, CAMERA)
    assert found.planes["distance"] == pytest.approx([WALL, HEIGHT], abs=0.01)
    np.testing.assert_allclose(found.planes["normal"], [[0, 0, -1], [0, -1, 0]], atol=0.01)
    assert found.labels[0, 0] == 0 and found.normals.shape == (240, 320, 3)

    noisy = DEPTH + np.random.default_rng(0).normal(0, 0.01, DEPTH.shape)
    assert ocellus.filter_depth(PICTURE, noisy, CAMERA)[:100].std() < 0.005


def test_free_space_and_its_map(tmp_path):
    frame = ocellus.free_space(DEPTH, CAMERA, preset="indoor")
    assert frame.ground.status == "found" and frame.ground.description
    assert frame.ground.camera_height == pytest.approx(HEIGHT, abs=0.01)
    np.testing.assert_allclose(frame.ground.axes[2], [0, -1, 0], atol=0.01)
    assert (frame.mask[220, 160], frame.mask[130, 160]) == (ocellus.FREE, ocellus.OCCUPIED)
    assert frame.stixels[160]["x"] == pytest.approx(WALL, abs=0.1)

    (tmp_path / "poses.txt").write_text("1 0 0 0  0 1 0 0  0 0 1 10\n")
    poses, times = ocellus.io.read_poses(tmp_path / "poses.txt")
    assert times is None and poses[0, :3, 3].tolist() == [10, 0, 0]
    fused = ocellus.OccupancyMap(ocellus.extent_covering(poses, preset="indoor"))
    fused.integrate(frame, poses[0])
    ocellus.io.write_ros_map(tmp_path / "map.yaml", fused.states(), fused.extent)
    states, extent = ocellus.io.read_ros_map(tmp_path / "map.yaml")
    np.testing.assert_array_equal(states == ocellus.OCCUPIED, fused.log_odds() > 0)
    wall_x = extent.origin_x + np.nonzero(states == ocellus.OCCUPIED)[1] * extent.cell_size
    assert np.median(wall_x) == pytest.approx(10 + WALL, abs=0.15)

    assert ocellus.free_space(0 * DEPTH, CAMERA).ground.status == "no_depth"


def test_the_preset_is_chosen_by_what_the_camera_sees():
    assert ocellus.choose_preset(DEPTH, CAMERA) == "indoor"
    street = np.minimum(40, 1.6 * CAMERA.fy / np.maximum(ROWS - CAMERA.cy, 1e-3))
    assert ocellus.choose_preset(street, CAMERA) == "road"
    wall = np.full_like(DEPTH, 2)
    assert ocellus.choose_preset(wall, CAMERA) is None
    assert ocellus.choose_preset(wall, CAMERA, camera_height=0.3, pitch=0, roll=0) == "indoor"


def test_a_scanned_drawing_is_binarized_and_traced():
    scan = np.random.default_rng(0).integers(190, 230, (40, 60, 3), np.uint8)
    scan[20, 5:55] = 70
    lines = ocellus.binarize_drawing(scan)
    np.testing.assert_array_equal(lines, 255 * (scan[..., 0] == 70))
    assert ocellus.polylines(lines, drawing=True).vertices.tolist() == [[5, 20], [54, 20]]


def test_the_threshold_of_a_drawing_is_a_level_or_a_rule():
    ink = np.zeros((80, 200), bool)
    ink[40, 10:190] = True
    photo = (np.where(ink, 0.5, 1) * np.linspace(240, 90, 200)).astype(np.uint8)
    for rule in ("auto", "adaptive"):
        np.testing.assert_array_equal(ocellus.binarize_drawing(photo, threshold=rule), 255 * ink)
    fixed = ocellus.binarize_drawing(photo, threshold=100)
    np.testing.assert_array_equal(fixed, 255 * (photo <= 100))
    with pytest.raises(ValueError, match="threshold"):
        ocellus.binarize_drawing(photo, threshold="otsu")


def test_a_curled_page_has_an_outline_that_rectify_follows():
    y, x = np.indices((400, 400))
    sag = 20 * (1 - ((x - 199.5) / 100) ** 2)
    inside = (abs(x - 199.5) < 100) & (abs(y - 199.5) < 150 - sag)
    picture = np.where(inside, 220, 30).astype(np.uint8)
    page = ocellus.rectangles(picture)[0]
    assert page.open_sides == 0 and len(page.outline) > 4
    assert ocellus.rectify(picture, page)[3:-3, 3:-3].min() == 220
    assert ocellus.rectify(picture, page.corners)[3:-3, 3:-3].min() == 30
    assert ocellus.rectangles(picture[:300])[0].is_open == (False, False, True, False)


def test_a_sheet_as_edges_polylines_segments_and_rectangle():
    picture = np.full((240, 320), 30, np.uint8)
    picture[60:180, 70:250] = 220
    corners = np.array([[69.5, 59.5], [249.5, 59.5], [249.5, 179.5], [69.5, 179.5]])
    ((vertices, closed),) = ocellus.polylines(picture)
    assert closed and np.linalg.norm(vertices[:, None] - corners, axis=2).min(axis=0).max() < 0.5
    segments = ocellus.segments(picture)
    lengths = np.linalg.norm(segments[:, :2] - segments[:, 2:4], axis=1)
    assert sorted(lengths) == pytest.approx([120, 120, 180, 180], abs=3)
    edges = ocellus.edges(picture)
    assert edges.chains["count"].sum() == len(edges.points) == np.count_nonzero(edges.map)
    assert len(ocellus.polylines(edges.map > 0, drawing=True)) == 1

    (quad,) = ocellus.rectangles(picture, camera=CAMERA)
    np.testing.assert_allclose(quad.corners, corners, atol=0.5)
    assert quad.aspect_ratio == pytest.approx(1.5, rel=0.02)
    np.testing.assert_allclose(quad.pose.rotation, np.eye(3), atol=0.02)
    front = ocellus.rectify(np.dstack([picture] * 3), quad, shape=(20, 30))
    assert front.shape == (20, 30, 3) and (front[1:-1, 1:-1] == 220).all()


def test_an_octree_over_an_organised_cloud():
    points = np.dstack([COLUMNS, ROWS, 0 * ROWS + 5])[:9, :12].astype(np.float32)
    tree = ocellus.Octree(points)
    distances, indices = tree.k_nearest(points[2, 3], 3)
    assert distances.tolist() == [0, 1, 1] and indices.tolist() == [27, 15, 26]
    capped = tree.radius_search(points[2, 3:5], 1, max_neighbors=2)
    assert capped.offsets.tolist() == [0, 2, 4] and capped.counts.tolist() == [5, 5]
    assert tree.radius_count(points, 1)[0, :2].tolist() == [3, 4]
    normals, curvature = tree.normals(radius=1.5)
    np.testing.assert_allclose(normals, np.broadcast_to([0, 0, -1], points.shape), atol=1e-5)
    np.testing.assert_allclose(curvature, np.zeros((9, 12)), atol=1e-5)


def test_a_radius_search_comes_in_batches():
    points = np.outer(np.arange(6), [1, 0, 0])
    tree = ocellus.Octree(points)
    radii = [0, 1, 9, 1, 0, 0]
    batches = dict(tree.radius_search_in_batches(points, radii, batch_size=4))
    assert {first: len(found.indices) for first, found in batches.items()} == {
        0: 4,
        2: 6,
        3: 4,
        5: 1,
    }
    indices = np.concatenate([found.indices for found in batches.values()])
    assert np.array_equal(indices, tree.radius_search(points, radii).indices)
    capped = tree.radius_search_in_batches(points, 9, max_neighbors=2, batch_size=6)
    assert [first for first, _ in capped] == [0, 3]
    with pytest.raises(ValueError, match="batch_size"):
        next(tree.radius_search_in_batches(points, 1, batch_size=0))


def test_batches_of_a_radius_search_take_four_columns():
    points = np.outer([0, 1, 5], [1, 0, 0, 7])
    ((_, found),) = ocellus.Octree(points).radius_search_in_batches(points, 1)
    assert found.indices.tolist() == [0, 1, 1, 0, 2]


def test_searches_in_batches_are_gathered_on_the_host():
    points = np.outer([0, 1, 3, 7], [1, 0, 0]).astype(np.float32)
    tree = ocellus.Octree(points)
    distances, indices = tree.k_nearest(ocellus.to_device(points), 2, batch_size=3)
    assert indices.tolist() == [[0, 1], [1, 0], [2, 1], [3, 2]]
    assert distances[:, 1].tolist() == [1, 1, 2, 4]
    found = tree.radius_search(points, [0, 2, 9, 0], max_neighbors=3, batch_size=3)
    assert found.offsets.tolist() == [0, 1, 4, 7, 8] and found.counts.tolist() == [1, 3, 4, 1]
    assert found.indices.tolist() == [0, 1, 0, 2, 2, 1, 0, 3]


def test_distances_on_other_surfaces_and_voronoi_labels():
    mask = np.ones((4, 8), bool)
    mask[:, 0] = False
    wrapped = ocellus.distance_transform(mask, metric="wrap", nearest=True, squared=True)
    assert wrapped.squared[1].tolist() == [0, 1, 4, 9, 16, 9, 4, 1] and wrapped.nearest[1, 7] == 8
    sphere = ocellus.distance_transform(mask, metric="sphere")
    assert sphere.distance[0, 4] == pytest.approx(np.pi / 4, abs=1e-5) and sphere.nearest is None
    assert ocellus.voronoi_labels([[3, 0, 0, 0, 0, -7]]).tolist() == [[3, 3, 3, -7, -7, -7]]


def test_blending_two_layers():
    layers = [np.full((6, 10, 4), [red, 50, 0, 255], np.uint8) for red in (100, 200)]
    blender = ocellus.Blender(layers, offsets=[(0, 0), (6, 0)])
    assert blender.owners()[0].tolist() == [0] * 8 + [1] * 8
    left, right = blender.weights()
    assert (left[:, 6:].astype(int) + right[:, :4] == 65535).all()
    panorama = blender.blend(layers)
    assert panorama.shape == (6, 16, 4) and (panorama[..., 1:] == [50, 0, 255]).all()
    assert panorama[0, 0, 0] == 100 < panorama[0, 7, 0] < panorama[0, 8, 0] < 200


def test_layers_are_cropped_and_placed_for_a_blender():
    left = np.zeros((6, 10, 4), np.uint8)
    left[1:5, 2:] = [100, 50, 0, 255]
    right = np.full((6, 10, 4), 65535, np.uint16)
    layers, offsets, shape = ocellus.place_layers([left, right], [(-4, 0), (3, 1)])
    assert (offsets, shape) == ([(2, 1), (7, 1)], (7, 17))
    np.testing.assert_array_equal(layers[0], left[1:5, 2:] * np.uint16(257))
    panorama = ocellus.Blender(layers, offsets, shape).blend(layers)
    assert panorama[1, 2].tolist() == [25700, 12850, 0, 65535] and not panorama[0].any()

    ends = np.array([[True, False, False, True]])
    (mask,), offsets, _ = ocellus.place_layers([ends], closed=True)
    assert (mask.tolist(), offsets) == ([[255, 255]], [(3, 0)])
    assert ocellus.place_layers([ends], canvas_shape=(5, 8))[1] == [(2, 2)]
    with pytest.raises(ValueError, match="need offsets"):
        ocellus.place_layers([left, right[1:]])


def test_files(tmp_path):
    points, colors = [[388096.001, 2, 3], [4, 5, 6]], [[1, 2, 3], [4, 5, 255]]
    ocellus.io.write_ply(tmp_path / "é.ply", points, colors=colors)
    cloud = ocellus.io.read_cloud(str(tmp_path / "é.ply"))
    assert (cloud.points.tolist(), cloud.colors.tolist(), cloud.normals) == (points, colors, None)

    (tmp_path / "a.pfm").write_bytes(b"Pf 1 2 -1\n" + np.array([1, 2], "<f4").tobytes())
    assert ocellus.io.read_netpbm(tmp_path / "a.pfm").tolist() == [[2], [1]]

    (tmp_path / "a.yaml").write_text("fx: 200\nfy: 200\ncx: 159.5\ncy: 119.5\ndepth_scale: 5000\n")
    calibration = ocellus.io.read_calibration(tmp_path / "a.yaml", baseline=0.1)
    assert calibration.intrinsics(PICTURE.shape) == CAMERA and calibration.depth_scale == 5000
    assert calibration.stereo(DEPTH.shape) == ocellus.StereoCamera(CAMERA, 0.1)

    with pytest.raises(ValueError, match="absent.pcd: cannot be read"):
        ocellus.io.read_cloud(tmp_path / "absent.pcd")
