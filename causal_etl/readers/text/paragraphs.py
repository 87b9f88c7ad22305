"""Paragraphs from paged documents, and how they become continuous text again."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from causal_etl.readers import limits
from causal_etl.readers.text.unwrap import BULLET, ENDS_SENTENCE, Joiner, runs_on, starts_small


class Paragraph(NamedTuple):
    text: str
    emphasised: bool = False  # all of it, as headings are


PAGE_BREAK = Paragraph("<PAGE>")

PAGE_NUMBER = re.compile(r"(page )?[-–— (]*([A-Z]-)?(\d{1,3}|[ivx]{1,5})( of \d+)?[-–— ).]*", re.I)
_CONTENTS_LINK = re.compile(r"((back|return) to )?(table of contents|index)", re.I)
_ITEM = re.compile(r"items? ?(\d+[a-k]?)\b")
_MARGIN = 3  # how many paragraphs at a page's edge may be its header or footer
_LOOK_BACK = 6  # how many footnotes and captions may come between the halves of a sentence


def is_sentence(text: str) -> bool:
    """Tells prose from the labels in a table."""
    return text.count(" ") >= (4 if text.endswith((".", '."', ".”")) else 30)


def continuous(paragraphs: Iterable[Paragraph]) -> list[Paragraph]:
    """Without page numbers, running headers and footers, and with the sentences that they split made whole."""
    pages = _pages(paragraphs)
    repeats = Counter(shape for page in pages for shape in {_shape(text) for text, _ in _edges(page)})
    joiner = Joiner("\n".join(paragraph.text for page in pages for paragraph in page))
    often = max(2, min(3, len(pages)), len(pages) // 12)
    # Filings converted from PDF make each printed line an element of its own.
    by_line = sum(starts_small(text) for page in pages for text, _ in page) > sum(map(len, pages)) / 4
    seen: set[str | None] = set()
    current_item = None
    kept: list[Paragraph] = []
    for page in pages:
        edges, top = _edges(page), len(kept)
        for paragraph in page:
            shape = _shape(paragraph.text)
            item = numbered[1] if shape and (numbered := _ITEM.match(shape)) else None
            if paragraph in edges and shape and repeats[shape] >= often:
                # It is a real heading the first time. A list of contents names items early, so theirs is any change.
                is_new = item != current_item if item else shape not in seen
                if not is_new or not (paragraph.emphasised or shape.startswith(("item", "part"))):
                    continue
                seen.add(shape)
            if item:  # one straight after another is in a list of contents
                current_item = None if kept and _ITEM.match(kept[-1].text[:20].lower()) else item
            if (index := _unfinished(kept, paragraph, top, by_line)) is None:
                kept.append(paragraph)
            else:
                kept[index] = kept[index]._replace(text=joiner.join([kept[index].text, paragraph.text]))
                top = -_MARGIN - 1
    return kept


def _pages(paragraphs: Iterable[Paragraph]) -> list[list[Paragraph]]:
    pages: list[list[Paragraph]] = [[]]
    size = 0
    for paragraph in paragraphs:
        size += len(paragraph.text)
        limits.check_size(size, limits.PROSE_BYTES, "the text of one document")
        if paragraph.text == PAGE_BREAK.text or PAGE_NUMBER.fullmatch(paragraph.text):
            pages.append([])
        elif any(map(str.isalnum, paragraph.text)) and not _CONTENTS_LINK.fullmatch(paragraph.text):
            pages[-1].append(paragraph)
    return [page for page in pages if page]


def _edges(page: list[Paragraph]) -> list[Paragraph]:
    return page[:_MARGIN] + page[-_MARGIN:]


def _shape(text: str) -> str | None:
    """What a header or footer keeps from page to page."""
    if len(text) > 120 or (is_sentence(text) and not text.startswith(("See ", "The accompanying", "©"))):
        return None
    return text.lower() if text[:4].lower() in ("item", "note") else re.sub(r"\d+", "", text.lower()).strip()


def _unfinished(kept: list[Paragraph], paragraph: Paragraph, top: int, by_line: bool) -> int | None:
    """The index of the paragraph that this one continues. `top` is where the current page starts."""
    if not kept or BULLET.match(paragraph.text):
        return None
    last = len(kept) - 1
    if starts_small(paragraph.text) and len(kept) - top <= _MARGIN:
        for index in range(top - 1, max(top - _LOOK_BACK, 0) - 1, -1):
            if _is_open(kept[index]):
                return index
    if len(kept[last].text) > 40 and runs_on(kept[last].text, paragraph.text):
        return last if kept[last].emphasised == paragraph.emphasised else None
    may_continue = by_line or (len(kept) == top and is_sentence(paragraph.text))
    return last if may_continue and _is_open(kept[last]) and not paragraph.emphasised else None


def _is_open(paragraph: Paragraph) -> bool:
    return len(paragraph.text) > 60 and not paragraph.emphasised and not ENDS_SENTENCE.search(paragraph.text[-12:])
