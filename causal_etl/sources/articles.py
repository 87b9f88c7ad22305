"""A feed's entries as items of their own, each with the page that it links to."""

import hashlib
import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from causal_etl.documents import Document, Record, Rejected
from causal_etl.errors import SourceError
from causal_etl.readers.envelope import write_envelope
from causal_etl.readers.limits import MB
from causal_etl.readers.publishers import host_of
from causal_etl.readers.replies import note_charset
from causal_etl.sources.base import Context, Item
from causal_etl.sources.web import Refused, Web

PAGE_LIMIT = 50 * MB
AWAITING_PAGE = " awaiting page"

log = logging.getLogger(__name__)


def article_items(feed: Item, entries: Iterable[Record], context: Context, user_agent: str) -> Iterator[Item]:
    """An entry whose page cannot be had stands as it is in the feed; if the failure may pass, only until it does."""
    seen = set()
    complete = True
    failing_hosts: set[str | None] = set()
    with closing(Web(user_agent=user_agent)) as web, TemporaryDirectory() as folder:
        page = Path(folder, "page")
        for entry in entries:
            fingerprint = _fingerprint(entry)
            key = f"{feed.key} {_identity(entry) or fingerprint}"
            last = context.last_taken(key)
            repeated = key in seen
            seen.add(key)
            if repeated or last == fingerprint:
                continue
            page.unlink(missing_ok=True)
            if isinstance(entry, Document) and entry.url and not _fetch_page(web, entry.url, page, failing_hosts):
                complete = False
                if last:  # a summary must not replace the article that an earlier run got
                    continue
                fingerprint += AWAITING_PAGE
            fetch = partial(write_envelope, records=[entry], page=page if page.exists() else None)
            yield Item(key=key, fingerprint=fingerprint, name=feed.name, fetch=fetch)
    # The feed's validators are kept only once nothing in it is outstanding, or a 304 would hide the rest.
    if complete:
        yield replace(feed, fetch=partial(write_envelope, records=[]))


def _fetch_page(web: Web, url: str, page: Path, failing_hosts: set[str | None]) -> bool:
    """Whether the matter is settled: the page is saved, or is refused for good."""
    if host_of(url) in failing_hosts:
        return False
    try:
        note_charset(page, web.download(url, page, limit=PAGE_LIMIT).charset_encoding)
    except Refused as refusal:
        log.warning("%s Keeping the feed's summary.", refusal)
    except SourceError as error:
        log.warning("%s Keeping the feed's summary until a later run gets the page.", error)
        failing_hosts.add(host_of(url))
        return False
    return True


def _identity(entry: Record) -> str | None:
    return _digest(entry.global_id) if isinstance(entry, Document) and entry.global_id else None


def _fingerprint(entry: Record) -> str:
    """Leaves out the entry's position, which shifts as the feed rolls."""
    if isinstance(entry, Rejected):
        return _digest(entry.reason, entry.excerpt, entry.url)
    return _digest(entry.text, entry.url, entry.updated_at)


def _digest(*parts: object) -> str:
    return hashlib.sha256("\n".join(map(str, parts)).encode()).hexdigest()[:32]
