"""`ocellus devices`: the self-test with its report, and preparing the cache."""

import os

import cv2
import numpy as np
import pytest

DEVICE = os.environ.get("OCELLUS_DEVICE") or "0"
QUICK_CHECK = ("devices", "--check", "--device", DEVICE, "--family", "octree")


def test_the_self_test_passes_with_the_same_digests_in_both_shapes(ocellus, tmp_path):
    line = ("devices", "--check", "--device", DEVICE)
    shown = [
        ocellus(*line, env={"OCELLUS_TUNING": shape}, cwd=tmp_path).stdout
        for shape in ("cpu", "gpu")
    ]
    assert shown[0].count("ok, digest") == 8
    assert shown[0] == shown[1]


def test_the_check_writes_one_file_with_the_digests_and_the_driver(ocellus, tmp_path):
    shown = ocellus(*QUICK_CHECK, env={"OCELLUS_TUNING": "cpu"}, cwd=tmp_path).stdout
    (report,) = tmp_path.iterdir()
    assert report.name == "ocellus-check.txt" and report.name in shown
    (digest,) = (line for line in shown.splitlines() if "digest" in line)
    for part in (digest, "extensions: cl_", "shape: cpu", "OCELLUS_TUNING=cpu", "\npassed\n"):
        assert part in report.read_text()


def test_a_failure_reaches_the_report(ocellus, tmp_path):
    report = tmp_path / "report.txt"
    ocellus(*QUICK_CHECK, "--report", report, env={"OCELLUS_SUB_GROUP_SIZE": "7"}, status=1)
    assert 'FAILED: OCELLUS_SUB_GROUP_SIZE is "7"' in report.read_text()
    assert "passed" not in report.read_text()


def test_a_report_that_cannot_be_written_does_not_fail_the_check(ocellus, tmp_path):
    done = ocellus(*QUICK_CHECK, "--report", tmp_path / "missing" / "report.txt")
    assert "ok, digest" in done.stdout and "report.txt" not in done.stdout
    assert done.stderr.count("cannot be written") == 1


def test_a_prepared_cache_leaves_a_command_nothing_to_compile(ocellus, tmp_path):
    pair = np.random.default_rng(1).integers(0, 256, (90, 320, 3), dtype=np.uint8)
    cv2.imwrite(str(tmp_path / "left.png"), pair[:, :300])
    cv2.imwrite(str(tmp_path / "right.png"), pair[:, 20:])
    stereo = ("stereo", "left.png", "--right", "right.png", "-o", "out")
    cold, warm = ({"OCELLUS_CACHE_DIR": tmp_path / name} for name in ("cold", "warm"))
    assert "compiling" in ocellus(*stereo, env=cold, cwd=tmp_path).stderr

    prepare = ("devices", "--prepare", "--family", "stereo")
    assert "program depth/stereo/census.cl" in ocellus(*prepare, env=warm).stdout
    assert "compiling" not in ocellus(*stereo, env=warm, cwd=tmp_path).stderr
    assert " 0 programs compiled" in ocellus(*prepare, env=warm).stdout


@pytest.mark.parametrize(
    "flags",
    [
        "--prepare --check",
        "--prepare --json",
        "--family octree",
        "--report a",
        "--check --family a",
    ],
)
def test_flags_that_do_not_go_together_are_refused(ocellus, flags):
    assert ocellus("devices", *flags.split(), status=2).stderr
