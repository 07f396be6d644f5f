"""ocellus stereo: its files, its refusals, and rectification beside OpenCV's."""

import shutil

import cv2
import numpy as np
import pytest

SIZE = (240, 160)
WALL = 1.5  # metres ahead of the left camera
R = cv2.Rodrigues(np.array([0.02, -0.03, 0.015]))[0]
T = np.array([-0.1, 0.003, 0.002])
TEXTURE = cv2.GaussianBlur(np.random.default_rng(1).normal(128, 170, (900, 900, 3)), (0, 0), 1.4)
TEXTURE = TEXTURE.clip(1, 255).astype(np.uint8)


class Rig:
    """Two unlike cameras before a textured wall."""

    def __init__(self, fisheye=False):
        self.fisheye = fisheye
        f = 150 if fisheye else 220
        self.K = [np.array([[f + d, 0, 122 - d], [0, f + 1, 77 + d], [0, 0, 1.0]]) for d in (0, 4)]
        self.D = [np.array([-0.2, 0.04, 0.002, -0.001]), np.array([-0.17, 0.02, 0, 0.001])]
        if fisheye:
            self.D = [np.array([0.02, 0.01, -0.004, 0.001]), np.array([-0.01, 0.02, 0, 0])]
        self.cv = cv2.fisheye if fisheye else cv2
        cameras = self.K[0], self.D[0], self.K[1], self.D[1], SIZE, R, T.reshape(3, 1)
        *self.R, p1, p2, _ = self.cv.stereoRectify(*cameras, flags=cv2.CALIB_ZERO_DISPARITY)[:5]
        self.P = [p1, p2]

    def picture(self, side):
        pixels = np.dstack(np.meshgrid(*map(np.arange, SIZE))).astype(np.float64)
        rays = self.cv.undistortPoints(pixels.reshape(-1, 1, 2), self.K[side], self.D[side])
        rays = np.dstack([rays.reshape(pixels.shape), np.ones(SIZE[::-1])])
        origin = -T @ R if side else np.zeros(3)
        rays = rays @ R if side else rays
        points = origin + rays * ((WALL - origin[2]) / rays[..., 2:])
        places = (450 + 130 * points[..., :2]).astype(np.float32)
        return cv2.remap(TEXTURE, places, None, cv2.INTER_LINEAR)

    def rectified_by_opencv(self):
        cameras = self.K[0], self.D[0], self.R[0], self.P[0]
        maps = self.cv.initUndistortRectifyMap(*cameras, SIZE, cv2.CV_32F)
        inside = (maps[0] > 0) & (maps[0] < SIZE[0] - 1) & (maps[1] > 0) & (maps[1] < SIZE[1] - 1)
        return cv2.remap(self.picture(0), *maps, cv2.INTER_LINEAR), inside


def lines(**values):
    return "".join(f"{name}: {np.ravel(value).tolist()}\n" for name, value in values.items())


def ros_files(rig):
    model = "equidistant" if rig.fisheye else "plumb_bob"
    return [
        f"image_width: {SIZE[0]}\nimage_height: {SIZE[1]}\ndistortion_model: {model}\n"
        + lines(camera_matrix=k, distortion_coefficients=d)
        + lines(rectification_matrix=r, projection_matrix=p)
        for k, d, r, p in zip(rig.K, rig.D, rig.R, rig.P, strict=True)
    ]


def opencv_files(rig):
    model = "distortion_model: fisheye\n" if rig.fisheye else ""
    return [
        model + lines(M1=rig.K[0], D1=rig.D[0], M2=rig.K[1], D2=rig.D[1]),
        lines(R=R, T=T, R1=rig.R[0], R2=rig.R[1], P1=rig.P[0], P2=rig.P[1]),
    ]


def kitti_files(rig):
    text = ""
    for side, number in enumerate(("02", "03")):
        values = {"S": SIZE, "K": rig.K[side], "D": [*rig.D[side], 0], "S_rect": SIZE}
        for name, value in {**values, "R_rect": rig.R[side], "P_rect": rig.P[side]}.items():
            text += f"{name}_{number}: {' '.join(map(str, np.ravel(value)))}\n"
    return [text]


def orb_slam_2_files(rig):
    (f, _, cx, _), (_, _, cy, _), _ = rig.P[0]
    text = f"Camera.fx: {f}\nCamera.fy: {f}\nCamera.cx: {cx}\nCamera.cy: {cy}\n"
    text += f"Camera.bf: {-rig.P[1][0, 3]}\n"
    for side, name in enumerate(("LEFT", "RIGHT")):
        text += lines(**{f"{name}.{key}": getattr(rig, key)[side] for key in "KDRP"})
    return [text]


def orb_slam_3_files(rig):
    text = 'Camera.type: "PinHole"\n'
    for side, (k, d) in enumerate(zip(rig.K, rig.D, strict=True)):
        values = k[0, 0], k[1, 1], k[0, 2], k[1, 2], *d
        for name, value in zip("fx fy cx cy k1 k2 p1 p2".split(), values, strict=True):
            text += f"Camera{side + 1}.{name}: {value}\n"
    return [text + lines(**{"Stereo.T_c1_c2": np.c_[R.T, -T @ R]})]


def millimetre_files(rig):
    return [opencv_files(rig)[0] + lines(R=R, T=1000 * T)]


def kalibr_files(rig):
    text = ""
    for side, (k, d) in enumerate(zip(rig.K, rig.D, strict=True)):
        text += f"cam{side}:\n  camera_model: pinhole\n  resolution: {list(SIZE)}\n"
        text += f"  distortion_model: {'equidistant' if rig.fisheye else 'radtan'}\n"
        text += "  " + lines(intrinsics=k[[0, 1, 0, 1], [0, 1, 2, 2]])
        text += "  " + lines(distortion_coeffs=d)
    return [text + f"  T_cn_cnm1: {np.r_[np.c_[R, T], [[0, 0, 0, 1]]].tolist()}\n"]


def euroc_files(rig):
    left = np.array([[0, -1, 0, 0.1], [1, 0, 0, 0.2], [0, 0, 1, 0.3], [0, 0, 0, 1]])
    poses = left, left @ np.linalg.inv(np.r_[np.c_[R, T], [[0, 0, 0, 1]]])
    return [
        f"T_BS:\n  cols: 4\n  rows: 4\n  {lines(data=pose)}camera_model: pinhole\n"
        + "distortion_model: radial-tangential\n"
        + lines(resolution=SIZE, intrinsics=k[[0, 1, 0, 1], [0, 1, 2, 2]])
        + lines(distortion_coefficients=d)
        for pose, k, d in zip(poses, rig.K, rig.D, strict=True)
    ]


@pytest.fixture
def run(ocellus, tmp_path):
    """Runs the command on two pictures and the texts of calibrations, into tmp_path/out."""

    def run(left, right, *flags, cameras=(), status=0):
        cv2.imwrite(str(tmp_path / "a.png"), left)
        cv2.imwrite(str(tmp_path / "b.png"), right)
        for number, text in enumerate(cameras):
            (tmp_path / f"{number}.yaml").write_text(text)
            flags += ("--camera", f"{number}.yaml")
        arguments = "stereo", "a.png", "--right", "b.png", "-o", "out", *flags
        return ocellus(*arguments, cwd=tmp_path, status=status)

    return run


def shifted(disparity):
    return TEXTURE[:120, 100:300], TEXTURE[:120, 100 + disparity : 300 + disparity]


def read_cloud(file):
    vertex = np.dtype([("point", "<f4", 3), ("color", "u1", 3)])
    return np.frombuffer(file.read_bytes().split(b"end_header\n", 1)[1], vertex)


def check_wall(out):
    """The cloud is a plane at the wall's distance."""
    points = read_cloud(out / "a.cloud.ply")["point"]
    assert len(points) > 0.6 * SIZE[0] * SIZE[1]
    plane = np.linalg.lstsq(points, np.ones(len(points)), rcond=None)[0]
    assert 1 / np.linalg.norm(plane) == pytest.approx(WALL, rel=0.02)
    assert np.quantile(abs(points @ plane - 1), 0.99) < 0.06


def test_a_pair_gives_disparity_and_with_a_camera_the_coloured_cloud(run, tmp_path):
    left, right = shifted(20)
    run(left, right, cameras=["fx: 100\nfy: 100\ncx: 99.5\ncy: 59.5\nbaseline: 0.4\n"])
    stored = cv2.imread(str(tmp_path / "out/a.disparity.png"), cv2.IMREAD_UNCHANGED)
    assert stored.dtype == np.uint16
    assert not stored[:, :18].any()
    assert np.quantile(abs(stored[:, 25:] / 256 - 20), 0.99) < 0.25
    cloud = read_cloud(tmp_path / "out/a.cloud.ply")
    assert np.array_equal(cloud["color"], left[stored > 0][:, ::-1])
    assert np.median(cloud["point"][:, 2]) == pytest.approx(2, rel=0.005)
    assert (tmp_path / "out/a.preview.jpg").exists()


def test_negative_disparities_need_floats_and_reach_the_cloud(run, tmp_path):
    flags = "--min-disparity", -28, "--max-disparity", 100
    assert "--format npy" in run(*shifted(-10), *flags, status=2).stderr
    camera = "fx: 100\nfy: 100\ncx: 99.5\ncy: 59.5\nbaseline: 0.4\ndisparity_offset: 30\n"
    run(*shifted(-10), *flags, "--format", "npy", cameras=[camera])
    disparity = np.load(tmp_path / "out/a.disparity.npy")
    assert np.nanmedian(disparity) == pytest.approx(-10, abs=0.1)
    assert np.isnan(disparity[:, -8:]).all()
    depths = read_cloud(tmp_path / "out/a.cloud.ply")["point"][:, 2]
    assert np.median(depths) == pytest.approx(2, rel=0.005)


@pytest.mark.parametrize(
    ("files", "fisheye"),
    [
        (ros_files, False),
        (lambda rig: ros_files(rig)[::-1], True),
        (opencv_files, False),
        (opencv_files, True),
        (kitti_files, False),
        (orb_slam_2_files, False),
    ],
)
def test_a_stated_rectification_equals_opencvs(run, tmp_path, files, fisheye):
    rig = Rig(fisheye)
    run(rig.picture(0), rig.picture(1), cameras=files(rig))
    expected, inside = rig.rectified_by_opencv()
    errors = cv2.absdiff(cv2.imread(str(tmp_path / "out/a.rectified.png")), expected)[inside]
    assert errors.mean() < 0.5
    assert errors.max() <= 4  # OpenCV rounds places to 1/32 of a pixel
    check_wall(tmp_path / "out")


@pytest.mark.parametrize(
    ("files", "fisheye"),
    [
        (millimetre_files, False),
        (kalibr_files, True),
        (euroc_files, False),
        (orb_slam_3_files, False),
    ],
)
def test_a_rig_is_rectified_from_its_pose(run, tmp_path, files, fisheye):
    rig = Rig(fisheye)
    done = run(rig.picture(0), rig.picture(1), cameras=files(rig))
    assert ("millimetres" in done.stderr) == (files is millimetre_files)
    check_wall(tmp_path / "out")


def test_calibrations_that_do_not_suit_are_refused(run):
    rig = Rig()
    pair = rig.picture(0), rig.picture(1)
    assert "R and T" in run(*pair, cameras=opencv_files(rig)[:1], status=1).stderr
    swapped = opencv_files(rig)[0] + lines(R=R, T=-T)
    assert "swapped" in run(*pair, cameras=[swapped], status=1).stderr
    assert "240x160" in run(*shifted(5), cameras=ros_files(rig), status=1).stderr


def test_a_bad_pair_gets_a_message_and_no_map(run, tmp_path):
    left, right = shifted(20)
    assert "200x119" in run(left, right[1:], status=1).stderr
    assert "swapped" in run(right, left, status=1).stderr
    assert "not rectified" in run(left[4:], right[:-4], status=1).stderr
    assert not list((tmp_path / "out").glob("a.*"))
    assert "nothing matches" in run(right, left, "--no-check").stderr


def test_right_pictures_pair_by_name_or_by_side(ocellus, tmp_path):
    names = {"x.png": "x.png", "left01.png": "right01.png", "y_L.png": "y_R.png"}
    for side, folder in enumerate(("one", "other")):
        (tmp_path / folder).mkdir()
        for number, pair in enumerate(names.items()):
            cv2.imwrite(str(tmp_path / folder / pair[side]), shifted(10 + number)[side])
    ocellus("stereo", "one", "--right", "other", "-o", "out", cwd=tmp_path)
    for number, name in enumerate(names):
        stored = cv2.imread(str(tmp_path / "out" / name.replace("png", "disparity.png")), -1)
        assert round(np.median(stored) / 256) == 10 + number
    done = ocellus(
        "stereo", "one/x.png", "--right", "one/x.png", "-o", "out", cwd=tmp_path, status=1
    )
    assert "both the left" in done.stderr


def test_quality_on_public_pairs(ocellus, data, score, tmp_path):
    pairs = data / "stereo"
    for file in sorted((pairs / "left").iterdir()):
        folder = tmp_path / ("128" if file.name.startswith("kitti") else "80")
        folder.mkdir(exist_ok=True)
        shutil.copy(file, folder)
    for searched in ("128", "80"):
        flags = "--right", pairs / "right", "--max-disparity", searched, "--no-preview"
        ocellus("stereo", tmp_path / searched, *flags, "-o", tmp_path / "out")
    scores = score("stereo", pairs, tmp_path / "out")
    assert scores["wrong_kitti"] <= 0.058
    assert scores["wrong_midd"] <= 0.14
    assert scores["wrong_eth3d"] <= 0.025
    assert scores["wrong_kept"] <= 0.045
    assert scores["density"] >= 0.88


def test_pairs_of_roads_go_straight_to_free_space(ocellus, data, score, tmp_path):
    roads = data / "roads"
    pairs = [roads / "left", "--right", roads / "right", "--camera", roads / "camera"]
    ocellus("freespace", *pairs, "--no-preview", "-o", tmp_path)
    scores = score("freespace", roads, tmp_path)
    assert scores["road_found"] >= 0.985 and scores["lanes_blocked"] == 0
    assert scores["poor_frames"] <= 0.04 and scores["obstacles_missed"] <= 0.006


def test_free_space_from_a_pair_equals_that_from_its_disparity(ocellus, tmp_path):
    rows, columns = np.indices((120, 200))
    cv2.imwrite(str(tmp_path / "a.png"), TEXTURE[rows, columns])
    cv2.imwrite(str(tmp_path / "b.png"), TEXTURE[rows, columns + np.maximum(rows - 30, 0) // 3])
    (tmp_path / "c.yaml").write_text("fx: 200\nfy: 200\ncx: 99.5\ncy: 31\nbaseline: 0.5\n")
    pair = "a.png", "--right", "b.png", "--camera", "c.yaml"
    ocellus("freespace", *pair, "--preset", "road", "-o", "direct", cwd=tmp_path)
    ocellus("stereo", *pair, "--format", "npy", "-o", ".", cwd=tmp_path)
    stored = "a.disparity.npy", "--camera", "a.camera.yaml", "--preset", "road"
    ocellus("freespace", *stored, "-o", "stored", cwd=tmp_path)
    free = cv2.imread(str(tmp_path / "direct/a.free.png"))
    assert free[80:110, 60:180].all()
    assert np.array_equal(free, cv2.imread(str(tmp_path / "stored/a.disparity.free.png")))
