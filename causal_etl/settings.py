"""Where things are: the CAUSAL_ETL_* variables, read when asked for, and the files that ship with the package."""

import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator
from pydantic_settings import BaseSettings, SettingsConfigDict

from causal_etl.errors import UserError

_PACKAGE = Path(__file__).resolve().parent

SAMPLES = _PACKAGE / "samples"
KEPT_DAYS = 30  # logs, Data Docs, Airflow's record of runs, and models that were never promoted

AbsolutePath = Annotated[Path, AfterValidator(lambda path: path.expanduser().resolve())]
Location = Annotated[
    str, AfterValidator(lambda value: value if "://" in value else str(Path(value).expanduser().resolve()))
]


class _Variables(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CAUSAL_ETL_", env_ignore_empty=True)

    home: AbsolutePath | None = None
    cache: AbsolutePath | None = None
    conda_channel: str = "conda-forge"
    database_url: str | None = None
    raw_store: Location | None = None
    registry: Location | None = None
    labels: Location | None = None
    data_docs: Location | None = None
    syllabus: str = "causal_models.training.syllabus:STANDARD"
    sources: AbsolutePath | None = None
    topics: AbsolutePath | None = None
    digest_schedule: str = "30 10 * * *"
    batch_size: str | None = None


def home() -> Path:
    """Local state. The folder may not exist yet."""
    return _Variables().home or _user_folder("XDG_DATA_HOME", ".local/share", for_root="/var/lib")


def make_home() -> Path:
    """The home, closed to other users if it is created here."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    return home()


def cache() -> Path:
    """Downloads that every home shares and that can be fetched again."""
    return _Variables().cache or _user_folder("XDG_CACHE_HOME", ".cache", for_root="/var/cache")


def conda_channel() -> str:
    return _Variables().conda_channel


def database_url() -> str | None:
    """The user's own PostgreSQL, if there is one."""
    return _Variables().database_url


def raw_store() -> str:
    """A folder or an s3:// URL, for bytes as they were received."""
    return _Variables().raw_store or str(home() / "raw")


def registry() -> str:
    """A folder or an s3:// URL, for retrained models."""
    return _Variables().registry or str(home() / "models")


def labels() -> str:
    """A folder or an s3:// URL, with the user's own labelled sentences for retraining."""
    return _Variables().labels or str(home() / "labels")


def syllabus() -> str:
    """The `Syllabus` that retraining follows, as `module:name`."""
    return _Variables().syllabus


def data_docs() -> str:
    """A folder or an s3:// URL, for each run's validation report."""
    return _Variables().data_docs or str(home() / "data-docs")


def sources_file() -> Path:
    """The file that declares the sources."""
    return _optional_file("SOURCES", "sources.toml")


def topics_file() -> Path:
    """The file with the user's own topics."""
    return _optional_file("TOPICS", "topics.toml")


def digest_schedule() -> str:
    """When digests are sent, as a cron line in UTC."""
    return _Variables().digest_schedule


def batch_size() -> str | None:
    """What a batch of documents is sized for: `cpu`, `gpu`, or a number of characters."""
    return _Variables().batch_size


def bundled(name: Literal["dags", "plugins", "sql"]) -> Path:
    """A folder that sits beside the package in a checkout, and inside it in a wheel."""
    in_wheel = _PACKAGE / "bundled" / name
    return in_wheel if in_wheel.is_dir() else _PACKAGE.parent / name


def _optional_file(name: str, default: str) -> Path:
    """Only the default one may be absent."""
    named: Path | None = getattr(_Variables(), name.lower())
    if named and not named.is_file():
        raise UserError(f"CAUSAL_ETL_{name} names {named}, which is not a file.")
    return named or home() / default


def _user_folder(variable: str, under_home: str, *, for_root: str) -> Path:
    # PostgreSQL refuses to run as root, and the user it runs as instead cannot see into root's home.
    base = for_root if os.geteuid() == 0 else os.environ.get(variable) or Path.home() / under_home
    return Path(base) / "causal-etl"
