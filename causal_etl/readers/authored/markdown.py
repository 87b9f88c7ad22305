"""Markdown, with the YAML or TOML front matter that site generators and web clippers put above it."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import dated
from causal_etl.readers.authored.converted import headings_in, read_html
from causal_etl.readers.dates.datelines import printed_date
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.plain import numbered
from causal_etl.readers.tables.records import Record, documents
from causal_etl.readers.text import one_line
from causal_etl.readers.text.markup import text_of

_FRONT_MATTER = re.compile(
    r"\s*(?:---[ \t]*\n(?P<yaml>\s*[\w-]+:.{0,20000}?)\n(?:---|\.\.\.)|\+\+\+[ \t]*\n(?P<toml>.{1,20000}?)\n\+\+\+)"
    r"[ \t]*(?:\n|\Z)",
    re.S,
)
_NEXT_FILE = re.compile(r"\n(?=(?:---|\+\+\+)\n(?:[\w-]+ ?[:=].*\n){0,30}?title ?[:=])")  # joined end to end
_NOT_WORDS = re.compile(r"\[\^[\w-]+\]:?|\{\{[<%][^{}\n]*\}\}|\{%[^{}\n]*%\}")  # footnote marks, and templates' tags
_FENCED_CODE = re.compile(r'<pre><code class="language-(?!te?xt)[^<]*</code></pre>')
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.PAGE_BYTES, "a Markdown file")
    with file.open() as stream:
        text = stream.read().replace("\xa0", " ").replace("\x00", "")
    first, *others = _NEXT_FILE.split(text.lstrip())
    if not others or not _FRONT_MATTER.match(first):
        return _read(text, file)
    return numbered(item for part in (first, *others) for item in _read(part, file))


def _read(text: str, file: InputFile) -> Iterator[Document | Rejected]:
    front = _FRONT_MATTER.match(text)
    html = _PARSER.render(_NOT_WORDS.sub("", text[front.end() if front else 0 :]))
    html = re.sub(r"<s>[^<]*</s>", "", _FENCED_CODE.sub("", html))
    if not front:
        yield from read_html(html, file)
        return
    fields = _toml_fields(front["toml"]) if front["toml"] else _fields(front["yaml"])
    heading = next(iter(headings_in(html)), "")
    record = Record("file", {"id": file.basename, "heading": heading} | fields | {"body": text_of(html)})
    for item in documents(lambda: iter([record]), file):
        if isinstance(item, Document) and not item.published_at:
            item = dated(item, printed_date(item.text))
        yield as_release(item) if isinstance(item, Document) else item


def _toml_fields(front_matter: str) -> dict[str, Any]:
    try:
        return tomllib.loads(front_matter)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise Unreadable("damaged", f"The front matter is not valid TOML: {error}") from None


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
