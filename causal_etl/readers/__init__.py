"""Files in, documents out. Whatever cannot be read comes out as a `Rejected` that says why."""

from causal_etl.readers.formats import read
from causal_etl.readers.options import ReadOptions

__all__ = ["ReadOptions", "read"]
