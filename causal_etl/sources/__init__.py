"""Where bytes come from. A source lists items and fetches them, and knows nothing of tables."""

from causal_etl.sources.base import Context, Item, Source
from causal_etl.sources.config import load_sources
from causal_etl.sources.folder import FolderSource

__all__ = ["Context", "FolderSource", "Item", "Source", "load_sources"]
