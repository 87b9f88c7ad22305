"""Time-outs, and retries with back-off, for everything that crosses a network."""

import logging
import random
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import TypeVar

from causal_etl.sources.base import Blocked, ItemError

CONNECT_SECONDS = 10
READ_SECONDS = 30
ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 120

log = logging.getLogger(__name__)
T = TypeVar("T")


class Transient(ItemError):
    """A failure that another attempt may not meet."""

    def __init__(self, message: str, retry_after: str | None = None) -> None:
        super().__init__(message)
        self.wait = _seconds(retry_after or "")


def with_retries(attempt: Callable[[], T]) -> T:
    """Call `attempt` until it gets past Transient failures, waiting at least as long as the server asks."""
    for failures in range(ATTEMPTS - 1):
        try:
            return attempt()
        except Transient as error:
            if error.wait > LONGEST_WAIT_SECONDS:
                raise Blocked(f"{error} It asks to be left alone for {error.wait:.0f} seconds.") from None
            wait = max(error.wait, 2**failures * random.uniform(1, 1.5))
            log.warning("%s Trying again in %.0f s.", error, wait)
            sleep(wait)
    return attempt()


def _seconds(retry_after: str) -> float:
    """Retry-After holds either seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        moment = parsedate_to_datetime(retry_after)
    except ValueError:
        return 0
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
