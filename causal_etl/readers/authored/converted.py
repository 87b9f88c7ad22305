"""What an editor's file holds, once it is HTML or text: a database's export, a table of articles, or articles."""

from collections.abc import Iterator
from dataclasses import replace

from causal_etl.documents import Document, Rejected
from causal_etl.readers import plain
from causal_etl.readers.exports.databases import database_of
from causal_etl.readers.exports.html import lines_of
from causal_etl.readers.exports.text import read_export
from causal_etl.readers.file import InputFile
from causal_etl.readers.tables import html_table
from causal_etl.readers.text.markup import text_of

_TOP = 5  # paragraphs. A label or a date may stand above the headline.


def read_html(html: str, heading: str | None, file: InputFile) -> Iterator[Document | Rejected]:
    """`heading` is the first of the highest rank."""
    if database_of(lines := lines_of(html)):
        yield from read_export(lines, file)
    elif "<table" in html and html_table.is_table_of_articles(html, file.options):
        yield from html_table.read_html(html, file)
    else:
        paragraphs = text_of(html).split("\n")
        if heading in paragraphs[:_TOP]:
            paragraphs.insert(0, paragraphs.pop(paragraphs.index(heading)))
        for item in plain.articles_in("\n".join(paragraphs), file):
            is_headed = isinstance(item, Document) and item.text.startswith(f"{heading}\n")
            yield replace(item, title=heading) if is_headed and isinstance(item, Document) else item
