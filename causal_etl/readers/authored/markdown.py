"""Markdown, with the YAML front matter that site generators and web clippers put above it."""

import re
from collections.abc import Iterator
from dataclasses import replace

import yaml
from markdown_it import MarkdownIt

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits, plain
from causal_etl.readers.articles import dated
from causal_etl.readers.authored.converted import read_html
from causal_etl.readers.dates.datelines import printed_date
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.tables.records import Record, documents
from causal_etl.readers.text import one_line
from causal_etl.readers.text.markup import text_of

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\s*[\w-]+:.{0,20000}?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S)
_FOOTNOTE_MARK = re.compile(r"\[\^[\w-]+\]:?")
_FENCED_CODE = re.compile(r'<pre><code class="language-(?!te?xt)[^<]*</code></pre>')
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.PAGE_BYTES, "a Markdown file")
    with file.open() as stream:
        text = stream.read().replace("\xa0", " ").replace("\x00", "")
    front = _FRONT_MATTER.match(text)
    html = _PARSER.render(_FOOTNOTE_MARK.sub("", text[front.end() if front else 0 :]))
    html = re.sub(r"<s>[^<]*</s>", "", _FENCED_CODE.sub("", html))
    headings = [text_of(heading) for heading in re.findall("<h1>(.*)</h1>", html)]
    heading = next(iter(headings), None)
    if not front and len(headings) > 1 and all(each.count(" ") >= 2 for each in headings):  # and not "Outlook"
        yield from _several(re.split("(?=<h1>.*</h1>)", html), file)
        return
    if not front:
        yield from read_html(html, heading, file)
        return
    fields = _fields(front[1])
    record = Record("file", {"id": file.basename, "heading": heading or ""} | fields | {"body": text_of(html)})
    for item in documents(lambda: iter([record]), file):
        if isinstance(item, Document) and not item.published_at:
            item = dated(item, printed_date(item.text))
        yield as_release(item) if isinstance(item, Document) else item


def _several(parts: list[str], file: InputFile) -> Iterator[Document | Rejected]:
    items = (item for part in parts if (text := text_of(part)) for item in plain.articles_in(text, file))
    for number, item in enumerate(items, start=1):
        item = replace(item, position=f"article {number}")
        yield replace(item, id=f"#{number}", numbered=True, global_id=None) if isinstance(item, Document) else item


def _fields(front_matter: str) -> dict[str, str | list[str]]:
    """As they are written: YAML's own types would drop a date's zone, and make the ticker ON a boolean."""
    try:
        loaded = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise Unreadable("damaged", f"The front matter is not valid YAML: {one_line(str(error))}") from None
    fields: dict[str, str | list[str]] = {}
    for name, value in loaded.items() if isinstance(loaded, dict) else ():
        if isinstance(value, str):
            fields["url" if name == "source" and value.startswith("http") else name] = value
        elif isinstance(value, list):
            fields[name] = [part for part in value if isinstance(part, str)]
    return fields
