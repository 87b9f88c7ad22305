"""The sources file: TOML, with a `[sources.NAME]` table for each source."""

import tomllib
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from causal_etl.errors import UserError
from causal_etl.sources.base import Source
from causal_etl.sources.edgar import EdgarSource
from causal_etl.sources.feed import FeedSource
from causal_etl.sources.folder import FolderSource
from causal_etl.sources.s3 import S3Source

SOURCE_TYPES: dict[str, type[Source]] = {
    "folder": FolderSource,
    "s3": S3Source,
    "feed": FeedSource,
    "edgar": EdgarSource,
}


def load_sources(path: Path) -> dict[str, Source]:
    """The sources by name; none if there is no file. Every mistake in the file is reported at once."""
    try:
        content = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read {path}: {error}") from error

    tables = content.pop("sources", {})
    if content or not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise UserError(f"{path}: put each source's settings under a [sources.NAME] heading.")

    sources, mistakes = {}, []
    for name, table in tables.items():
        source_type = SOURCE_TYPES.get(str(table.get("type")))
        if source_type is None:
            mistakes.append(f"sources.{name}.type: must be one of {', '.join(SOURCE_TYPES)}")
            continue
        try:
            sources[name] = source_type.model_validate(table | {"name": name}, context={"folder": path.parent})
        except ValidationError as error:
            mistakes += [_describe(name, detail) for detail in error.errors()]
    if mistakes:
        raise UserError(f"{path}: {'; '.join(mistakes)}.")
    return sources


def _describe(name: str, detail: Any) -> str:
    """The setting and its fault. Never its value, which may be a misplaced secret."""
    setting = ".".join(["sources", name, *map(str, detail["loc"])])
    wording = {"extra_forbidden": "no such setting", "missing": "is required"}
    return f"{setting}: {wording.get(detail['type']) or detail['msg'].removeprefix('Value error, ')}"
