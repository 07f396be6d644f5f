"""Fixtures for the tests of the command line. OCELLUS_CLI names the program under test."""

import os
import runpy
import subprocess
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pytest

REPOSITORY = Path(__file__).resolve().parents[2]


@dataclass
class Finished:
    status: int
    stdout: str
    stderr: str

    @property
    def text(self):
        return self.stdout + self.stderr


class Ocellus:
    """Runs the program and checks its exit status; `status=None` accepts any."""

    def __init__(self, program):
        self.program = program

    def command(self, *arguments):
        return [str(self.program), *map(str, arguments)]

    def __call__(self, *arguments, status=0, env=None, **options):
        done = subprocess.run(
            self.command(*arguments),
            env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=600,
            check=False,
            **options,
        )
        assert status in (None, done.returncode), done.stdout + done.stderr
        return Finished(done.returncode, done.stdout, done.stderr)


@pytest.fixture(scope="session")
def ocellus():
    program = Path(os.environ.get("OCELLUS_CLI", REPOSITORY / "build/bin/ocellus"))
    assert program.exists(), f"{program} is not built; OCELLUS_CLI can name another"
    return Ocellus(program.resolve())


@pytest.fixture(scope="session")
def data():
    """The folder of third-party test data."""
    if not os.environ.get("OCELLUS_DATA"):
        pytest.skip("OCELLUS_DATA is not set")
    return Path(os.environ["OCELLUS_DATA"])


@pytest.fixture(scope="session")
def score():
    """`score(kind, data, out)` of tools/score.py: the quality figures of a folder of outputs."""
    return runpy.run_path(str(REPOSITORY / "tools/score.py"))["score"]


def floor_depth(camera_height, pitch):
    """Millimetres to a level floor, for the camera of `samples`; 0 beyond 60 m."""
    down = (np.arange(120) - 59.5) / 130 * np.cos(pitch) + np.sin(pitch)
    depth = 1000 * camera_height / np.maximum(down, 1e-9)
    return np.tile(np.where(depth < 60000, depth, 0).astype(np.uint16)[:, None], 160)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def samples(tmp_path):
    """A folder with the small inputs `a` and `b` of each kind, and a camera."""
    root = tmp_path / "samples"
    for kind in ("color", "right", "depth", "layers", "clouds"):
        (root / kind).mkdir(parents=True)
    for shift, name in enumerate("ab"):
        picture = np.zeros((120, 160, 4), np.uint8)
        picture[30:90, 30 + 30 * shift : 110 + 30 * shift] = 255
        cv2.imwrite(str(root / f"color/{name}.png"), picture[..., :3])
        cv2.imwrite(str(root / f"right/{name}.png"), np.roll(picture[..., :3], -5, axis=1))
        cv2.imwrite(str(root / f"layers/{name}.png"), picture)
        cv2.imwrite(str(root / f"depth/{name}.png"), floor_depth(0.3, 0.5 + shift / 10))
        np.save(root / f"clouds/{name}.npy", np.random.default_rng(shift).random((300, 3)))
    (root / "camera.yaml").write_text("fx: 130.5\nfy: 130.0\ncx: 79.5\ncy: 59.5\n")
    return root


#: For each command, arguments that work in the folder `samples`. The first is the input.
CALLS = {
    "superpixels": "color",
    "planes": "color --depth depth --camera camera.yaml",
    "freespace": "depth --camera camera.yaml",
    "stereo": "color --right right --camera camera.yaml --baseline 0.1",
    "polylines": "color",
    "rectangles": "color --crop",
    "neighbors": "clouds -k 3",
    "normals": "clouds",
    "downsample": "clouds --voxel 0.2",
    "distance": "color --nearest",
    "seams": "layers",
}


@pytest.fixture(params=CALLS)
def call(request):
    """Each command in turn, with its arguments."""
    return [request.param, *CALLS[request.param].split()]


def contents(folder):
    """The bytes of each file under `folder`, by its path from there."""
    files = (file for file in folder.rglob("*") if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}
