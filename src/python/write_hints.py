"""Writes the package's type hints that come from C++. The build runs it.

Usage: write_hints.py FOLDER, where FOLDER holds the native module. `_core.pyi` gets that module's
signatures. In `_options.py` each option table becomes a TypedDict, whose docstring lists the
options for `help`.
"""

import importlib
import math
import re
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from nanobind.stubgen import StubGen

HEAD = """\
# Written by the build, from the option tables of the C++ library.

from typing import Literal, TypedDict
"""
STUB_HEAD = """\
# Written by the build, from the native module.
# mypy: disable-error-code="type-arg"

from collections.abc import Mapping

__version__: str
"""


@dataclass
class Row:
    keyword: str
    positional: bool
    type: str
    choices: list[str]
    parts: list[str]
    defaults: list[float]
    help: str
    unit: str
    least: float
    most: float

    def hint(self) -> str:
        if self.choices:
            return f"Literal[{self.quoted_choices()}]"
        if len(self.parts) > 1:
            return f"tuple[{', '.join([self.type] * len(self.parts))}]"
        return self.type

    def quoted_choices(self) -> str:
        return ", ".join(f'"{word}"' for word in self.choices)

    def values(self) -> str:
        """What the option may be, such as "1 to 7 pixels"."""
        if self.choices:
            return f"one of {self.quoted_choices()}"
        words = []
        if len(self.parts) > 1:
            words.append(f"({', '.join(part.split('.')[-1] for part in self.parts)})")
        if math.isfinite(self.most):
            words.append(f"{number_text(self.least)} to {number_text(self.most)}")
        elif math.isfinite(self.least):
            words.append(f"at least {number_text(self.least)}")
        return f"{', each '.join(words)} {self.unit}".strip()

    def default(self) -> str:
        if self.choices:
            return f'default "{self.choices[int(self.defaults[0])]}"'
        if self.type == "bool":
            return ""
        numbers = ", ".join(map(number_text, self.defaults))
        return numbers and (f"default ({numbers})" if len(self.parts) > 1 else f"default {numbers}")

    def documentation(self) -> str:
        facts = "; ".join(fact for fact in (self.values(), self.default()) if fact)
        line = f"{self.keyword}: {self.help}." + (f" [{facts}]" if facts else "")
        return textwrap.fill(line, 92, initial_indent=" " * 4, subsequent_indent=" " * 8)


def number_text(number: float) -> str:
    return f"{number:.0f}" if number.is_integer() and abs(number) < 1e12 else f"{number:.6g}"


def class_text(name: str, rows: list[Row]) -> str:
    lines = [f"\n\nclass {name}(TypedDict, total=False):", '    """']
    lines += [row.documentation() for row in rows]
    lines += ['    """', ""]
    lines += [f"    {row.keyword}: {row.hint()}" for row in rows if not row.positional]
    return "\n".join(lines) + "\n"


def stub_text(core: ModuleType) -> str:
    generator = StubGen(module=core)
    generator.put(core)
    # Keywords arrive in TypedDicts, which a type checker does not take for dicts.
    return STUB_HEAD + re.sub(r": dict(?=[,)])", ": Mapping[str, object]", generator.get())


def main(folder: str) -> None:
    # The package itself cannot be imported yet, since it needs what is written here. Its folder
    # comes last, so that its modules hide none of Python's.
    sys.path.append(folder)
    core = importlib.import_module("_core")
    Path(folder, "_core.pyi").write_text(stub_text(core), encoding="utf-8")
    tables = core.option_tables
    classes = [class_text(name, [Row(**row) for row in rows]) for name, rows in tables.items()]
    Path(folder, "_options.py").write_text(HEAD + "".join(classes), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1])
