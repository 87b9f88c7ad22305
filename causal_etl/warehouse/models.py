"""Registered models, and the pointer to the active one."""

from typing import NamedTuple

from sqlalchemy import Connection, text

from causal_models.folder import ModelFolder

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


def add_activation(connection: Connection, version: str, *, reason: str) -> None:
    insert = text("INSERT INTO causal.activations (model_version, reason) VALUES (:version, :reason)")
    connection.execute(insert, {"version": version, "reason": reason})


def active(connection: Connection) -> RegisteredModel | None:
    row = connection.execute(_ACTIVE).first()
    return RegisteredModel(*row) if row else None
