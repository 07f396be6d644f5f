"""Completion in bash."""

import shlex
import subprocess

import pytest

from conftest import REPOSITORY


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("st", ["stereo"]),
        ("superpixels --comp", ["--compactness"]),
        ("superpixels --outp", ["--output"]),
        ("superpixels --format ", ["png", "npy"]),
        ("superpixels --count ", []),
        ("freespace --camera ", []),
        ("superpixels pho", []),
    ],
)
def test_bash_completes_commands_options_and_their_words(ocellus, typed, expected):
    words = [str(ocellus.program), *typed.split(" ")]
    script = f"""
        source {shlex.quote(str(REPOSITORY / "tools/shell/ocellus.bash"))}
        COMP_WORDS=({shlex.join(words)}) COMP_CWORD={len(words) - 1}
        _ocellus ocellus {shlex.join([words[-1], words[-2]])}
        echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.check_output(["bash", "-c", script], text=True).split() == expected
