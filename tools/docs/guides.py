"""Follows a guide as its reader would, on the demo's inputs.

A block whose opening comment is a file's name is saved as that file. Any other `sh` or `python`
block is run, and a `text` block after it is the end of what it must print.

Usage: guides.py BUILD, in the folder of the demo's inputs, follows them all.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

GUIDES = Path(__file__).resolve().parents[2] / "docs/guides"
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"(?:#!.*\n)?(?:#|//) ([\w/]+\.\w+)\n")


class GuideError(Exception):
    """A snippet failed, or printed something else than its guide says."""


def pages() -> list[Path]:
    return sorted(page for page in GUIDES.glob("*.md") if page.name != "README.md")


def render_inputs(build: Path, folder: Path) -> None:
    photo = GUIDES.parents[1] / "samples/coffee.jpg"
    subprocess.run([build / "bin/ocellus-samples", photo, folder], check=True)


def follow(page: Path, build: Path, folder: Path) -> int:
    """Runs the page in `folder`, which holds the inputs. Returns how many snippets ran."""
    (folder / "build").symlink_to(build)
    environment = {
        "XDG_CACHE_HOME": str(Path.home() / ".cache"),
        **os.environ,
        "HOME": str(folder),
        "PATH": f"{build / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(build / "python"),
    }
    exports, printed, count = "", "", 0
    for language, code in BLOCK.findall(page.read_text()):
        if name := FILE_NAME.match(code):
            (folder / name[1]).parent.mkdir(exist_ok=True)
            (folder / name[1]).write_text(code)
        elif language == "sh":
            printed = run(["bash", "-e", "-o", "pipefail"], exports + code, folder, environment)
            exports += "".join(re.findall(r"^export .*\n", code, re.MULTILINE))
            count += 1
        elif language == "python":
            printed = run([sys.executable, "-B"], code, folder, environment)
            count += 1
        elif language == "text" and not printed.endswith(code):
            raise GuideError(f"{page.name} promises\n{code}but got\n{printed}")
    return count


def run(program: list[str], code: str, folder: Path, environment: dict[str, str]) -> str:
    script = folder / ".snippet"
    script.write_text(code)
    done = subprocess.run(
        [*program, script], cwd=folder, env=environment, capture_output=True, text=True
    )
    if done.returncode != 0:
        raise GuideError(f"{code}ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def main() -> None:
    for page in pages():
        with tempfile.TemporaryDirectory() as folder:
            inputs = shutil.copytree(Path.cwd(), Path(folder, "inputs"))
            print(f"{page.stem}: {follow(page, Path(sys.argv[1]), inputs)} snippets ran")


if __name__ == "__main__":
    main()
