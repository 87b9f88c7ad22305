"""Adding, promoting and rolling back. Each takes effect, views included, when the caller's transaction commits."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, text

import causal_models
from causal_etl.enrich import refresh
from causal_etl.errors import UserError
from causal_etl.models.registry import store
from causal_etl.storage import open_store
from causal_etl.warehouse import models
from causal_etl.warehouse.database import lock_writes
from causal_etl.warehouse.models import RegisteredModel
from causal_models import ModelFolder, locate
from causal_models.folder import MANIFEST, SHIPPED
from causal_models.manifest import Manifest

FIRST_MODEL = "fast"
ROLLBACK = "rollback"

_FIND = text("SELECT version, checksum, location FROM causal.models WHERE version = :version")
_MOVE = text("UPDATE causal.models SET location = :location WHERE version = :version")
_MANIFEST = text("SELECT manifest::text FROM causal.models WHERE version = :version")
_HISTORY = text("""
    SELECT version, checksum, location, reason
    FROM causal.activations JOIN causal.models ON version = model_version ORDER BY activation_id
""")
_LISTING = text("""
    SELECT version, location, registered_at, activated_at, reason,
        coalesce(activation_id = (SELECT max(activation_id) FROM causal.activations), false) AS active,
        manifest #>> '{recipe,parent}' AS parent
    FROM causal.models LEFT JOIN LATERAL (
        SELECT * FROM causal.activations WHERE model_version = version ORDER BY activation_id DESC LIMIT 1
    ) latest ON true
    ORDER BY registered_at DESC, version
""")


def listing(connection: Connection) -> Sequence[Row[Any]]:
    return connection.execute(_LISTING).all()


def add(connection: Connection, folder: ModelFolder) -> RegisteredModel:
    """Copy a model into the registry, where every worker can reach it."""
    if not any(shape.tagger for shape in folder.manifest.networks.values()):
        raise UserError(f"{folder.version} only classifies. The pipeline needs a model that also finds spans.")
    return _register(connection, folder, store.keep(folder))


def find(connection: Connection, model: str) -> RegisteredModel:
    """By its version, or a shipped model by its name."""
    if model in SHIPPED:
        return _register(connection, locate(model), model)
    if not (row := connection.execute(_FIND, {"version": model}).first()):
        raise UserError(f"There is no model {model}. `causal-etl models list` shows the versions, and `add` adds one.")
    return RegisteredModel(*row)


def manifest(connection: Connection, model: RegisteredModel) -> Manifest:
    return Manifest.from_json(connection.execute(_MANIFEST, {"version": model.version}).scalar_one())


def upcoming(connection: Connection) -> RegisteredModel:
    """The model that the next run will use. Changes nothing."""
    current = models.active(connection)
    if current and current.location not in SHIPPED:
        return current
    name = current.location if current else FIRST_MODEL
    folder = causal_models.locate(name)
    return RegisteredModel(folder.version, folder.checksum, name)


def ensure_active(connection: Connection) -> RegisteredModel:
    """The active model: `fast` at first, and a shipped model's new weights once the package is upgraded."""
    lock_writes(connection)
    current, model = models.active(connection), upcoming(connection)
    if model != current:
        reason = "package upgraded" if current else "first run"
        activate(connection, causal_models.locate(model.location), location=model.location, reason=reason)
    return model


def activate(connection: Connection, folder: ModelFolder, *, location: str, reason: str) -> RegisteredModel:
    model = _register(connection, folder, location)
    point_to(connection, model.version, reason=reason)
    return model


def point_to(connection: Connection, version: str, *, reason: str) -> None:
    """Make a registered model the active one."""
    lock_writes(connection)
    current = models.active(connection)
    if current is None or current.version != version:
        models.add_activation(connection, version, reason=reason)
        refresh.model_activated(connection)


def promote(connection: Connection, model: RegisteredModel, *, reason: str) -> None:
    if model.location in SHIPPED and causal_models.locate(model.location).checksum != model.checksum:
        model = _retire(connection, model)
    store.open_model(model)  # the pointer never moves to damaged files
    if not models.active(connection):
        ensure_active(connection)  # so that there is one to roll back to
    point_to(connection, model.version, reason=reason)


def roll_back(connection: Connection) -> RegisteredModel:
    """Undo the last promotion that still stands."""
    lock_writes(connection)
    promotions = standing(connection)
    if len(promotions) < 2:
        raise UserError("There is no earlier model to roll back to.")
    promote(connection, promotions[-2], reason=ROLLBACK)
    return promotions[-2]


def standing(connection: Connection) -> list[RegisteredModel]:
    """The promotions that were not rolled back, ending with the active model."""
    promotions: list[RegisteredModel] = []
    for *model, reason in connection.execute(_HISTORY):
        if reason == ROLLBACK:
            promotions[-2:] = [RegisteredModel(*model)]
        else:
            promotions.append(RegisteredModel(*model))
    return promotions


def _retire(connection: Connection, model: RegisteredModel) -> RegisteredModel:
    """A shipped model that an upgrade has replaced lives on in the registry, as the user's own."""
    retired = model._replace(location=store.location_of(model.version))
    if not open_store(retired.location).exists(MANIFEST):
        raise UserError(
            f"{model.version} came with an earlier causal-etl, and the registry has no copy of it. Give that version's "
            f"folder causal_models/weights/{model.location} to `causal-etl models add`, and try again."
        )
    connection.execute(_MOVE, retired._asdict())
    return retired


def _register(connection: Connection, folder: ModelFolder, location: str) -> RegisteredModel:
    lock_writes(connection)
    models.register(connection, folder, location=location)
    return RegisteredModel(folder.version, folder.checksum, location)
