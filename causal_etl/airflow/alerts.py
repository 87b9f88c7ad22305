"""Airflow notifiers as environment variables describe them, and the failure alerts of CAUSAL_ETL_NOTIFIER."""

import inspect
import json
import os
from collections.abc import Mapping
from pkgutil import resolve_name

from airflow.sdk import BaseNotifier

from causal_etl.errors import UserError

NOTIFIER = "CAUSAL_ETL_NOTIFIER"


def notifiers() -> list[BaseNotifier]:
    """For a task's `on_failure_callback`."""
    notifier = notifier_from(NOTIFIER, defaults={}, overrides={})
    return [notifier] if notifier else []


def notifier_from(variable: str, *, defaults: Mapping[str, str], overrides: Mapping[str, str]) -> BaseNotifier | None:
    """The variable is a JSON object: a `class`, and its arguments. Ours apply only where the class takes them."""
    if not (setting := os.environ.get(variable)):
        return None
    try:
        given = json.loads(setting)
        make = resolve_name(given.pop("class"))
        taken = inspect.signature(make).parameters
        arguments = {**defaults, **given, **overrides}
        notifier: BaseNotifier = make(**{name: arguments[name] for name in arguments if name in taken or name in given})
    except (ValueError, KeyError, TypeError, AttributeError, ImportError) as error:
        raise UserError(f'{variable} must be JSON with a notifier\'s "class" and its arguments: {error!r}') from error
    return notifier
