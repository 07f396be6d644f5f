"""A full disk, Ctrl-C and a kill leave no partial output, and memory stays bounded."""

import os
import resource
import shutil
import signal
import subprocess
import time

import cv2
import numpy as np
import pytest

from conftest import contents

PLAIN = ("--format", "npy", "--no-preview")
SIDE = 800


def fill_folder(folder, count):
    folder.mkdir()
    mask = np.full((SIDE, SIDE), 255, np.uint8)
    mask[:, 0] = 0
    png = cv2.imencode(".png", mask)[1].tobytes()
    for i in range(count):
        (folder / f"{i}.png").write_bytes(png)
    return folder


def whole_outputs(folder):
    """How many outputs there are, all of them checked. A kill may leave a hidden temporary file."""
    files = [file for file in folder.iterdir() if not file.name.startswith(".")]
    for file in files:
        assert np.load(file)[-1, -1] == SIDE - 1
    return len(files)


def test_a_full_disk_leaves_nothing_behind(ocellus, tmp_path):
    folder, out = fill_folder(tmp_path / "in", 2), tmp_path / "out"
    ocellus("distance", folder, "-o", tmp_path / "warm", *PLAIN)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (SIDE * SIDE * 2,) * 2)

    done = ocellus("distance", folder, "-o", out, *PLAIN, status=1, preexec_fn=limit_file_size)
    assert "0.distance.npy: cannot be written" in done.stderr
    assert list(out.iterdir()) == []
    ocellus("distance", folder, "-o", out, *PLAIN, "--skip-existing")
    assert whole_outputs(out) == 2


def test_any_command_resumes_after_a_failed_write(ocellus, samples, call):
    ocellus(*call, "-o", "whole", cwd=samples)
    whole, out = contents(samples / "whole"), samples / "out"
    obstacles = [out / min(whole), out / max(whole)]
    for obstacle in obstacles:
        obstacle.mkdir(parents=True)
    assert "cannot be written" in ocellus(*call, "-o", out, cwd=samples, status=1).stderr
    assert contents(out).items() < whole.items()
    for obstacle in obstacles:
        obstacle.rmdir()
    ocellus(*call, "-o", out, *([] if call[0] == "seams" else ["--skip-existing"]), cwd=samples)
    assert contents(out) == whole


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stopped_run_can_be_resumed(ocellus, tmp_path, stop):
    count = 100
    folder, out = fill_folder(tmp_path / "in", count), tmp_path / "out"
    arguments = ("distance", folder, "-o", out, *PLAIN, "--threads", "2")
    with subprocess.Popen(ocellus.command(*arguments), stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(out.glob("*.npy")):
            time.sleep(0.001)
        process.send_signal(stop)
        assert (b"interrupt again" in process.stderr.read()) == (stop != signal.SIGKILL)
    assert process.returncode == -stop
    finished = whole_outputs(out)
    assert 0 < finished < count
    assert stop == signal.SIGKILL or len(list(out.iterdir())) == finished
    assert f"{finished} skipped" in ocellus(*arguments, "--skip-existing").stdout
    assert whole_outputs(out) == count
    for file in out.iterdir():
        file.unlink()


def test_peak_memory_does_not_grow_with_the_folder(ocellus, tmp_path):
    def peak_kilobytes(count):
        folder = fill_folder(tmp_path / str(count), count)
        options = ("-o", tmp_path / "out", "--no-preview", "--threads", "3", "--iterations", "0")
        with subprocess.Popen(ocellus.command("superpixels", folder, *options)) as process:
            _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss

    peak_kilobytes(1)  # compiles
    # Keeping as little as the labels of each input would add 230 MB.
    assert peak_kilobytes(100) - peak_kilobytes(10) < 40_000


def test_a_damaged_cache_of_pocl_is_mended(ocellus, tmp_path):
    folder, cache = fill_folder(tmp_path / "in", 1), tmp_path / "pocl"

    def run():
        shutil.rmtree(tmp_path / "out", ignore_errors=True)
        ocellus("distance", folder, "-o", tmp_path / "out", *PLAIN, env={"POCL_CACHE_DIR": cache})
        assert whole_outputs(tmp_path / "out") == 1

    run()
    if not any(cache.rglob("*.so")):
        pytest.skip("the device is not POCL's")
    for file in (min(cache.rglob(name), key=os.path.getsize) for name in ("*.so", "program.bc")):
        os.truncate(file, file.stat().st_size // 2)
    run()
    built = {file: file.stat().st_mtime_ns for file in cache.rglob("*.[sb][oc]")}
    run()
    assert {file: file.stat().st_mtime_ns for file in built} == built
