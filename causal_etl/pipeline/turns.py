"""Long work is done in turns. Between two, a task gives up its slot, and so the hourly run goes first."""

import time

TURN_SECONDS = 300
# Airflow fails a task that is scheduled again before its executor has reported the end of the last turn.
PAUSE_SECONDS = 30


class TurnOver(Exception):
    """What is done is saved, and the task is to be queued again. This is no failure."""


class Turn:
    def __init__(self) -> None:
        self._end = time.monotonic() + TURN_SECONDS

    def is_over(self) -> bool:
        return time.monotonic() >= self._end
