"""What an editor's file holds, once it is HTML or text: a database's export, a table of articles, or articles."""

import re
from collections.abc import Iterator
from dataclasses import replace

from causal_etl.documents import Document, Rejected
from causal_etl.readers import plain
from causal_etl.readers.exports.databases import database_of
from causal_etl.readers.exports.html import lines_of
from causal_etl.readers.exports.text import read_export
from causal_etl.readers.file import InputFile
from causal_etl.readers.tables import html_table
from causal_etl.readers.text.digests import could_be_story
from causal_etl.readers.text.markup import text_of

_TOP = 5  # paragraphs. A label or a date may stand above the headline.


def read_html(html: str, file: InputFile) -> Iterator[Document | Rejected]:
    """The headings of the highest rank are <h1>."""
    headings = headings_in(html)
    heading = next(iter(headings), None)
    if database_of(lines := lines_of(html)):
        yield from read_export(lines, file)
    elif "<table" in html and html_table.is_table_of_articles(html, file.options):
        yield from html_table.read_html(html, file)
    elif len(headings) > 1 and all(each.count(" ") >= 2 and could_be_story(each) for each in headings):
        texts = filter(None, map(text_of, re.split("(?=<h1>)", html)))
        nameless = replace(file, name=file.basename)  # one address cannot be that of each article
        yield from plain.numbered(item for text in texts for item in plain.articles_in(text, nameless))
    else:
        paragraphs = text_of(html).split("\n")
        if heading in paragraphs[:_TOP]:
            paragraphs.insert(0, paragraphs.pop(paragraphs.index(heading)))
        for item in plain.articles_in("\n".join(paragraphs), file):
            is_headed = isinstance(item, Document) and item.text.startswith(f"{heading}\n")
            yield replace(item, title=heading) if is_headed and isinstance(item, Document) else item


def headings_in(html: str) -> list[str]:
    return [text for heading in re.findall("(?s)<h1>(.*?)</h1>", html) if (text := text_of(heading))]
