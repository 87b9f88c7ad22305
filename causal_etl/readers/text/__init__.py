"""The text rules that every format shares."""

from causal_etl.readers.text.characters import one_line
from causal_etl.readers.text.normalising import normalise

__all__ = ["normalise", "one_line"]
