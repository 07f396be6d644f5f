"""A hook for MkDocs that adds the reference, from the help, the docstrings and the headers."""

import os
import re
import subprocess
from pathlib import Path
from typing import Any

from mkdocs.structure.files import File, Files

REPOSITORY = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("OCELLUS_BUILD_DIR", REPOSITORY / "build"))

PYTHON = """# Python reference

::: ocellus

::: ocellus.io

::: ocellus.ros
"""


def help_of(*command: str) -> str:
    return subprocess.check_output([BUILD / "bin/ocellus", *command, "--help"], text=True).strip()


def commands_page() -> str:
    names = re.findall(r"^  ([a-z]+) ", help_of(), re.MULTILINE)
    sections = [f"## ocellus {name}\n\n```text\n{help_of(name)}\n```" for name in names]
    return "\n\n".join(["# Command reference", f"```text\n{help_of()}\n```", *sections])


def headers_page() -> str:
    """Doxygen has a search of its own. This list puts the headers into the site's."""
    rows = []
    for header in sorted((REPOSITORY / "include/ocellus").rglob("*.hpp")):
        name = header.relative_to(REPOSITORY / "include").as_posix()
        page = header.name.replace("_", "__").replace(".", "_8")
        rows.append(f'- <a href="headers/{page}.html"><code>{name}</code></a>')
    index = '<a href="headers/namespaceocellus.html">namespace ocellus</a>'
    return "\n".join(["# C++ reference\n", f"All names are in {index}. By header:\n", *rows])


def on_files(files: Files, config: Any) -> Files:
    pages = {"commands": commands_page(), "python": PYTHON, "cpp": headers_page()}
    for name, content in pages.items():
        files.append(File.generated(config, f"reference/{name}.md", content=content))
    # The README is the front page. Its links start from the folder above the other pages.
    readme = (REPOSITORY / "README.md").read_text()
    readme = re.sub(r"\[([^]]+)\]\((?!docs/|#)[^)]+\)", r"\1", readme).replace("](docs/", "](")
    files.append(File.generated(config, "index.md", content=readme))
    return files


def on_post_build(config: Any) -> None:
    output = Path(config.site_dir, "reference/headers")
    subprocess.run(
        ["doxygen", "tools/docs/Doxyfile"],
        cwd=REPOSITORY,
        env={**os.environ, "OCELLUS_DOXYGEN_OUTPUT": str(output)},
        check=True,
    )
