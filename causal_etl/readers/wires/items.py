"""What the IPTC's XML formats share: their parsing, their bodies, and an item's versions."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from lxml import etree

from causal_etl.documents import Cancellation, Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.dates import Dates
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.text import normalise
from causal_etl.readers.text.raised import raised, settle
from causal_etl.readers.wires.ampersands import escape_ampersands

Element: TypeAlias = etree._Element

WITHDRAWN = re.compile("cancel|withheld", re.I)
_PROLOGUE = re.compile(r"<\?xml[^>]*>|<!DOCTYPE(?:[^>\[]|\[[^\]]*\])*+>|\ufeff")
_AS_HTML = {"hl1": "h1", "hl2": "h2", "bq": "div", "block": "div", "body.content": "div", "datasource": "div"}
_NOT_THE_STORY = ("head", "body.head", "body.end", "media", "fn", "alt-code", "figure")


@dataclass(frozen=True, kw_only=True)
class Item:
    """A news item's fields, as the file writes them."""

    id: str
    title: str
    body: str  # normalised
    version: str = ""
    global_id: str = ""  # the same in every file
    status: str = ""
    provider: str = ""
    url: str = ""
    first_issued: str = ""
    issued: str = ""  # this version
    embargo: str = ""
    tickers: tuple[str, ...] = ()


def read_items(file: InputFile, tag: str, items_of: Callable[[Element], list[Item]]) -> Iterator[Document | Rejected]:
    """`items_of` gives none for an item that is not text, such as a picture."""
    dates, any_item = Dates(file.options), False
    if not (elements := list(_parsed(file).iter(tag))):
        raise Unreadable("unsupported_format", f"The file has no <{tag}>, so it is XML of a kind that is not read.")
    for number, element in enumerate(elements, start=1):
        for item in items_of(element):
            any_item = True
            try:
                is_withdrawn = WITHDRAWN.search(item.status)
                yield _withdrawal(item, number, dates) if is_withdrawn else _document(item, number, dates, file)
            except Unreadable as error:
                error.publisher = error.publisher or item.provider or None
                yield error.at(f"item {number}", item.title)
    if not any_item:
        raise Unreadable("no_text", "The file holds no text item: only pictures, video or references to other items.")


def first(element: Element, *paths: str) -> str:
    """The words at the first of these XPaths that has any."""
    found = (each for path in paths for each in element.xpath(path))
    texts = (each if isinstance(each, str) else settle(_marked(each)) for each in found)
    return next((" ".join(text.split()) for text in texts if text.strip()), "")


def _marked(element: Element) -> str:
    words = (element.text or "") + "".join(_marked(child) + (child.tail or "") for child in element)
    return raised(words) if element.tag == "sup" else words


def words_of(content: Element) -> str:
    """A body in XHTML or NITF, in plain text, or in HTML that is escaped. The element is left changed."""
    if not len(content):
        return normalise(content.text or "")
    etree.strip_elements(content, *_NOT_THE_STORY, with_tail=False)
    for fraction in list(content.iter("frac")):
        words = f" {first(fraction, 'numer')}/{first(fraction, 'denom')}"
        fraction.clear(keep_tail=True)
        fraction.text = words
    etree.strip_tags(content, "html", "body", "nitf")
    for element in content.iter(*_AS_HTML):
        element.tag = _AS_HTML[element.tag]
    content.tag = "div"
    return normalise(etree.tostring(content, encoding="unicode", method="html", with_tail=False))


def _withdrawal(item: Item, number: int, dates: Dates) -> Rejected:
    issued = dates.read_or_none(item.issued)
    notice = Cancellation(global_id=item.global_id, at=issued.latest if issued else None)
    refusal = Unreadable("withdrawn", f"The provider has withdrawn this item (its status: {item.status}).")
    return replace(
        refusal.at(f"item {number}", item.title),
        publisher=item.provider or None,
        cancellation=notice if item.global_id else None,
    )


def _document(item: Item, number: int, dates: Dates, file: InputFile) -> Document:
    issued, first_issued, embargo = map(dates.read_or_none, (item.issued, item.first_issued, item.embargo))
    if (item.issued or item.first_issued) and not (issued or first_issued):
        file.report_unread("date", f"The date {item.issued or item.first_issued!r} could not be read.")
    is_revision = item.version not in ("", "1")  # before a first version, there was only a draft
    published = first_issued or issued if is_revision else issued or first_issued
    return as_release(
        article(
            id=(f"{item.id} v{item.version}" if is_revision else item.id) if item.id else number,
            position=f"item {number}",
            global_id=item.global_id or None,
            title=item.title,
            body=item.body,
            url=item.url,
            publisher=item.provider or file.options.publisher,
            published=max(filter(None, (published, embargo)), default=None),
            updated=issued if is_revision else None,
            tickers=item.tickers,
        )
    )


def _parsed(file: InputFile) -> Element:
    """With no namespaces, and under one root, since a day's items are often joined end to end."""
    limits.check_size(file.size, limits.TEXT_BYTES, "a file of wire items")
    with file.open() as stream:
        xml = stream.read()
    if "<!ENTITY" in xml:
        raise Unreadable("damaged", "The XML defines entities of its own, which are not expanded. Save it without.")
    xml = escape_ampersands(_PROLOGUE.sub("", xml))
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, resolve_entities=False, huge_tree=True)
    try:
        root = etree.fromstring(f"<items>{xml}</items>", parser)
    except etree.XMLSyntaxError as error:
        raise Unreadable("damaged", f"The XML is damaged or ends early ({error.msg}). Fetch it again.") from None
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root
