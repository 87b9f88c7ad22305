"""HTML as paragraphs, streamed: inline tags never split a word, and tables of figures are left out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lxml import etree

from causal_etl.readers.text.characters import one_line
from causal_etl.readers.text.paragraphs import PAGE_BREAK, Paragraph, is_sentence
from causal_etl.readers.text.typewritten import paragraphs_in
from causal_etl.readers.text.unwrap import runs_on

_BLOCK = re.compile(r"p|div|br|hr|li|[uod]l|d[dt]|h\d|pre|center|blockquote|section|article|caption|table|t[rdh]|body")
_HIDDEN = {"script", "style", "title", "noscript", "template", "svg", "ix:header"}
_HIDDEN_STYLE = re.compile(r"display: ?none", re.I)
_EMPHASIS = re.compile(r"b|strong|i|em|u|h\d")
_EMPHASIS_STYLE = re.compile(r"font(-weight)?: ?(bold|[6-9]00)|italic|underline", re.I)
_SPACED_STYLE = re.compile(r"(padding|margin)-left: ?[1-9]|inline-block", re.I)
_PAGE_STYLE = re.compile(r"break-(before|after): ?(always|page)", re.I)
_FIGURE = re.compile(r"[-–—$€£(+ ]*\d[\d,. ]*[%)x ]*|[A-Z]-\d+")


Cell = list[Paragraph]


def text_of(html: str) -> str:
    """The paragraphs of an article's body, one to a line. A <br> in mid-sentence only wraps it."""
    lines: list[str] = []
    for paragraph in paragraphs_of([html]):
        if lines and paragraph != PAGE_BREAK and runs_on(lines[-1], paragraph.text):
            lines[-1] += f" {paragraph.text}"
        elif paragraph != PAGE_BREAK:
            lines.append(paragraph.text)
    return "\n".join(lines)


def paragraphs_of(chunks: Iterable[str], facts: dict[str, str] | None = None) -> Iterator[Paragraph]:
    """`facts` is filled with the cover-page facts that inline XBRL tags, such as "DocumentType"."""
    collector = _Collector({} if facts is None else facts)
    parser = etree.HTMLParser(target=collector, huge_tree=True)
    parser.feed("<html>")
    for chunk in chunks:
        # Whatever follows an early </html> would be dropped, and filings made of joined pages have many.
        parser.feed(re.sub(r"(?i)</(html|body)>|\x00", "", chunk))
        yield from collector.drain()
    parser.close()
    yield from collector.drain()


class _Element(NamedTuple):
    hidden: bool = False
    emphasised: bool = False
    preformatted: bool = False
    facts: tuple[str, ...] = ()


class _Collector:
    """An lxml parser target."""

    def __init__(self, facts: dict[str, str]) -> None:
        self._facts = facts
        self._open = [_Element()]
        self._tables: list[list[list[Cell]]] = []
        self._pieces: list[str] = []
        self._all_emphasised = True
        self._done: list[Paragraph] = []

    def drain(self) -> list[Paragraph]:
        done, self._done = self._done, []
        return done

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        style = attributes.get("style", "")
        parent = self._open[-1]
        if _BLOCK.fullmatch(tag):
            self._end_paragraph()
            if not self._tables and (tag == "hr" or _PAGE_STYLE.search(style)):
                self._emit([PAGE_BREAK])
        elif _SPACED_STYLE.search(style):
            self._pieces.append(" ")
        if tag == "table":
            self._tables.append([[[]]])
        elif tag == "tr" and self._tables:
            self._tables[-1].append([[]])
        elif tag in ("td", "th") and self._tables:
            self._tables[-1][-1].append([])
        name = attributes.get("name", "")
        fact = (name[4:],) if name.startswith("dei:") and name[4:] not in self._facts else ()
        self._open.append(
            _Element(
                hidden=parent.hidden or tag in _HIDDEN or bool(_HIDDEN_STYLE.search(style)),
                emphasised=parent.emphasised or bool(_EMPHASIS.fullmatch(tag) or _EMPHASIS_STYLE.search(style)),
                preformatted=parent.preformatted or tag == "pre",
                facts=parent.facts + fact,
            )
        )

    def data(self, text: str) -> None:
        element = self._open[-1]
        for fact in element.facts:
            self._facts[fact] = self._facts.get(fact, "") + text
        if not element.hidden:
            self._pieces.append(text)
            if not element.emphasised and any(character.isalnum() for character in text):
                self._all_emphasised = False

    def end(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag):
            self._end_paragraph()
        if tag == "table" and self._tables:
            self._emit(list(_prose_of(self._tables.pop())))
        if len(self._open) > 1:
            self._open.pop()

    def close(self) -> None:
        self._end_paragraph()
        while self._tables:
            self.end("table")

    def _end_paragraph(self) -> None:
        text = "".join(self._pieces)
        if self._open[-1].preformatted:
            self._emit(list(paragraphs_in(text)))
        elif text := one_line(" ".join(text.split())):
            self._emit([Paragraph(text, self._all_emphasised)])
        self._pieces.clear()
        self._all_emphasised = True

    def _emit(self, paragraphs: list[Paragraph]) -> None:
        (self._tables[-1][-1][-1] if self._tables else self._done).extend(paragraphs)


def _prose_of(table: list[list[Cell]]) -> Iterator[Paragraph]:
    """All of a table that lays out text, such as bullets or a heading; only the sentences of a table of figures."""
    rows = [filled for row in table if (filled := [cell for cell in row if cell])]
    with_figures = sum(any(_FIGURE.fullmatch(cell[0].text) for cell in row[1:]) for row in rows)
    for row in rows:
        paragraphs = [paragraph for cell in row for paragraph in cell]
        if with_figures and with_figures >= len(rows) / 4:
            yield from (paragraph for paragraph in paragraphs if is_sentence(paragraph.text))
        elif len(row) > 1 and len(row[0]) == 1 and len(row[0][0].text) <= 12:  # a bullet, or "Item 2."
            label, first, *rest = paragraphs
            yield Paragraph(f"{label.text} {first.text}", first.emphasised)
            yield from rest
        else:
            yield from paragraphs
