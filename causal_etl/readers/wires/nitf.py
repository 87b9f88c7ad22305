"""NITF, the News Industry Text Format."""

from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers.file import InputFile
from causal_etl.readers.text import normalise
from causal_etl.readers.wires.items import Element, Item, first, read_items, words_of


def read(file: InputFile) -> Iterator[Document | Rejected]:
    return read_items(file, "nitf", _item)


def _item(nitf: Element) -> Item:
    companies = nitf.xpath(".//org[@value and @idsrc]")
    listed = [org.get("value") for org in companies if org.get("idsrc").upper() in ("NYSE", "NASDAQ", "AMEX", "TICKER")]
    summary = first(nitf, ".//abstract")
    return Item(
        id=first(nitf, ".//doc-id/@id-string"),
        is_id_global=False,
        version=first(nitf, ".//du-key/@version"),
        status=first(nitf, ".//docdata/@management-status"),
        title=first(nitf, ".//hedline/hl1", "head/title"),
        provider=first(nitf, ".//pubdata/@name", ".//distributor", ".//doc.copyright/@holder"),
        url=first(nitf, ".//pubdata/@ex-ref"),
        issued=first(
            nitf, ".//date.issue/@norm", ".//pubdata/@date.publication", ".//story.date/@norm", ".//story.date"
        ),
        embargo=first(nitf, ".//date.release/@norm"),
        tickers=tuple(listed),
        body=_body(nitf) or normalise(summary),
    )


def _body(nitf: Element) -> str:
    # The New York Times's archive repeats the first paragraph in blocks of its own.
    for lead in nitf.xpath(".//block[contains(@class, 'lead_paragraph')][../block[@class='full_text']]"):
        lead.clear()
    return "\n".join(filter(None, map(words_of, nitf.findall(".//body.content"))))
