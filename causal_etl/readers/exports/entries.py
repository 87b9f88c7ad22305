"""An article as an export sets it out, and the document that it becomes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from causal_etl.documents import Document, Rejected
from causal_etl.readers.articles import article
from causal_etl.readers.dates import Dates
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.text import normalise
from causal_etl.readers.text.unwrap import ENDS_SENTENCE


class Entry(NamedTuple):
    id: str | None  # the database's own, which is the same in every export
    title: str
    body: Sequence[str]  # its lines
    publisher: str
    dates: Sequence[str]  # the best first
    url: str = ""
    tickers: Sequence[str] = ()
    is_whole: bool = True


def ends_with_sentence(lines: Sequence[str]) -> bool:
    return bool(ENDS_SENTENCE.search(next(filter(None, reversed(lines)), "")))


def documents_of(entries: Sequence[Entry], file: InputFile) -> Iterator[Document | Rejected]:
    if not entries:
        raise Unreadable(
            "no_text", "The export holds no articles. Download them in full, and not as a list of results."
        )
    dates = Dates(file.options, lambda: (date for entry in entries for date in entry.dates))
    for number, entry in enumerate(entries, start=1):
        try:
            if not entry.is_whole:
                raise Unreadable("damaged", "The export ends early, in this article. Download it again.")
            document = article(
                id=entry.id or number,
                position=f"article {number}",
                global_id=entry.id,
                title=entry.title,
                body=normalise("\n".join(entry.body)),
                url=entry.url,
                publisher=entry.publisher or file.options.publisher,
                published=next(filter(None, map(dates.read_or_none, entry.dates)), None),
                tickers=entry.tickers,
            )
        except Unreadable as error:
            yield error.at(f"article {number}", entry.title)
            continue
        if not document.published_at:
            detail = f"Article {number} has no date that can be read. For 01/02/2024, set --day-first or --month-first."
            file.report_unread("date", detail)
        yield as_release(document)
