"""Tells a transcript from other text, and finds who speaks in each stretch of it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from causal_etl.documents import Document, Section
from causal_etl.readers.calls.cover import CALL, company_in, described
from causal_etl.readers.calls.speakers import label_apart, speaker_named
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.text.digests import is_list_of_headlines

RULE = re.compile(r"^[^\S\n]*+(?:[-=_.*] ?){5,}+$", re.M)

_OPERATOR = re.compile(r"\n(?:Operator|OPERATOR)(?::| *\[| *\n)")
_TURN_IN_LINE = re.compile(r"(?<=[a-z\d%]{2}[.?!\]]) (?=((?:[A-Z][\w'’-]*|[A-Z]\.)(?: [A-Z][\w'’-]*| [A-Z]\.){0,3}): )")
_PARTS = {
    "Prepared remarks": re.compile(r"(presentation|prepared remarks|management[ _]discussion( section)?):?", re.I),
    "Q&A": re.compile(r"(questions?[ _-](and|&)[ _-]answers?|q[ _]?(&|and)?[ _]?a)([ _-](session|section))?:?", re.I),
    None: re.compile(r"((conference )?call|company|corporate) participants:?|disclaimer|definitions", re.I),
}
_SPEECH = re.compile(r"\b[a-z]+\b.*[.?!…][\"”’)\]]?$|\b[a-z]+ [a-z]+ [a-z]+\b|^\w+[.?!]$")
_OPENING = 20_000  # characters, within which an operator speaks


def is_transcript(head: str) -> bool:
    """Of the start of a text file."""
    if not (CALL.search(head, 0, 1000) or _OPERATOR.search(f"\n{head[:_OPENING]}")):
        return False
    lines = [" ".join(line.split()) for line in RULE.sub("", head[:_OPENING]).split("\n")]
    return not is_list_of_headlines(list(filter(None, lines))) and bool(_spoken(lines, has_headline=False)[1])


def as_call(document: Document, options: ReadOptions, company: str | None = None) -> Document:
    """With its speakers as headings, and its company and time, if the document is a transcript."""
    text = document.text
    if document.filing or not (CALL.search(text, 0, 300) or _OPERATOR.search(f"\n{text[:_OPENING]}")):
        return document
    if text.count("\n") <= bool(document.title):  # a cell that has lost its line breaks
        text = _TURN_IN_LINE.sub(lambda turn: "\n" if speaker_named(turn[1]) else turn[0], text)
    text, sections = _spoken(RULE.sub("", text).split("\n"), has_headline=bool(document.title))
    if not sections:
        return document
    first_turn = next(section.start for section in sections if section.heading)
    return described(replace(document, text=text, sections=sections), text[:first_turn], options, company)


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
    if any(company_in(line) and "transcript" in line.lower() for line in lines[:3]):
        is_call = bool(turns)
    elif CALL.search(text, 0, 1000):
        is_call = "Operator" in turns or (len(turns) > 1 and are_people)
    else:
        is_call = "Operator" in turns and len(turns) > 1
    return text, sections if is_call else ()


def _sections(lines: list[str], *, has_headline: bool) -> Iterator[Section]:
    """A name in the list of participants has no speech under it, and so starts no turn."""
    yield Section(start=0, name=None, heading=None)
    part, start, follows_speech = None, 0, False
    spoken: set[str] = set()
    label: tuple[int, str] | None = None
    for index, line in enumerate(lines):
        if (named := part_named(line, "")) != "":
            part, label = named, None
            yield Section(start=start, name=part, heading=None)
        elif index >= has_headline and (speaker := speaker_named(line)):
            is_below_name = label and lines[index - 1] == label[1]
            is_firm = follows_speech and line == speaker and speaker not in spoken and " " in speaker
            if not (is_below_name and ("," in line or speaker == "Analyst" or is_firm)):  # not a job or an employer
                label, follows_speech = (start, speaker), bool(spoken) and not label
        elif label and _SPEECH.search(line[-500:]):
            yield Section(start=label[0], name=part, heading=label[1])
            spoken.add(label[1])
            label = None
        start += len(line) + 1
