"""The tasks of `causal_digest`."""

import html
import logging
from typing import TYPE_CHECKING

from airflow.sdk import BaseNotifier, get_current_context, task
from airflow.sdk.exceptions import AirflowSkipException

from causal_etl.airflow.alerts import notifier_from, notifiers
from causal_etl.errors import NonRetryableError

if TYPE_CHECKING:
    from causal_etl.analysis.digests import Digest
    from causal_etl.analysis.watch_lists import WatchList

DIGEST_NOTIFIER = "CAUSAL_ETL_DIGEST_NOTIFIER"

# What a notifier is given for these arguments, if it takes them and the user leaves them out. They are templates, so
# that the articles' text is only ever a value in one.
_CONTENT = {
    "subject": "{{ digest.subject }}",
    "title": "{{ digest.subject }}",
    "html_content": "{{ digest.html }}",
    "body": "{{ digest.text }}",
    "message": "{{ digest.text }}",
    "text": "{{ digest.chat }}",
}

_RECIPIENTS = "{{ digest.recipients }}"

log = logging.getLogger(__name__)


@task(on_failure_callback=notifiers())
def start() -> list[int]:
    """Upgrade the warehouse, and list the watch lists."""
    from causal_etl.airflow import worker
    from causal_etl.analysis.watch_lists import all_lists
    from causal_etl.warehouse.schema import migrate

    if digest_notifier() is None:
        raise AirflowSkipException(f"Set {DIGEST_NOTIFIER} to send digests.")
    with worker.warehouse() as engine:
        migrate(engine)
        with engine.connect() as connection:
            return [watch_list.id for watch_list in all_lists(connection) if watch_list.members]


@task(on_failure_callback=notifiers())
def send(watch_list_id: int) -> None:
    """Send one list's digest, unless it is empty or this run has sent it."""
    from causal_etl.airflow import worker
    from causal_etl.analysis.delivery import deliver

    with worker.warehouse() as engine:
        stories = deliver(engine, watch_list_id, get_current_context()["dag_run"].run_id, _notify)
    log.info("Sent %d stories", stories)


def digest_notifier(*, has_recipients: bool = False) -> BaseNotifier | None:
    to = {"to": _RECIPIENTS}
    return notifier_from(DIGEST_NOTIFIER, defaults=_CONTENT | to, overrides=to if has_recipients else {})


def _notify(watch_list: "WatchList", digest: "Digest") -> None:
    from causal_etl.analysis.digest_formats import render, summary

    notifier = digest_notifier(has_recipients=bool(watch_list.recipients))
    if notifier is None:
        raise NonRetryableError(f"{DIGEST_NOTIFIER} is not set on this worker.")
    if getattr(notifier, "to", None) == _RECIPIENTS and not watch_list.recipients:
        raise NonRetryableError(f'{watch_list.name} has no recipients. Give it some, or add "to" to {DIGEST_NOTIFIER}.')
    text = render(digest, watch_list.name, "text")
    values = {
        "name": watch_list.name,
        "recipients": ", ".join(watch_list.recipients),
        "subject": f"{watch_list.name}: {summary(digest)}",
        "html": render(digest, watch_list.name, "html"),
        "text": text,
        "chat": html.escape(text, quote=False),  # Slack reads <...> as links and mentions
    }
    notifier({**get_current_context(), "digest": values})
