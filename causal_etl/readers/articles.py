"""Builds an article's `Document` the same way whichever format it came in."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from causal_etl.documents import Document
from causal_etl.readers.dates import Moment
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.publishers import host_of, publisher_of
from causal_etl.readers.text import normalise, one_line
from causal_etl.readers.text.language import require_english
from causal_etl.readers.text.outline import outline_of
from causal_etl.tickers import US_EXCHANGE, is_name

_TRACKING = re.compile(r"(utm_\w+|fbclid|gclid|mc_[ce]id|guccounter|guce_\w+|\.tsrc|ncid|cmpid|yptr)=|source=feed")
_TICKER = re.compile(r"(?:(?!CRYPTO|FOREX)([A-Z]+): ?)?\$?([A-Z0-9][A-Z0-9.-]{0,11})")


def article(
    *,
    id: str | int,
    position: str,
    body: str,
    title: str | None = None,
    url: str | None = None,
    global_id: str | None = None,
    publisher: str | None = None,
    published: Moment | Callable[[], Moment | None] | None = None,
    updated: Moment | None = None,
    tickers: Iterable[str] = (),
) -> Document:
    """`id` is the record's number if it has none of its own, and `body` is already normalised.

    Raises `Unreadable` for an article with no words, none in English, or a `published` that raises it.
    """
    title = normalise(title or "").replace("\n", " ")
    text = _with_headline(title, body)
    url = web_address(url)
    publisher = publisher_of(text, one_line(publisher or ""), url)
    try:
        if not any(character.isalpha() for character in text):
            raise Unreadable("no_text", "The record has neither a headline nor any text.")
        require_english(text)
        moment = published() if callable(published) else published
    except Unreadable as error:
        error.publisher, error.url = publisher, url
        raise
    return Document(
        id=id if isinstance(id, str) else f"#{id}",
        numbered=isinstance(id, int),
        position=position,
        text=text,
        title=title or None,
        url=url,
        global_id=global_id or (url_identity(url) if url else None),
        publisher=publisher,
        published_at=moment.at if moment else None,
        published_precision=moment.precision if moment else None,
        zone_assumed=bool(moment and moment.zone_assumed)
        or bool(updated and (updated.zone_assumed or updated.precision == "day")),
        updated_at=updated.latest if updated else None,
        tickers=tickers_in(tickers),
        sections=outline_of(text, title),
    )


def dated(document: Document, moment: Moment | None) -> Document:
    """With this as its publication, if there is one."""
    if moment is None:
        return document
    assumed = moment.zone_assumed or (document.zone_assumed and document.updated_at is not None)
    return replace(document, published_at=moment.at, published_precision=moment.precision, zone_assumed=assumed)


def tickers_in(values: Iterable[str]) -> tuple[str, ...]:
    """Those that are stock symbols, each once, in capitals and without a US exchange's prefix."""
    matches = (_TICKER.fullmatch(one_line(value).upper().rstrip(".")) for value in values if not is_name(value))
    found = (match.groups() for match in matches if match)
    return tuple(dict.fromkeys(f"{at}:{code}" if at and not US_EXCHANGE.match(at) else code for at, code in found))


def web_address(text: str | None) -> str | None:
    """The text as an http(s) URL, if it is one. Other schemes are dropped, because URLs end up as links."""
    url = (text or "").strip().replace(" ", "%20")
    if not url.isprintable():
        url = "".join(filter(str.isprintable, url))
    if re.match(r"www\.|[a-z0-9.-]+\.[a-z]{2,}/", url):
        url = f"https://{url}"
    return url if url.lower().startswith(("http://", "https://")) and host_of(url) else None


def url_identity(url: str) -> str:
    """The URL without the parameters that only say how a visitor came to it."""
    address, hash_sign, fragment = url.partition("#")
    page, _, query = address.partition("?")
    kept = "&".join(part for part in query.split("&") if part and not _TRACKING.match(part))
    return page + (f"?{kept}" if kept else "") + hash_sign + fragment


def page_of(url: str) -> str:
    """The URL without the parts that vary between links to one page."""
    host, rest = re.findall(r"^(?:\w+://)?([^/?#]*)(.*)", url_identity(url), re.DOTALL)[0]
    return host.lower().removeprefix("www.") + re.sub(r"/+(?=[?#]|$)", "", rest)


def _with_headline(title: str, body: str) -> str:
    if title and body[: len(title)].casefold() == title.casefold():
        rest = body[len(title) :]
        stop = "[.!?]?" if title[-1] in ".!?" else "[.!?]"
        if repeat := re.match(rf"[.!?]?(\n|$)|{stop} (?![a-z(])", rest):  # not "Apple Inc. said"
            body = rest[repeat.end() :]
    elif title:  # below a date or a label, as on a page or a cover
        body = body[:500].replace(f"\n{title}\n", "\n", 1) + body[500:]
    return f"{title}\n{body}".strip()
