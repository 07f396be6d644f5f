"""Users' own calibrations and poses give the map of the plain files that say the same."""

import cv2
import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from conftest import contents, floor_depth

CAMERA = "fx: 130.5\nfy: 130.0\ncx: 79.5\ncy: 59.5\n"
PITCH = 0.5
NANOSECONDS = [1403636579_500000000, 1403636580_500000000]


def floor_plane(ocellus, samples, camera, *options):
    """The distance of the largest plane, and the summary."""
    (samples / "camera.yaml").write_text(camera)
    inputs = ("color/a.png", "--depth", "depth/a.png", "--camera", "camera.yaml")
    done = ocellus("planes", *inputs, "-o", "out", "--no-preview", *options, cwd=samples)
    plane = np.loadtxt(samples / "out/a.planes.csv", delimiter=",", skiprows=1, ndmin=2)[0]
    return pytest.approx(plane[4], rel=0.01), done.stdout


def test_the_depth_unit_is_obeyed_and_the_summary_says_how(ocellus, samples):
    height, summary = floor_plane(ocellus, samples, CAMERA + "DepthMapFactor: 500")
    assert height == 0.6 and "camera as ORB-SLAM" in summary and "depth in 1/500 m" in summary
    assert floor_plane(ocellus, samples, CAMERA + "depth_scale: 0.001")[0] == 0.3
    assert floor_plane(ocellus, samples, CAMERA + "depth_scale: 0.1", "--scale", 1000)[0] == 0.3
    ocellus("rectangles", "color/a.png", "--camera", "camera.yaml", "-o", "out", cwd=samples)


def test_flags_choose_among_cameras_and_matrices(ocellus, samples):
    ros = "K: [99, 0, 70, 0, 99, 50, 0, 0, 1]\nP: [130.5, 0, 79.5, 0, 0, 130, 59.5, 0, 0, 0, 1, 0]"
    height, summary = floor_plane(ocellus, samples, ros)
    assert height != 0.3 and "--rectified" in summary
    assert floor_plane(ocellus, samples, ros, "--rectified")[0] == 0.3
    colmap = "1 PINHOLE 160 120 99 99 70 50\n2 PINHOLE 160 120 130.5 130 80 60\n"
    assert floor_plane(ocellus, samples, colmap, "--camera-name", 2)[0] == 0.3


def test_one_bad_calibration_is_one_message(ocellus, samples):
    for i in range(20):
        (samples / f"depth/{i}.png").write_bytes((samples / "depth/a.png").read_bytes())
    command = ("freespace", "depth", "--camera", "camera.yaml", "-o", "out", "--no-preview")
    for fault in ("camera_model: omni", "width: 640\nheight: 480"):
        (samples / "camera.yaml").write_text(CAMERA + fault)
        done = ocellus(*command, cwd=samples, status=1)
        assert done.stderr.count("camera.yaml") == 1 and "22 failed" in done.stdout

    # Where others succeed, each input that fails is still named.
    (samples / "camera.yaml").write_text(CAMERA + "width: 160\nheight: 120")
    for name in "ab":
        cv2.imwrite(str(samples / f"depth/{name}.png"), floor_depth(0.3, PITCH)[:100])
    done = ocellus(*command, cwd=samples, status=1)
    assert done.stderr.count("camera.yaml") == 1
    assert "a.png" in done.stderr and "b.png" in done.stderr


def test_every_form_of_poses_gives_the_same_map(ocellus, samples):
    level = Rotation.from_matrix([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])
    frames = samples / "frames"
    frames.mkdir()
    texts = {
        "tum": "",
        "euroc": "#timestamp [ns],p_RS_R_x [m],p_RS_R_y [m],p_RS_R_z [m],"
        "q_RS_w [],q_RS_x [],q_RS_y [],q_RS_z []\n",
        "colmap": "# IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID, NAME\n",
        "timeless": "",
    }
    for i, time in enumerate(NANOSECONDS):
        cv2.imwrite(str(frames / f"{time}.depth.png"), floor_depth(0.3, PITCH))
        turn = Rotation.from_euler("z", 0.9 * i) * level * Rotation.from_euler("x", -PITCH)
        place, (x, y, z, w) = np.array([0.513 * i, 0.207, 0.3]), turn.as_quat()
        pose = np.block([[turn.as_matrix(), place[:, None]], [np.zeros(3), 1]])
        np.savetxt(frames / f"{time}.pose.txt", pose)
        back = [w, -x, -y, -z, *-turn.inv().apply(place)]
        texts["tum"] += " ".join(map(str, [time / 1e9, *place, x, y, z, w])) + "\n"
        texts["euroc"] += ",".join(map(str, [time, *place, w, x, y, z])) + "\n"
        texts["colmap"] += " ".join(map(str, [2 - i, *back, 1, f"{time}.jpg"])) + "\n\n"
        texts["timeless"] += " ".join(map(str, [*place, w, x, y, z])) + "\n"
    np.savetxt(frames / "0.pose.txt", pose)  # of a frame that is not among the inputs

    def fused(poses, *options):
        out = samples / f"out-{poses}"
        command = ("freespace", "frames", "--camera", "camera.yaml", "--no-preview", "-o", out)
        assert "poses as" in ocellus(*command, "--poses", poses, *options, cwd=samples).stdout
        return contents(out)["map.pgm"]

    for name, text in texts.items():
        (samples / name).write_text(text)
    expected = fused("tum")
    assert fused("euroc") == fused("colmap") == fused("frames") == expected
    assert fused("timeless", "--pose-columns", "x,y,z,qw,qx,qy,qz") == expected
