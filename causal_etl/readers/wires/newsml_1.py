"""NewsML 1, which agencies' archives and press-release wires still use."""

from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers.file import InputFile
from causal_etl.readers.wires.items import Element, Item, first, read_items, words_of

_TEXTS = ".//ContentItem[not(MediaType) or MediaType/@FormalName='Text' or MediaType/@FormalName='text']/DataContent"
_ROLE = "ancestor::NewsComponent[1]/Role/@FormalName"
_SIDE_ROLES = ("caption", "headline", "contact", "abstract", "summary", "logo", "photo")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    return read_items(file, "NewsItem", _item)


def _item(item: Element) -> Item | None:
    kind = first(item, ".//NewsItemType/@FormalName").lower()
    texts = [text for text in item.xpath(_TEXTS) if not any(role in first(text, _ROLE).lower() for role in _SIDE_ROLES)]
    if kind in ("topicset", "catalog") or (not texts and item.xpath(".//ContentItem/MediaType | .//NewsItemRef")):
        return None
    title = first(item, ".//NewsLines/HeadLine", ".//hedline/hl1", ".//DataContent//title")
    # A component's content items are one text in several formats, and other components have other parts of the story.
    by_component: dict[Element, str] = {}
    for text in texts:
        component = text.getparent().getparent()
        by_component[component] = max(by_component.get(component, ""), words_of(text), key=len)
    identifier = [first(item, f".//NewsIdentifier/{name}") for name in ("ProviderId", "DateId", "NewsItemId")]
    return Item(
        id=":".join(["urn:newsml", *identifier]) if identifier[-1] else "",
        is_id_global=all(identifier),
        version=first(item, ".//NewsIdentifier/RevisionId"),
        status=first(item, "NewsManagement/Status/@FormalName"),
        title=title,
        body="\n".join(dict.fromkeys(filter(None, by_component.values()))),
        provider=first(item, ".//Provider/Party/@FormalName") or identifier[0],
        first_issued=first(item, "NewsManagement/FirstCreated"),
        issued=first(item, "NewsManagement/ThisRevisionCreated", "../NewsEnvelope/DateAndTime"),
        embargo=first(item, "NewsManagement/StatusWillChange[FutureStatus/@FormalName='Usable']/DateAndTime"),
        tickers=tuple(item.xpath(".//Property[contains(@FormalName, 'Ticker')]/@Value")),
    )
