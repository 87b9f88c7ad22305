"""Time-outs, and retries with back-off, for everything that crosses a network."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from time import sleep
from typing import TypeVar, cast

from tenacity import RetryCallState, Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential_jitter

from causal_etl.errors import Blocked, ItemError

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
    retrying = Retrying(
        retry=retry_if_exception_type(Transient),
        stop=stop_after_attempt(ATTEMPTS),
        wait=_wait,
        before_sleep=_announce,
        sleep=sleep,
        reraise=True,
    )
    return retrying(attempt)


def _wait(state: RetryCallState) -> float:
    error = _failure(state)
    if error.wait > LONGEST_WAIT_SECONDS:
        raise Blocked(f"{error} It asks to be left alone for {error.wait:.0f} seconds.") from None
    return max(error.wait, wait_exponential_jitter(jitter=0.5)(state))


def _announce(state: RetryCallState) -> None:
    log.warning("%s Trying again in %.0f s.", _failure(state), state.upcoming_sleep)


def _failure(state: RetryCallState) -> Transient:
    return cast(Transient, state.outcome and state.outcome.exception())


def _seconds(retry_after: str) -> float:
    """Retry-After holds either seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        moment = parsedate_to_datetime(retry_after)
    except ValueError:
        return 0
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()
