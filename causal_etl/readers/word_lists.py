"""Loads the word lists and tables that lie beside the readers' code."""

import tomllib
from pathlib import Path
from typing import Any


def lists_beside(module_file: str) -> dict[str, Any]:
    """The TOML file that has the module's own name."""
    return tomllib.loads(Path(module_file).with_suffix(".toml").read_text(encoding="utf-8"))
