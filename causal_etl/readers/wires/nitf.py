"""NITF, the News Industry Text Format."""

from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers.file import InputFile
from causal_etl.readers.text import normalise
from causal_etl.readers.wires.items import WITHDRAWN, Element, Item, first, read_items, words_of

_UNIQUE_LENGTH = 12


def read(file: InputFile) -> Iterator[Document | Rejected]:
    return read_items(file, "nitf", lambda element: [_item(element)])


def _item(nitf: Element) -> Item:
    companies = nitf.xpath(".//org[@value and @idsrc]")
    listed = [org.get("value") for org in companies if org.get("idsrc").upper() in ("NYSE", "NASDAQ", "AMEX", "TICKER")]
    summary = first(nitf, ".//abstract")
    id, status = first(nitf, ".//doc-id/@id-string"), first(nitf, ".//docdata/@management-status")
    if WITHDRAWN.search(status):  # the notice may have an id of its own
        id = first(nitf, ".//docdata/@management-doc-idref") or id
    provider = first(nitf, ".//pubdata/@name", ".//distributor", ".//doc.copyright/@holder")
    registrar = first(nitf, ".//doc-id/@regsrc")
    return Item(
        id=id,
        global_id=_global_id(id, registrar, provider),
        version=first(nitf, ".//du-key/@version"),
        status=status,
        title=first(nitf, ".//hedline/hl1", "head/title"),
        provider=provider,
        url=first(nitf, ".//pubdata/@ex-ref"),
        issued=first(
            nitf, ".//date.issue/@norm", ".//pubdata/@date.publication", ".//story.date/@norm", ".//story.date"
        ),
        embargo=first(nitf, ".//date.release/@norm"),
        tickers=tuple(listed),
        body="\n".join(filter(None, [normalise(first(nitf, ".//hedline/hl2")), _body(nitf) or normalise(summary)])),
    )


def _global_id(id: str, registrar: str, provider: str) -> str:
    """A short id is one of its provider's, and with no provider only one of its file's."""
    if len(id) >= _UNIQUE_LENGTH:
        return f"nitf:{id}"
    return f"nitf:{registrar or provider}:{id}" if id and (registrar or provider) else ""


def _body(nitf: Element) -> str:
    # The New York Times's archive repeats the first paragraph in blocks of its own.
    for lead in nitf.xpath(".//block[contains(@class, 'lead_paragraph')][../block[@class='full_text']]"):
        lead.clear()
    return "\n".join(filter(None, map(words_of, nitf.findall(".//body.content"))))
