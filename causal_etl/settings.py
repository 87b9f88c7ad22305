"""Where things are: the CAUSAL_ETL_* variables, read when asked for, and the files that ship with the package."""

import os
from pathlib import Path
from typing import Literal

from causal_etl.errors import UserError

_PACKAGE = Path(__file__).resolve().parent

SAMPLES = _PACKAGE / "samples"


def home() -> Path:
    """Local state. The folder may not exist yet."""
    return _path("HOME") or _user_folder("XDG_DATA_HOME", ".local/share", for_root="/var/lib")


def make_home() -> Path:
    """The home, closed to other users if it is created here."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return home()


def cache() -> Path:
    """Downloads that every home shares and that can be fetched again."""
    return _path("CACHE") or _user_folder("XDG_CACHE_HOME", ".cache", for_root="/var/cache")


def database_url() -> str | None:
    """The user's own PostgreSQL, if there is one."""
    return _variable("DATABASE_URL")


def raw_store() -> str:
    """A folder or an s3:// URL, for bytes as they were received."""
    return _location("RAW_STORE") or str(home() / "raw")


def registry() -> str:
    """A folder or an s3:// URL, for retrained models."""
    return _location("REGISTRY") or str(home() / "models")


def labels() -> str:
    """A folder or an s3:// URL, with the user's own labelled sentences for retraining."""
    return _location("LABELS") or str(home() / "labels")


def syllabus() -> str:
    """The `Syllabus` that retraining follows, as `module:name`."""
    return _variable("SYLLABUS") or "causal_models.training.syllabus:STANDARD"


def data_docs() -> str:
    """A folder or an s3:// URL, for each run's validation report."""
    return _location("DATA_DOCS") or str(home() / "data-docs")


def sources_file() -> Path:
    """The file that declares the sources."""
    return _optional_file("SOURCES", "sources.toml")


def topics_file() -> Path:
    """The file with the user's own topics."""
    return _optional_file("TOPICS", "topics.toml")


def bundled(name: Literal["dags", "plugins", "sql"]) -> Path:
    """A folder that sits beside the package in a checkout, and inside it in a wheel."""
    in_wheel = _PACKAGE / "bundled" / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / name


def _variable(name: str) -> str | None:
    return os.environ.get(f"CAUSAL_ETL_{name}") or None


def _path(name: str) -> Path | None:
    value = _variable(name)
    return Path(value).expanduser().resolve() if value else None


def _optional_file(name: str, default: str) -> Path:
    """Only the default one may be absent."""
    named = _path(name)
    if named and not named.is_file():
        raise UserError(f"CAUSAL_ETL_{name} names {named}, which is not a file.")
    return named or home() / default


def _location(name: str) -> str | None:
    value = _variable(name)
    return value if value is None or "://" in value else str(_path(name))


def _user_folder(variable: str, under_home: str, *, for_root: str) -> Path:
    # PostgreSQL refuses to run as root, and the user it runs as instead cannot see into root's home.
    base = for_root if os.geteuid() == 0 else os.environ.get(variable) or Path.home() / under_home
    return Path(base) / "causal-etl"
