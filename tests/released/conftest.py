"""The fixtures of the command's tests. Its presence also puts this folder on Python's path."""

import os
import shlex
import subprocess
from pathlib import Path

import pytest

BUILT = Path(__file__).resolve().parents[2] / "build/bin/ocellus"


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command line in an empty current folder, and checks its exit status."""
    program = Path(os.environ.get("OCELLUS_CLI", BUILT)).resolve()
    monkeypatch.chdir(tmp_path)

    def run(line, status=0, **variables):
        done = subprocess.run(
            [program, *shlex.split(line)],
            env={**os.environ, **variables},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        assert done.returncode == status, f"{line}\n{done.stdout}{done.stderr}"
        return done

    return run


@pytest.fixture
def outputs(run, tmp_path_factory):
    """Runs a command line into a new folder, without previews, and returns that folder."""

    def outputs(line):
        folder = tmp_path_factory.mktemp("out")
        run(f"{line} --no-preview -o {shlex.quote(str(folder))}")
        return folder

    return outputs
