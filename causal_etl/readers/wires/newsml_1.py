"""NewsML 1, which agencies' archives and press-release wires still use."""

from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers.file import InputFile
from causal_etl.readers.text.overlap import is_within
from causal_etl.readers.wires.items import Element, Item, first, read_items, words_of

_TEXTS = ".//ContentItem[not(MediaType) or MediaType/@FormalName='Text' or MediaType/@FormalName='text']/DataContent"
_ROLE = "ancestor::NewsComponent[1]/Role/@FormalName"
_SIDE_ROLES = ("caption", "headline", "contact", "abstract", "summary", "logo", "photo")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    return read_items(file, "NewsItem", lambda element: _items(element, file))


def _items(item: Element, file: InputFile) -> list[Item]:
    """One, unless its components have texts under headlines of their own."""
    kind = first(item, ".//NewsItemType/@FormalName").lower()
    texts = [text for text in item.xpath(_TEXTS) if not any(role in first(text, _ROLE).lower() for role in _SIDE_ROLES)]
    if not texts and item.xpath(".//ContentItem[@Href][MediaType/@FormalName='Text']"):
        file.report_unread("Href", "An item's text is in another file, which was not fetched.")
    elif kind in ("topicset", "catalog") or (not texts and item.xpath(".//ContentItem/MediaType | .//NewsItemRef")):
        return []
    title = first(item, ".//NewsLines/HeadLine", ".//hedline/hl1", ".//DataContent//title")
    stories: dict[str, list[str]] = {} if texts else {title: []}
    for text in texts:
        headline = first(text, "ancestor::NewsComponent[NewsLines/HeadLine][1]/NewsLines/HeadLine") or title
        stories.setdefault(headline, []).append(words_of(text))
    identifier = [first(item, f".//NewsIdentifier/{name}") for name in ("ProviderId", "DateId", "NewsItemId")]
    urn = ":".join(["urn:newsml", *identifier]) if identifier[-1] else ""
    ids = [urn and (f"{urn}/{number}" if number > 1 else urn) for number in range(1, len(stories) + 1)]
    return [
        _item(item, id, identifier, headline, _joined(parts))
        for id, (headline, parts) in zip(ids, stories.items(), strict=True)
    ]


def _joined(parts: list[str]) -> str:
    """Content items are parts of a story, or the same text in several formats."""
    kept: list[str] = []
    for part in filter(None, parts):
        if not any(is_within(part, other) and len(part) <= len(other) for other in kept):
            kept = [*(other for other in kept if not is_within(other, part)), part]
    return "\n".join(kept)


def _item(item: Element, id: str, identifier: list[str], title: str, body: str) -> Item:
    return Item(
        id=id,
        global_id=id if all(identifier) else "",
        version=first(item, ".//NewsIdentifier/RevisionId"),
        status=first(item, "NewsManagement/Status/@FormalName"),
        title=title,
        body=body,
        provider=first(item, ".//Provider/Party/@FormalName") or identifier[0],
        first_issued=first(item, "NewsManagement/FirstCreated"),
        issued=first(item, "NewsManagement/ThisRevisionCreated", "../NewsEnvelope/DateAndTime"),
        embargo=first(item, "NewsManagement/StatusWillChange[FutureStatus/@FormalName='Usable']/DateAndTime"),
        tickers=tuple(item.xpath(".//Property[contains(@FormalName, 'Ticker')]/@Value")),
    )
