"""HTML as paragraphs, streamed: inline tags never split a word, and tables of figures are left out."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from causal_etl.readers.text import styles
from causal_etl.readers.text.characters import one_line
from causal_etl.readers.text.embedded import as_written
from causal_etl.readers.text.paragraphs import PAGE_BREAK, Paragraph, is_sentence
from causal_etl.readers.text.raised import raised, settle
from causal_etl.readers.text.subheads import is_glued
from causal_etl.readers.text.typewritten import paragraphs_in
from causal_etl.readers.text.unwrap import rejoined

_BLOCK = re.compile(
    r"p|div|br|hr|li|[uod]l|d[dt]|h\d|pre|center|blockquote|section|article|(fig)?caption|table|t[rdh]|body"
    r"|figure|aside|header|footer|nav|main"
)
_HIDDEN = {"script", "style", "title", "noscript", "template", "svg", "ix:header"}
_HIDDEN_STYLE = re.compile(r"display: ?none|mso-hide: ?all", re.I)
_EMPHASIS = re.compile(r"b|strong|i|em|u|h\d")
_EMPHASIS_STYLE = re.compile(r"font(-weight)?: ?(bold|[6-9]00)|italic|underline", re.I)
_PAGE_STYLE = re.compile(r"break-(before|after): ?(always|page)", re.I)
_BLANK_LINE = re.compile(r"\S[ \t]*\n[ \t]*\n\s*(?=\S)")
_FIGURE = re.compile(r"[-–—$€£(+ ]*\d[\d,. ]*[%)x ]*|[A-Z]-\d+")


Cell = list[Paragraph]


def text_of(html: str) -> str:
    """The paragraphs of an article's body, one to a line. A <br> in mid-sentence only wraps it."""
    return rejoined(paragraph.text for paragraph in paragraphs_of([html]) if paragraph != PAGE_BREAK)


def inline_text_of(html: str) -> str:
    """The words of a text that has only inline tags, with its line breaks."""
    nests: list[list[str]] = [[]]
    root = etree.HTML(f"<pre>{as_written(html.replace(chr(0), ''))}</pre>", etree.HTMLParser(huge_tree=True))
    for event, element in etree.iterwalk(root, events=("start", "end")):
        if event == "start":
            nests.append([element.text or ""])
            continue
        words = "".join(nests.pop())
        is_unseen, is_raised, _ = _looks(element.tag, *element.items())
        nests[-1] += ["" if is_unseen else raised(words) if is_raised else words, element.tail or ""]
    return settle("".join(nests[0]))


def paragraphs_of(chunks: Iterable[str], facts: dict[str, str] | None = None) -> Iterator[Paragraph]:
    """`facts` is filled with the cover-page facts that inline XBRL tags, such as "DocumentType"."""
    collector = _Collector({} if facts is None else facts)
    parser = etree.HTMLParser(target=collector, huge_tree=True)
    parser.feed("<html>")
    for chunk in chunks:
        # Whatever follows an early </html> would be dropped, and filings made of joined pages have many.
        parser.feed(as_written(re.sub(r"(?i)</(html|body)>|\x00", "", chunk)))
        yield from collector.drain()
    parser.close()
    yield from collector.drain()


@lru_cache(maxsize=1024)
def _looks(tag: str, *attributes: tuple[str, str]) -> tuple[bool, bool, bool]:
    """Whether an inline element is unseen, raised, and set apart. A filing repeats a few styles many times."""
    given = dict(attributes)
    return styles.is_unseen(tag, given), styles.is_raised(tag, given), styles.stands_apart(given)


@lru_cache(maxsize=1024)
def _is_unseen_block(tag: str, *attributes: tuple[str, str]) -> bool:
    return styles.is_unseen_block(tag, dict(attributes))


class _Element(NamedTuple):
    hidden: bool = False
    unseen: bool = False  # its own words, and not those of the blocks in it: a wrapper may have any class
    emphasised: bool = False
    preformatted: bool = False
    facts: tuple[str, ...] = ()
    raised_from: int | None = None  # the index of its first piece of text
    is_box: bool = False  # a <div> or the <body>, which may be all the markup around a typewritten text


class _Collector:
    """An lxml parser target."""

    def __init__(self, facts: dict[str, str]) -> None:
        self._facts = facts
        self._open = [_Element()]
        self._tables: list[list[list[Cell]]] = []
        self._pieces: list[str] = []
        self._all_emphasised = True
        self._has_inline_tags = False
        self._done: list[Paragraph] = []

    def drain(self) -> list[Paragraph]:
        done, self._done = self._done, []
        return done

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        style = attributes.get("style", "")
        parent = self._open[-1]
        is_block = bool(_BLOCK.fullmatch(tag))
        is_unseen, is_raised, stands_apart = (False,) * 3 if is_block else _looks(tag, *attributes.items())
        self._has_inline_tags = self._has_inline_tags or not is_block
        if is_block:
            self._end_paragraph()
            if not self._tables and (tag == "hr" or _PAGE_STYLE.search(style)):
                self._emit([PAGE_BREAK])
        elif stands_apart and not is_raised:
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
                hidden=parent.hidden or is_unseen or tag in _HIDDEN or bool(_HIDDEN_STYLE.search(style)),
                unseen=_is_unseen_block(tag, *attributes.items()) if is_block and tag != "br" else parent.unseen,
                emphasised=parent.emphasised or bool(_EMPHASIS.fullmatch(tag) or _EMPHASIS_STYLE.search(style)),
                preformatted=parent.preformatted or tag == "pre",
                facts=parent.facts + fact,
                raised_from=len(self._pieces) if is_raised else None,
                is_box=tag in ("div", "body"),
            )
        )

    def data(self, text: str) -> None:
        element = self._open[-1]
        for fact in element.facts:
            self._facts[fact] = self._facts.get(fact, "") + text
        if not (element.hidden or element.unseen):
            if self._all_emphasised and not element.emphasised and is_glued("".join(self._pieces[-3:]), text):
                self._end_paragraph()
            self._pieces.append(text)
            if not element.emphasised and any(character.isalnum() for character in text):
                self._all_emphasised = False

    def end(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag):
            self._end_paragraph()
        elif (first := self._open[-1].raised_from) is not None and self._pieces[first:]:
            self._pieces[first:] = [raised("".join(self._pieces[first:]))]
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
        is_typewritten = self._open[-1].is_box and not self._has_inline_tags and len(_BLANK_LINE.findall(text)) >= 3
        if self._open[-1].preformatted or is_typewritten:
            self._emit(list(paragraphs_in(text)))
        elif text := one_line(" ".join(text.split())):
            self._emit([Paragraph(text, self._all_emphasised)])
        self._pieces.clear()
        self._has_inline_tags = False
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
