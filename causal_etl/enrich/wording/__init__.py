"""The English that the rules know, kept in the data files of this folder, and the means to find it in a text."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


@cache
def word_lists(name: str) -> dict[str, Any]:
    """The contents of NAME.toml."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text(encoding="utf-8"))
