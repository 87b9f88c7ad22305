"""RSS, Atom and RDF feeds."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from urllib.parse import urljoin

import feedparser

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article, url_identity, web_address
from causal_etl.readers.dates import Dates
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.publishers import host_of
from causal_etl.readers.text import normalise, one_line

_CLOSED = re.compile(r"</(\w+:)?(rss|feed|RDF)\s*>|<(rss|feed)[^<>]*/>", re.I)
_EDGAR_ID = "urn:tag:sec.gov"
_NEVER = datetime.min.replace(tzinfo=UTC)


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "a feed")
    with file.open() as stream:
        xml = stream.read().strip()
    if not _CLOSED.search(xml[-2000:]):
        raise Unreadable("damaged", "The feed ends early. Fetch it again.")
    # A stream, because feedparser takes a string for an address to fetch. Entity definitions could expand for ever.
    feed = feedparser.parse(
        BytesIO(re.sub(r"<!ENTITY[^>]*>", "", xml).encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    site = web_address(feed.feed.get("link")) or file.url
    dates = Dates(file.options, lambda: (entry.get("published") for entry in feed.entries))
    by_identity: dict[str, list[Document]] = {}
    for number, entry in enumerate(feed.entries, start=1):
        try:
            document = _document(dict(entry), number, site, dates, file)
        except Unreadable as error:
            yield error.at(f"item {number}", entry.get("title", ""))
            continue
        by_identity.setdefault(document.global_id or document.id, []).append(document)
    for versions in by_identity.values():
        kept = max(versions, key=_last_changed)
        yield kept
        yield from (_displaced(other, kept) for other in versions if other.text != kept.text)


def _document(entry: dict[str, Any], number: int, site: str | None, dates: Dates, file: InputFile) -> Document:
    guid = one_line(entry.get("id", ""))
    link = entry.get("feedburner_origlink") or entry.get("link") or ""
    url = web_address(link)
    if not url and site and link.startswith("/"):
        url = web_address(urljoin(site, link))
    texts = [part.get("value", "") for part in entry.get("content", [])] + [entry.get("summary", "")]
    updated = dates.read_or_none(entry.get("updated"))
    return article(
        id=guid or url or number,
        position=f"item {number}",
        global_id=_identity(guid, url, site),
        title=entry.get("title"),
        body=max(map(normalise, texts), key=len),
        url=url,
        publisher=entry.get("source", {}).get("title") or file.options.publisher or (None if url else site),
        published=dates.read_or_none(entry.get("published")) or updated,
        updated_at=updated.latest if updated else None,
        tickers=(tag["term"] or "" for tag in entry.get("tags", []) if re.search("symbol|ticker", tag["scheme"] or "")),
    )


def _identity(guid: str, url: str | None, site: str | None) -> str | None:
    if guid.startswith(_EDGAR_ID):  # a filing has an entry, and a page, for each of its parties
        return url
    if guid.startswith(("http://", "https://")):
        return url_identity(guid)
    host = host_of(site or url or "")
    if guid and host and not guid.startswith(("urn:", "tag:")):
        return f"{host}:{guid}"  # "12345" means something only on its own site
    return guid if guid.startswith(("urn:", "tag:")) else None


def _displaced(document: Document, kept: Document) -> Rejected:
    """It may be a draft, or another story under a reused guid, so it does not go unseen."""
    error = Unreadable("duplicate_id", f"The feed's {kept.position} has the same guid or link, and was kept instead.")
    error.publisher, error.url = document.publisher, document.url
    return error.at(document.position, document.text)


def _last_changed(document: Document) -> datetime:
    """Of two items with one guid the later is kept, and of two as late, the first."""
    return document.updated_at or document.published_at or _NEVER
