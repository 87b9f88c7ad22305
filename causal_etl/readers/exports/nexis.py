"""Nexis's articles, in the classic layout ("1 of 2 DOCUMENTS") or in that of Nexis Uni ("End of Document")."""

import re
from collections.abc import Iterator
from itertools import pairwise

from causal_etl.readers.exports.databases import COUNTER
from causal_etl.readers.exports.entries import Entry, ends_with_sentence

_COUNTER = re.compile(COUNTER)
_LENGTH = re.compile(r"(?i)length:\s*[\d,]+\s+words")
_END = "End of Document"
_DATE = re.compile(
    r"(?:[A-Z][a-z]+day,? )?(?P<day>[A-Z][a-z]{2,8}\.? (?:\d\d?,? )?\d{4}|\d\d? [A-Z][a-z]{2,8},? \d{4})"
    r"(?:,? +[A-Z][a-z]+day)?"
    r"(?:,? +(?P<time>\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?(?: [A-Z]{2,4}\b| [A-Za-z ]{4,25} Time)?))?(?P<edition>[, ].*)?"
)
_HEAD_FIELD = re.compile(r"(headline|byline|section|length|dateline|highlight|series|source):\s*(.*)", re.I)
_TAIL_FIELD = re.compile(
    r"(LOAD-DATE|Load-Date|LANGUAGE|GRAPHIC|URL|NOTES|CONTACT|SUBJECT|COMPANY|TICKER|INDUSTRY|PERSON|GEOGRAPHIC"
    r"|ORGANIZATION|PUBLICATION-TYPE|DOCUMENT-TYPE|JOURNAL-CODE|CORRECTION-DATE|Language(?=: [A-Z]{4})):\s*(.*)"
    r"|Classification|Graphic"
)
_COPYRIGHT = re.compile(r"(Copyright|©) |All Rights Reserved", re.I)
_EDITION = re.compile(
    r"(\S+ ){0,3}Edition( ?[-;,] ?)?( ?\S+){0,4}|(\S+ )?Final|Correction Appended|Copyright \d.*", re.I
)
_TICKER = re.compile(r"\b([A-Z][A-Z.]*) \((?:NYSE|NASDAQ|AMEX)\)(?! \([1-7]\d%\))")  # not those named in passing
_LONGEST_HEAD = 40  # lines with text


def entries_in(lines: list[str]) -> Iterator[Entry]:
    if starts := [index for index, line in enumerate(lines) if _COUNTER.fullmatch(line.strip())]:
        for start, end in pairwise([*starts, len(lines)]):
            entry = _entry(lines[start + 1 : end], is_classic=True)
            yield entry._replace(is_whole=entry.is_whole or end < len(lines))
        return
    start = 0
    for index, line in enumerate(lines):
        if line.strip() == _END:
            yield _entry(lines[start:index], is_classic=False)
            start = index + 1
    if any(_HEAD_FIELD.match(line.strip()) for line in lines[start:]):
        is_classic = "Body" not in map(str.strip, lines[start:])
        *others, last = (_entry(part, is_classic=is_classic) for part in _unmarked(lines[start:], is_classic))
        yield from others
        yield last._replace(is_whole=last.is_whole and not start)


def _unmarked(lines: list[str], is_classic: bool) -> list[list[str]]:
    """Articles with no mark between them. Each has its length below its date, and its source above that."""
    filled = [(index, line.strip()) for index, line in enumerate(lines) if line.strip()]
    starts, date = [], None
    for at, (_, text) in enumerate(filled):
        if _is_date(text):
            date = at
        elif date is not None and _LENGTH.match(text):
            starts.append(filled[max(0, date - (1 if is_classic else 2))][0])
            date = None
    return [lines[start:end] for start, end in pairwise([0, *starts[1:], len(lines)])]


def _entry(lines: list[str], *, is_classic: bool) -> Entry:
    texts = [line.strip() for line in lines]
    head_end, start = _classic_head(texts) if is_classic else _uni_head(texts)
    labelled = _field("headline", "\n".join(texts[: 2 * _LONGEST_HEAD]))
    if labelled and (label := next((at for at, text in enumerate(texts) if text.startswith("BODY:")), 0)):
        lines, start = [*lines[:label], texts[label].removeprefix("BODY:"), *lines[label + 1 :]], label
    end = next((at for at in range(start, len(texts)) if _opens_tail(texts, at)), len(texts))
    if end == len(texts):  # with no fields below the text, a copyright notice closes it
        end = next((at for at in range(max(start, end - 10), end) if _COPYRIGHT.match(texts[at])), end)
    dated = [at for at in range(head_end) if _is_date(texts[at])]
    at = (dated[0] if is_classic else dated[-1]) if dated else 0
    above = [text for text in texts[:at] if not _COPYRIGHT.match(text)]
    publisher = next(filter(None, reversed(above)), "")
    if is_classic:  # an edition's name may be set right under the date
        blocks = [block for block in _blocks(texts[at:head_end])[bool(dated) :] if not _EDITION.fullmatch(block)]
        title = next(iter(blocks), "") or next(filter(None, texts[at + 1 : head_end]), "")
    else:
        title = next(reversed(_blocks(above[: len(above) - above[::-1].index(publisher) - 1] if above else [])), "")
    title = labelled or title
    tail = "\n".join(texts[end:])
    date = _DATE.fullmatch(texts[at]) if dated else None
    return Entry(
        id=None,
        title=title,
        body=[line for line in lines[start:end] if line.strip() != title],  # a PDF repeats it on each page
        publisher=publisher,
        dates=[*([f"{date['day']} {date['time'] or ''}", date["day"]] if date else []), _field("load-date", tail)],
        url=_field("url", tail),
        tickers=_TICKER.findall(_field("ticker", tail)),
        is_whole=bool(tail) or ends_with_sentence(lines),
    )


def _classic_head(texts: list[str]) -> tuple[int, int]:
    """Where the fields start, and where the text does. A field may wrap, so it ends at a blank line."""
    filled = [at for at, text in enumerate(texts) if text][:_LONGEST_HEAD]
    first = next((at for at in filled if _HEAD_FIELD.match(texts[at])), None)
    if first is None:
        return (filled[3], filled[3]) if len(filled) > 3 else (0, 0)
    start = first
    for at in filled[filled.index(first) :]:
        field = _HEAD_FIELD.match(texts[at - 1])
        is_wrapped = texts[at - 1] and not (field and field[1].lower() in ("length", "dateline"))
        if not (_HEAD_FIELD.match(texts[at]) or is_wrapped):
            break
        start = at + 1
    return first, start


def _uni_head(texts: list[str]) -> tuple[int, int]:
    """A cover page that lists the articles may come before the first one."""
    if "Body" not in texts:
        return _classic_head(texts)
    body = texts.index("Body")
    top = max(0, body - _LONGEST_HEAD)
    ends = (at for at in range(top, body) if _HEAD_FIELD.match(texts[at]) or _COPYRIGHT.match(texts[at]))
    return next((at for at in ends if any(map(_is_date, texts[max(0, at - 6) : at]))), body), body + 1


def _opens_tail(texts: list[str], at: int) -> bool:
    """A press release has labels such as "CONTACT:" too, with more of its text below them."""
    if not (field := _TAIL_FIELD.fullmatch(texts[at])):
        return False
    following = _blocks(texts[at : at + _LONGEST_HEAD])[1:2]
    is_sure = not field[1] or field[1].upper() in ("LOAD-DATE", "LANGUAGE", "GRAPHIC")
    return is_sure or all(_TAIL_FIELD.fullmatch(block) or _COPYRIGHT.match(block) for block in following)


def _is_date(text: str) -> bool:
    date = _DATE.fullmatch(text) if len(text) < 100 else None
    return date is not None and not re.search(r"\b[a-z]{4}", date["edition"] or "")


def _blocks(texts: list[str]) -> list[str]:
    return [" ".join(block.split()) for block in "\n".join(texts).split("\n\n") if block.strip()]


def _field(name: str, tail: str) -> str:
    match = re.search(rf"^{name}:\s*(.*(?:\n(?![\w-]+:).+)*)", tail, re.I | re.M)
    return " ".join(match[1].split()) if match else ""
