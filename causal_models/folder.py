"""A model on disk: a manifest, and files that must match its checksums."""

from dataclasses import dataclass, replace
from pathlib import Path

from causal_models.checksums import sha256
from causal_models.errors import ModelError
from causal_models.manifest import Manifest

SHIPPED = ("fast", "ensemble")
MANIFEST = "manifest.json"

_WEIGHTS = Path(__file__).with_name("weights")


@dataclass(frozen=True, slots=True)
class ModelFolder:
    path: Path
    manifest: Manifest
    checksum: str  # of the manifest, and so of every file

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def version(self) -> str:
        return f"{self.name}-{self.checksum[:12]}"


def locate(model: str | Path) -> ModelFolder:
    """Finds a shipped model by name, or a folder, and checks every file in it."""
    path = _WEIGHTS / model if model in SHIPPED else Path(model).expanduser().absolute()
    try:
        manifest = Manifest.from_json((path / MANIFEST).read_text("utf-8"))
    except OSError as error:
        if model in SHIPPED:
            raise ModelError(f"The files of the model '{model}' are missing. Install the package again.") from error
        raise ModelError(
            f"There is no model '{model}'. Give {', '.join(SHIPPED)}, or a folder made by `causal-etl train`."
        ) from error
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path / MANIFEST} cannot be read: {error}.") from error
    for name, checksum in manifest.files.items():
        if not (path / name).is_file() or sha256(path / name) != checksum:
            raise ModelError(f"{path / name} is missing or does not match its checksum. Copy the model again.")
    return ModelFolder(path, manifest, sha256(path / MANIFEST))


def seal(path: Path, manifest: Manifest) -> ModelFolder:
    """Writes the manifest, with the checksums of the files that are in the folder now."""
    files = {file.name: sha256(file) for file in sorted(path.iterdir()) if file.is_file() and file.name != MANIFEST}
    (path / MANIFEST).write_text(replace(manifest, files=files).to_json(), "utf-8")
    return locate(path)
