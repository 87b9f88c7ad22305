"""A text file as one article, or as the articles or the headlines that it lists."""

from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.dates.datelines import printed_date
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.publishers import has_wire_credit
from causal_etl.readers.tables.columns import has_text, match_columns
from causal_etl.readers.tables.records import Record, documents
from causal_etl.readers.text import normalise
from causal_etl.readers.text.digests import is_headline, is_list_of_headlines, split_at


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "a text file")
    if is_list_of_headlines([" ".join(line.split()) for line in file.head.split("\n", 400)[:400] if line.strip()]):
        return documents(lambda: _headlines(file), file)
    with file.open() as stream:
        return articles_in(normalise(stream.read().replace("\f", "\n\n")), file)


def articles_in(text: str, file: InputFile) -> Iterator[Document | Rejected]:
    """`text` is normalised. A new article starts at each headline that has a dateline under it."""
    lines = text.split("\n")
    parts = split_at(lines, datelines_in(lines))
    for number, part in enumerate(parts, start=1):
        body, position = "\n".join(part), f"article {number}" if len(parts) > 1 else "file"
        try:
            document = article(
                id=number if len(parts) > 1 else file.basename,
                position=position,
                title=part[0] if len(part) > 1 and is_headline(part[0]) else None,
                body=body,
                published=printed_date(body),
                url=file.url if len(parts) == 1 else None,
                publisher=file.options.publisher,
            )
        except Unreadable as error:
            yield error.at(position, body if len(parts) > 1 else "")
        else:
            yield as_release(document)


def datelines_in(lines: list[str]) -> list[int]:
    """The lines that date an article or credit its wire. None if the top has none, as in a story with a timeline."""

    def is_dateline(line: str) -> bool:
        return has_wire_credit(line[:100]) or printed_date(line[:200]) is not None

    if not any(map(is_dateline, lines[:6])):
        return []
    return [index for index, line in enumerate(lines) if is_dateline(line)]


def _headlines(file: InputFile) -> Iterator[Record]:
    for number, line in enumerate(file.lines(), start=1):
        if line.strip() and not (number == 1 and has_text(match_columns([line.strip()], file.options))):
            yield Record(f"line {number}", {"title": line})
