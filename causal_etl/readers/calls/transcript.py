"""What a transcript says of itself: the company, the time of the call, and who speaks in each stretch."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from causal_etl.documents import Document, Filing, Section
from causal_etl.readers.articles import tickers_in
from causal_etl.readers.calls.speakers import label_apart, speaker_named
from causal_etl.readers.dates import Dates, Moment
from causal_etl.readers.dates.datelines import DATE
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.text.digests import is_list_of_headlines

CALL = re.compile(r"\b(?:earnings|results|conference|analyst|investor)s? (?:conference )?call\b|\btranscript\b", re.I)
RULE = re.compile(r"^[^\S\n]*+(?:[-=_.*] ?){5,}+$", re.M)

_OPERATOR = re.compile(r"\n(?:Operator|OPERATOR)(?::| *\[| *\n)")
_PERIOD = (
    r"(?:[QH][1-4]|[1-4]Q|FQ[1-4]|FY|(?:first|second|third|fourth)[- ]quarter|(?:full|half)[- ]year|fiscal|20\d\d)"
)
_PERIODS = rf"(?:{_PERIOD}(?: ?'?\d\d(?:\d\d)?)?\b[ ,-]*(?:and |& )?)+"
_TITLES = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_PERIODS}(?P<company>.+?) (?:earnings|results|conference)\b",  # "Q1 2024 Acme Inc Earnings Call"
        rf"(?P<company>.+?)(?:'s?|’s?)?(?: \(.*?\).*?| \w+:\w.*?|[,:]| [-–—|])? {_PERIODS}",  # "Acme (ACM) Q1 2024"
        r"(?P<company>.+?)(?:'s?|’s?)?(?: \(.*?\))? (?:earnings|results) (?:conference )?call",
    )
]
_TITLE_LABEL = re.compile(r"^(?:(?:edited |corrected |final |full )?transcript(?: of|:| -)|title:|event:) ", re.I)
_TICKER = r"[A-Z]{1,5}(?:\.[A-Z]{1,2})?"
_SYMBOL = re.compile(
    rf"\(((?:[A-Za-z]+: ?)?{_TICKER})(?: [-+]?[\d.]+%)?\)|\b(?:NYSE|Nasdaq\w*):({_TICKER})\b"
    r"|(?:^|Transcript of )([A-Z]{1,5})(?:\.[NOQ]+)?(?: - | earnings)"
)
_LABELLED_COMPANY = re.compile(r"^company(?: name)?: (.{2,100})$", re.I | re.M)
_LABELLED_SYMBOL = re.compile(
    rf"^(?i:(?:company )?(?:ticker|symbol)): ((?:[A-Z]+: ?)?{_TICKER})(?: US(?: Equity)?)?$", re.M
)
# The company above the rest of the title, and the day above the time.
_SPLIT_LINES = [
    re.compile(
        rf"^((?![^\n]*(?:\d{{4}}|:\s\w+\s|transcript))[^\n]{{2,80}})\n(?={_PERIODS}(?:earnings|results))", re.I | re.M
    ),
    re.compile(r"(\d\d)\n(?:time: )?(?=\d\d?:\d\d)", re.I),
]
_WHEN = re.compile(
    rf"(?:(?:event |call )?date(?:/time| and time)?: ?|call |\w+day,? )*"
    rf"(?P<day>{DATE}|\d\d?-[A-Za-z]{{3}}-(?:\d\d){{1,2}}|\d\d?/\d\d?/\d{{4}})"
    r"(?:(?:,| /| [-–—|@]|,? at)? "
    r"(?P<time>\d\d?(?:[:.]\d\d(?::\d\d)?)? ?(?:[ap]\.?m\.?)?(?: \(?[A-Za-z ]{2,25}\)?)?))?$",
    re.I,
)
_BEFORE_DATE = re.compile(r"\b(call|transcript|held|published)\b", re.I)
_PARTS = {
    "Prepared remarks": re.compile(r"(presentation|prepared remarks|management[ _]discussion( section)?):?", re.I),
    "Q&A": re.compile(r"(questions?[ _-](and|&)[ _-]answers?|q ?(&|and) ?a)([ _-](session|section))?:?", re.I),
    None: re.compile(r"((conference )?call|company|corporate) participants:?|disclaimer|definitions", re.I),
}
_SPEECH = re.compile(r"\b[a-z]+\b.*[.?!…][\"”’)\]]?$|\b[a-z]+ [a-z]+ [a-z]+\b|^\w+[.?!]$")
_OPENING = 20_000  # characters, within which an operator speaks
_TOP = 12  # lines


def is_transcript(head: str) -> bool:
    """Of the start of a text file."""
    if not (CALL.search(head, 0, 1000) or _OPERATOR.search(f"\n{head[:_OPENING]}")):
        return False
    lines = [" ".join(line.split()) for line in RULE.sub("", head[:_OPENING]).split("\n")]
    return not is_list_of_headlines(list(filter(None, lines))) and bool(_spoken(lines, has_headline=False)[1])


def as_call(document: Document, options: ReadOptions) -> Document:
    """With its speakers as headings, and its company and time, if the document is a transcript."""
    text = document.text
    if document.filing or not (CALL.search(text, 0, 300) or _OPERATOR.search(f"\n{text[:_OPENING]}")):
        return document
    text, sections = _spoken(RULE.sub("", text).split("\n"), has_headline=bool(document.title))
    if not sections:
        return document
    first_turn = next(section.start for section in sections if section.heading)
    return described(replace(document, text=text, sections=sections), text[:first_turn], options)


def described(call: Document, top: str, options: ReadOptions, company: str | None = None) -> Document:
    """With what its top lines say. A date that the file gives elsewhere stands, unless they add the time to it."""
    for split in _SPLIT_LINES:
        top = split.sub(r"\1 ", top[:3000])
    lines = top.split("\n")[:_TOP]
    names = filter(None, (*_LABELLED_COMPANY.findall(top), *map(company_in, lines)))
    company = company or min(names, key=lambda name: name.isupper() and " " not in name, default=None)  # not "NRV"
    titles = (line for line in lines if CALL.search(line))
    symbols = [
        *_LABELLED_SYMBOL.findall(top),
        *(each[1] or each[2] or each[3] for each in map(_SYMBOL.search, titles) if each),
    ]
    held = next(filter(None, (held_at(line, options) for line in lines)), None)
    if held and call.published_at and not (call.published_precision == "day" and call.published_at <= held.at):
        held = None
    return replace(
        call,
        filing=Filing(company=company) if company else None,
        tickers=call.tickers or tickers_in(symbols)[:1],
        published_at=held.at if held else call.published_at,
        published_precision=held.precision if held else call.published_precision,
    )


def company_in(line: str) -> str | None:
    """The company in a call's title."""
    if len(line) > 200 or not re.search(r"\b(earnings|results|conference)\b.*\b(call|transcript)\b", line, re.I):
        return None
    line = _TITLE_LABEL.sub("", re.sub(r"^[A-Z.]{1,8} - ", "", line))
    match = next(filter(None, (title.match(line) for title in _TITLES)), None)
    name = match["company"].strip(" ,-–—") if match else ""
    is_name = name[:2] != name[:2].lower() and not re.search(r" (?!(and|of|de|plc)\b)[a-z]", name)
    return name if is_name and not re.match(rf"{_PERIOD}|(earnings|results|conference)\b", name, re.I) else None


def held_at(line: str, options: ReadOptions) -> Moment | None:
    """The date that ends a line: alone, or after the call's title."""
    when = _WHEN.search(line) if len(line) < 200 else None
    before = line[: when.start()] if when else ""
    if not when or (before and not _BEFORE_DATE.search(before)) or re.search(r"(?i)\bend(ed|ing)\W*$", before):
        return None
    dates = Dates(options)
    return dates.read_or_none(f"{when['day']} {when['time'] or ''}") or dates.read_or_none(when["day"])


def opening(speech: str) -> list[str]:
    """A turn's first lines. One that starts small needs a blank line above, or it would continue the last sentence."""
    return ["", speech] if speech[0].islower() else [speech]


def part_named(text: str, otherwise: str | None) -> str | None:
    return next((name for name, heading in _PARTS.items() if heading.fullmatch(text)), otherwise)


def _spoken(lines: list[str], *, has_headline: bool) -> tuple[str, tuple[Section, ...]]:
    """The text with each speaker's label on a line of its own, and its sections, which are none if nobody speaks."""
    lines = [*lines[:has_headline], *(part for line in lines[has_headline:] if line for part in label_apart(line))]
    lines[1:] = [
        part for above, line in pairwise(lines) for part in (opening(line) if speaker_named(above) else [line])
    ]
    text = "\n".join(lines)
    sections = tuple({each.start: each for each in _sections(lines, has_headline=has_headline)}.values())
    turns = [section.heading for section in sections if section.heading]
    # Subheads in title case look like names, but none comes twice, and none has a job or a colon after it.
    labels = [(name, line) for line in lines[has_headline:] if (name := speaker_named(line))]
    are_people = len(dict(labels)) < len(labels) or sum(len(name) < len(line) for name, line in labels) > 1
    if CALL.search(text, 0, 1000):
        is_call = bool(turns) and (are_people or "Operator" in turns)
    else:
        is_call = len(turns) > 1 and "Operator" in turns
    return text, sections if is_call else ()


def _sections(lines: list[str], *, has_headline: bool) -> Iterator[Section]:
    """A name in the list of participants has no speech under it, and so starts no turn."""
    yield Section(start=0, name=None, heading=None)
    part, start = None, 0
    label: tuple[int, str] | None = None
    for index, line in enumerate(lines):
        if (named := part_named(line, "")) != "":
            part, label = named, None
            yield Section(start=start, name=part, heading=None)
        elif index >= has_headline and (speaker := speaker_named(line)):
            if not (label and lines[index - 1] == label[1] and ("," in line or speaker == "Analyst")):  # not a job
                label = start, speaker
        elif label and _SPEECH.search(line[-500:]):
            yield Section(start=label[0], name=part, heading=label[1])
            label = None
        start += len(line) + 1
