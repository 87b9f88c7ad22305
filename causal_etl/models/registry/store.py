"""Models' files in the registry. Each version has a folder of its own, which is checked on the way in and out."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from causal_etl import settings
from causal_etl.errors import UserError
from causal_etl.storage import open_store
from causal_etl.warehouse.models import RegisteredModel
from causal_models import ModelError, ModelFolder, locate
from causal_models.folder import MANIFEST, SHIPPED

_PLAIN_NAME = re.compile(r"\w[\w.-]*")


def location_of(name: str) -> str:
    return f"{settings.registry().rstrip('/')}/{name}"


def downloads() -> Path:
    return settings.home() / "fetched-models"


def keep(folder: ModelFolder) -> str:
    """Copy a model into the registry, unless it is there intact, and return its location."""
    location = location_of(folder.version)
    files = files_of(folder)
    with suppress(ModelError), _checked(location):
        return location
    open_store(location).upload_all(files)
    with _checked(location):
        return location


def keep_shipped(model: RegisteredModel) -> None:
    """Copy a shipped model that is in use into the registry, so that it outlives the upgrade that replaces it."""
    if model.location in SHIPPED and not open_store(location_of(model.version)).exists(MANIFEST):
        open_store(location_of(model.version)).upload_all(files_of(open_model(model)))


def fetch(location: str) -> str:
    """What to give `causal_models.load`. A model in S3 is downloaded once to each machine, or again if damaged."""
    if "://" not in location:
        return location
    copy = downloads() / location.rpartition("/")[2]
    with FileLock(copy.parent / ".lock"):  # a worker's tasks all want a new model at the same moment
        with suppress(ModelError), _checked(str(copy)):
            return str(copy)
        with _checked(location) as folder:
            open_store(str(copy)).upload_all(files_of(folder))
    return str(copy)


def open_model(model: RegisteredModel) -> ModelFolder:
    folder = locate(fetch(model.location))
    if folder.checksum != model.checksum:
        raise ModelError(f"{model.version} is gone: '{model.location}' now holds {folder.version}.")
    return folder


@contextmanager
def _checked(location: str) -> Iterator[ModelFolder]:
    version = location.rpartition("/")[2]
    damaged = ModelError(
        f"{location} is missing or does not match its checksums. `causal-etl models add` restores it from a copy."
    )
    with open_store(location).local_folder() as path:
        try:
            folder = locate(path)
        except ModelError as error:
            raise damaged from error
        if folder.version != version:
            raise damaged
        yield folder


def files_of(folder: ModelFolder) -> list[Path]:
    """The manifest comes last, so that a copy cut short is not a model."""
    for name in (folder.name, *folder.manifest.files):
        if not _PLAIN_NAME.fullmatch(name):
            raise UserError(f"A model and its files need names of letters, digits, dots and dashes, not {name!r}.")
    return [folder.path / name for name in (*folder.manifest.files, MANIFEST)]
