"""Generated secrets, each in a file that only its owner can read."""

import base64
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def stored_secret(path: Path, *, size: int = 18) -> str:
    """The secret in `path`, made from `size` random bytes on first use."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, buffering=0) as draft:  # mode 0600
            draft.write(base64.urlsafe_b64encode(secrets.token_bytes(size)) + b"\n")
            with suppress(FileExistsError):  # another command got there first
                path.hardlink_to(draft.name)
    return path.read_text().strip()
