"""Every snippet of the guides runs as written. OCELLUS_BUILD_DIR names the build."""

import os
import shutil
from pathlib import Path

import pytest

import guides

BUILD = Path(os.environ["OCELLUS_BUILD_DIR"])


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    guides.render_inputs(BUILD, folder)
    return folder


@pytest.mark.parametrize("page", guides.pages(), ids=lambda page: page.stem)
def test_a_guide_runs_as_written(page, inputs, tmp_path):
    assert guides.follow(page, BUILD, shutil.copytree(inputs, tmp_path / "inputs")) > 0


@pytest.mark.parametrize(
    "text", ["```sh\nfalse\ntrue\n```\n", "```python\nprint(1)\n```\n\n```text\n2\n```\n"]
)
def test_a_wrong_guide_is_caught(text, tmp_path):
    (tmp_path / "guide.md").write_text(text)
    with pytest.raises(guides.GuideError):
        guides.follow(tmp_path / "guide.md", BUILD, tmp_path)
