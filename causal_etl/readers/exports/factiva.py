"""Factiva's articles, with field codes ("Full Article/Report plus Indexing") or without."""

import re
from collections.abc import Iterator

from causal_etl.readers.dates.datelines import DATE
from causal_etl.readers.exports.databases import ACCESSION, SUMMARY_LINE
from causal_etl.readers.exports.entries import Entry, ends_with_sentence

_HEAD_CODES = "CLM SE HD CR BY WC PD ET SN SC NGC GC ED PG VOL LA CY".split()  # noqa: SIM905
_TAIL_CODES = "ART CT RF CO FDS IN NS RE IPC IPD PUB AN".split()  # noqa: SIM905
_CODED = re.compile(rf"\s*({'|'.join([*_HEAD_CODES, 'LP', 'TD', *_TAIL_CODES])}):?(?:\s+(.*))?")
_ALSO_WORDS = ("ART", "CT", "CO", "FDS", "IN", "NS", "RE")  # or tickers, with which a sentence may start
_INDEXING = re.compile(r"\S+ ?: ")
_ACCESSION = re.compile(rf"\s*(?:AN\s+)?{ACCESSION}")
_WORD_COUNT = re.compile(r"[\d,]+ words")
_DAY = re.compile(rf"{DATE}|\d\d?[/.-]\d\d?[/.-]\d{{2,4}}", re.I)
_CLOCK = re.compile(r"\d\d?:\d\d( ?[AP]M)?( [A-Z]{2,4})?")
_COPYRIGHT = re.compile(r"copyright|©|\(c\)|all rights reserved", re.I)
_NAMES = r"(?:[A-Z][\w.'’-]*,? (?:and |in |& )?){1,9}[A-Z][\w'’-]+"
_BYLINE = re.compile(rf"(?i:by |from our )|{_NAMES}$|.*\b(?i:correspondent|reporters?|editor|writers?|staff)$")
_SECTION = re.compile(
    r"(\W*+(and|of|the|on|business|city|comment|companies|company|corporate|economy|europe|features?|financ\w+|front"
    r"|general|global|heard|home|industry|international|investing|local|markets?|money|national|news|opinion|page"
    r"|politics|report|review|section|street|tech\w*|u\.?[ks]|world)\b)++\W*",
    re.I,
)
_LONGEST_HEAD = 14  # lines, from the word count to the copyright


def entries_in(lines: list[str]) -> Iterator[Entry]:
    is_coded = any((coded := _CODED.fullmatch(line)) and coded[1] == "PD" for line in lines[:2000])
    return _coded(lines) if is_coded else _uncoded([part for line in lines for part in _set_out(line)])


def _set_out(line: str) -> list[str]:
    """The "Headline and Lead" view has the head's fields on one line."""
    if not (head := line.endswith("(English)") and re.fullmatch(SUMMARY_LINE, line.strip())):
        return [line]
    source, clock, day, words = head.groups()
    return [words, day, clock or "", source, "English"]


def _coded(lines: list[str]) -> Iterator[Entry]:
    fields: dict[str, list[str]] = {}
    code = ""
    for index, line in enumerate(lines):
        coded = _CODED.fullmatch(line)
        if coded and coded[1] in ("CLM", "SE", "HD") and "PD" in fields and _opens_article(lines, index):
            yield _entry(fields)
            fields, code = {}, ""
        if coded and _is_field(coded, code, fields):
            code, line = coded[1], coded[2] or ""
        fields.setdefault(code, []).append(line)
    yield _entry(fields)._replace(is_whole=code in _TAIL_CODES or ends_with_sentence(lines))


def _opens_article(lines: list[str], index: int) -> bool:
    """Whether the date's code follows, and no second headline: "HD" is also Home Depot."""
    codes = [coded[1] for line in lines[index : index + 30] if (coded := _CODED.fullmatch(line))]
    head = codes[: codes.index("PD")] if "PD" in codes else ["none"]
    return set(head) <= set(_HEAD_CODES) and len(set(head)) == len(head)


def _is_field(coded: re.Match[str], current: str, fields: dict[str, list[str]]) -> bool:
    code, value = coded[1], coded[2] or ""
    if code in fields:
        return False
    if current not in ("LP", "TD"):
        return True
    if code == "AN":
        return not value or bool(_ACCESSION.match(value)) or " " not in value
    is_label = code not in _ALSO_WORDS or not value or _INDEXING.match(value) or coded.string.strip()[len(code)] == "\t"
    return code not in _HEAD_CODES and bool(is_label)


def _entry(fields: dict[str, list[str]]) -> Entry:
    def value(code: str) -> str:
        return " ".join(" ".join(fields.get(code, [])).split())

    accession = value("AN").removeprefix("Document ").partition(" ")[0]
    return Entry(
        id=f"factiva:{accession}" if accession else None,
        title=value("HD"),
        body=[*fields.get("LP", []), "", *fields.get("TD", [])],
        publisher=value("SN"),
        dates=[f"{value('PD')} {value('ET')}".strip(), value("PD")],
    )


def _uncoded(lines: list[str]) -> Iterator[Entry]:
    start = 0
    for index, line in enumerate(lines):
        if accession := _ACCESSION.fullmatch(line):
            yield _from_layout(lines[start:index], f"factiva:{accession[1]}")
            start = index + 1
    if any(_WORD_COUNT.fullmatch(line.strip()) for line in lines[start:]):
        yield _from_layout(lines[start:], None)._replace(is_whole=False)


def _from_layout(lines: list[str], id: str | None) -> Entry:
    """The order is section, headline, byline, word count, day, time, source, its codes, language, copyright."""
    filled = [(index, line.strip()) for index, line in enumerate(lines) if line.strip()]
    texts = [text for _, text in filled]
    count = next((at for at, text in enumerate(texts[:-2]) if _WORD_COUNT.fullmatch(text)), None)
    if count is None:
        return Entry(id=id, title="", body=lines, publisher="", dates=[])
    head = texts[count + 1 : count + _LONGEST_HEAD]
    clock = head[1] if _CLOCK.fullmatch(head[1]) else ""
    source = 2 if clock else 1
    language = next((at for at, text in enumerate(head) if text == "English"), source)
    last = next((at for at in range(len(head)) if at > source and _COPYRIGHT.search(head[at][:200])), language)
    if last > language + 1 > source + 1:  # a copyright in the article, below a head that has none
        last = language
    return Entry(
        id=id,
        title=_headline(texts[max(0, count - 4) : count]),
        body=lines[filled[count + 1 + last][0] + 1 :],
        publisher=head[source] if source < len(head) else "",
        dates=[f"{head[0]} {clock}".strip(), head[0]] if _DAY.search(head[0]) else [],
    )


def _headline(above: list[str]) -> str:
    """Nothing marks it in plain text, but only a byline comes after it."""
    if marked := [text[3:] for text in above if text.startswith("HD ")]:
        return marked[-1]
    if len(above) > 1 and _BYLINE.match(above[-1]):  # or a headline in title case, below a section's name
        is_below_headline = " " in above[-2] and not _SECTION.fullmatch(above[-2][:80])
        if is_below_headline or above[-1][:3].lower() == "by ":
            return above[-2]
    return above[-1] if above else ""
