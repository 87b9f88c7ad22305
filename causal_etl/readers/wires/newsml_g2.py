"""NewsML-G2: a news item, or a message that carries several."""

from base64 import b64decode
from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers.file import InputFile
from causal_etl.readers.text import normalise
from causal_etl.readers.wires.items import Element, Item, first, read_items, words_of

_HEADLINES = ("contentMeta/headline[not(@role) or contains(@role, 'main')]", "contentMeta/headline")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    return read_items(file, "newsItem", lambda element: _items(element, file))


def _items(item: Element, file: InputFile) -> list[Item]:
    if not (first(item, "itemMeta/itemClass/@qcode", "itemMeta/itemClass/@uri") or "text").endswith(
        ("text", "composite")
    ):
        return []
    for encoded in item.xpath("contentSet/inlineData[contains(@encoding, 'base64')]"):
        encoded.text = b64decode(encoded.text or "").decode(errors="replace")
    title = first(item, *_HEADLINES, ".//hedline/hl1", "itemMeta/title", ".//inlineXML//title")
    body = max(map(words_of, item.xpath("contentSet/inlineXML | contentSet/inlineData")), key=len, default="")
    if not body and item.xpath("contentSet/remoteContent"):
        file.report_unread("remoteContent", "An item's text is in another file, which was not fetched.")
    codes = item.xpath("contentMeta/subject/@qcode | contentMeta/subject/sameAs/@qcode")
    found = Item(
        global_id=item.get("guid", "").strip(),
        id=item.get("guid", "").strip(),
        version=item.get("version", "").strip(),
        status=first(item, "itemMeta/pubStatus/@qcode", "itemMeta/pubStatus/@uri"),
        title=title,
        body=body or normalise(first(item, "contentMeta/description")),
        provider=first(item, "itemMeta/provider/name", "itemMeta/provider/@literal", ".//copyrightHolder/name"),
        first_issued=first(item, "itemMeta/firstCreated", "contentMeta/contentCreated"),
        issued=first(item, "itemMeta/versionCreated", "../../header/sent"),
        embargo=first(item, "itemMeta/embargoed"),
        tickers=(
            *(code.partition(":")[2] for code in codes if code.startswith(("R:", "RIC:", "ticker:"))),
            *item.xpath(".//hasInstrument[not(@symbolsrc) or contains(@symbolsrc, 'icker')]/@symbol"),
        ),
    )
    return [found]
