"""An extension for Griffe, which makes the docstrings' lists fit its parser."""

import re
from typing import Any

import griffe

OPTIONS = re.compile(r"^(Options\b.*):$", re.MULTILINE)
SEVERAL_NAMES = re.compile(r"^ +\w+(, \w+)+:", re.MULTILINE)


class OptionSections(griffe.Extension):
    def on_instance(self, *, obj: griffe.Object, **_: Any) -> None:
        if obj.docstring:
            text = OPTIONS.sub(r"Keyword Args: \1", obj.docstring.value)
            # After a plain space, Griffe expects a type.
            obj.docstring.value = SEVERAL_NAMES.sub(lambda row: row[0].replace(", ", ",\xa0"), text)
