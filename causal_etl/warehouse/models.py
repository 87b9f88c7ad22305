"""Registered models, and the pointer to the active one."""

from typing import NamedTuple

from sqlalchemy import Connection, text

import causal_models
from causal_etl.enrich import hooks
from causal_etl.warehouse.database import lock_writes
from causal_models.folder import SHIPPED, ModelFolder

FIRST_MODEL = "fast"

_REGISTER = text("""
    INSERT INTO causal.models (version, name, checksum, location, manifest)
    VALUES (:version, :name, :checksum, :location, :manifest)
    ON CONFLICT (version) DO UPDATE SET location = excluded.location
""")
_ACTIVE = text("""
    SELECT version, checksum, location
    FROM causal.activations JOIN causal.models ON version = model_version
    ORDER BY activation_id DESC LIMIT 1
""")


class RegisteredModel(NamedTuple):
    version: str
    checksum: str
    location: str


def register(connection: Connection, folder: ModelFolder, *, location: str) -> None:
    """`location` is where workers find it: a shipped model's name, an absolute folder or an s3:// URL."""
    identity = {"version": folder.version, "name": folder.name, "checksum": folder.checksum}
    connection.execute(_REGISTER, identity | {"location": location, "manifest": folder.manifest.to_json()})


def point_to(connection: Connection, version: str, *, reason: str) -> None:
    """Make a registered model the active one."""
    lock_writes(connection)
    current = active(connection)
    if current is None or current.version != version:
        connection.execute(
            text("INSERT INTO causal.activations (model_version, reason) VALUES (:version, :reason)"),
            {"version": version, "reason": reason},
        )
        hooks.model_activated(connection)


def activate(connection: Connection, folder: ModelFolder, *, location: str, reason: str) -> None:
    lock_writes(connection)
    register(connection, folder, location=location)
    point_to(connection, folder.version, reason=reason)


def active(connection: Connection) -> RegisteredModel | None:
    row = connection.execute(_ACTIVE).first()
    return RegisteredModel(*row) if row else None


def ensure_active(connection: Connection) -> RegisteredModel:
    """The active model: `fast` at first, and a shipped model's new weights once the package is upgraded."""
    lock_writes(connection)
    current = active(connection)
    if current and current.location not in SHIPPED:
        return current
    name = current.location if current else FIRST_MODEL
    folder = causal_models.locate(name)
    activate(connection, folder, location=name, reason="package upgraded" if current else "first run")
    return RegisteredModel(folder.version, folder.checksum, name)
