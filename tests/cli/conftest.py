"""Fixtures for the tests of the command line. OCELLUS_CLI names the program under test."""

import os
import runpy
import subprocess
from dataclasses import dataclass
from pathlib import Path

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
