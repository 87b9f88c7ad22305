"""One way to a folder or a bucket: `open_store(location)`."""

from pathlib import Path

from causal_etl.errors import UserError
from causal_etl.storage.base import Missing, Store
from causal_etl.storage.bucket import Bucket
from causal_etl.storage.folder import Folder

__all__ = ["Bucket", "Folder", "Missing", "Store", "open_store"]


def open_store(location: str) -> Store:
    """A folder, `s3://bucket/prefix`, or `s3://connection@bucket/prefix`."""
    scheme, is_url, _ = location.partition("://")
    if not is_url:
        return Folder(Path(location))
    if scheme != "s3":
        raise UserError(f"A store must be a folder or an s3:// URL, not {scheme}://.")
    return Bucket(location.rstrip("/") + "/")
