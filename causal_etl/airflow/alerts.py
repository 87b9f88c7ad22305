"""Failure alerts, through whichever Airflow notifier CAUSAL_ETL_NOTIFIER describes."""

import json
import os
from pkgutil import resolve_name

from airflow.sdk import BaseNotifier

from causal_etl.errors import UserError

NOTIFIER = "CAUSAL_ETL_NOTIFIER"


def notifiers() -> list[BaseNotifier]:
    """For a task's `on_failure_callback`. The variable is a JSON object: a `class`, and that class's arguments."""
    if not (setting := os.environ.get(NOTIFIER)):
        return []
    try:
        arguments = json.loads(setting)
        return [resolve_name(arguments.pop("class"))(**arguments)]
    except (ValueError, KeyError, TypeError, AttributeError, ImportError) as error:
        raise UserError(f'{NOTIFIER} must be JSON with a notifier\'s "class" and its arguments: {error!r}') from error
