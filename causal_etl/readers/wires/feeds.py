"""RSS, Atom and RDF feeds."""

import re
from collections.abc import Container, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import blake2b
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
from causal_etl.readers.tables.fields import Fields
from causal_etl.readers.tables.leftovers import Leftovers
from causal_etl.readers.tables.symbols import symbols_in
from causal_etl.readers.text import normalise, one_line
from causal_etl.readers.text.overlap import key_words
from causal_etl.readers.wires.ampersands import escape_ampersands

_CLOSED = re.compile(r"</(\w+:)?(rss|feed|RDF)\s*>|<(rss|feed)[^<>]*/>", re.I)
_STANDARD = re.compile(r"id|title|summary|link|published|updated|author|comments|rights|publisher|(media|itunes)_.*")
_EDGAR_ID = "urn:tag:sec.gov"
_ENOUGH_WORDS = 6  # for two texts with none in common to be two stories
_COMPARED = 20  # so that a feed with one guid for all its items is still read in linear time
_NEVER = datetime.min.replace(tzinfo=UTC)


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "a feed")
    with file.open() as stream:
        xml = stream.read().strip()
    if not _CLOSED.search(xml[-2000:]):
        raise Unreadable("damaged", "The feed ends early. Fetch it again.")
    # A stream, because feedparser takes a string for an address to fetch. Entity definitions could expand for ever.
    feed = feedparser.parse(
        BytesIO(escape_ampersands(re.sub(r"<!ENTITY[^>]*>", "", xml)).encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    site = web_address(feed.feed.get("link")) or file.url
    dates = Dates(file.options, lambda: (entry.get("published") for entry in feed.entries))
    by_identity: dict[str, list[Document]] = {}
    leftovers = Leftovers(file)
    for number, entry in enumerate(feed.entries, start=1):
        own = Fields(f"item {number}", _own_elements(entry, feed.namespaces), file.options)
        try:
            document = _document(dict(entry), own, number, site, dates, file)
        except Unreadable as error:
            yield error.at(f"item {number}", entry.get("title", ""))
            continue
        leftovers.check(own, document)
        by_identity.setdefault(document.global_id or document.id, []).append(document)
    for sharers in by_identity.values():
        for index, versions in enumerate(_by_story(sharers)):
            kept = max(versions, key=_last_changed)
            yield _with_own_identity(kept) if index else kept
            yield from (_displaced(other, kept) for other in versions if other.text != kept.text)


def _by_story(sharers: list[Document]) -> list[list[Document]]:
    """Items with one guid are versions of a story, unless their texts are plainly unrelated. The oldest is first."""
    stories: list[list[Document]] = []
    for document in sharers:
        if same := next((story for story in stories[-_COMPARED:] if not _are_unrelated(story[0], document)), None):
            same.append(document)
        else:
            stories.append([document])
    return sorted(stories, key=lambda story: min(map(_last_changed, story)))


def _are_unrelated(one: Document, other: Document) -> bool:
    first, second = key_words(one.text), key_words(other.text)
    fewest = min(len(first), len(second))
    return len(first & second) <= fewest / 4 and (one.url != other.url or fewest >= _ENOUGH_WORDS)


def _with_own_identity(document: Document) -> Document:
    mark = blake2b((document.title or document.text).encode(), digest_size=8).hexdigest()
    return replace(
        document, id=f"{document.id}#{mark}", global_id=document.global_id and f"{document.global_id}#{mark}"
    )


def _own_elements(entry: dict[str, Any], prefixes: Container[str]) -> dict[str, str]:
    """What a publisher adds to the standard's elements, named without their namespace."""
    found = {}
    for name, value in entry.items():
        if isinstance(value, str) and not _STANDARD.fullmatch(name):
            prefix, _, rest = name.partition("_")
            found[rest if rest and prefix in prefixes else name] = value
    return found


def _document(
    entry: dict[str, Any], own: Fields, number: int, site: str | None, dates: Dates, file: InputFile
) -> Document:
    guid = one_line(entry.get("id", ""))
    link = entry.get("feedburner_origlink") or entry.get("link") or ""
    url = web_address(link)
    if not url and site and link.startswith("/"):
        url = web_address(urljoin(site, link))
    texts = [part.get("value", "") for part in entry.get("content", [])] + [entry.get("summary", ""), own.text("text")]
    updated = dates.read_or_none(entry.get("updated"))
    published = dates.read_or_none(entry.get("published") or own.day()) or updated
    symbols = [tag["term"] or "" for tag in entry.get("tags", []) if re.search("symbol|ticker", tag["scheme"] or "")]
    if not published and (entry.get("published") or entry.get("updated")):
        file.report_unread("date", f"The date of item {number} could not be read. Set --date-format or --day-first.")
    return article(
        id=guid or url or number,
        position=f"item {number}",
        global_id=_identity(guid, url, site),
        title=entry.get("title"),
        body=max(map(normalise, texts), key=len),
        url=url,
        publisher=entry.get("source", {}).get("title") or file.options.publisher or (None if url else site),
        published=published,
        updated=updated,
        tickers=symbols or symbols_in(own.first("tickers")),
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
    """It is most likely a draft, but does not go unseen."""
    error = Unreadable("duplicate_id", f"The feed's {kept.position} has the same guid or link, and was kept instead.")
    error.publisher, error.url = document.publisher, document.url
    return error.at(document.position, document.text)


def _last_changed(document: Document) -> datetime:
    """Of two items with one guid the later is kept, and of two as late, the first."""
    return document.updated_at or document.published_at or _NEVER
