"""The date rules that every format shares."""

from causal_etl.readers.dates.parsing import Dates, Moment

__all__ = ["Dates", "Moment"]
