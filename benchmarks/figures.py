"""One row of the benchmark table."""

from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
