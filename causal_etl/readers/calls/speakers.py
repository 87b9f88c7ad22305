"""The lines of a transcript that say who speaks next."""

import re

from causal_etl.readers.word_lists import lists_beside

LISTS = lists_beside(__file__)

_UNNAMED = set(LISTS["unnamed"])
_OFFICERS = ("CEO", "CFO", "COO")
_NOT_NAMES = set(LISTS["not_names"].split())
_WORD = r"[A-ZÀ-ÖØ-Þ][\w'’.-]*"
_NAME = rf"{_WORD}(?: (?:{_WORD}|van|von|de[rnl]?|d[aiu]|l[ae]|bin|al)\b\.?){{0,4}}"
# "Jane Roe", "A - Jane Roe", "Jane Roe -- Treasurer", "Jane Roe, Acme Inc - CFO [2]", "<Q - Jane Roe - Big Bank>"
_LABEL = re.compile(
    rf"[<\[]?(?:[QA] ?[-–—:] ?)?(?P<name>Speaker[ _]\d\d?|SPEAKER[ _]\d\d?|{_NAME})"
    r"(?P<role>(?:,| [-–—|]+| ?[–—]| \(| \{) ?[^a-z\s].{0,150}?)?[>\]]?(?: \[\d+\])?:?"
)
_TIME_CODE = re.compile(r"^[\[(]?\d\d?(:\d\d){1,2}[\])]? | [\[(]?\d\d?(:\d\d){1,2}[\])]?(?=: |:?$)")
_CLAUSE = re.compile(r"\b(?!(?:and|for|the|plc|at|of|in|de)\b)[a-z]{2,}\b|[?!]")
_JOB = re.compile(r"\b(Chief \w+ Officer|C[EFO]O|President|Analyst|Operator|Treasurer|Investor Relations|Chair(man)?)$")


def speaker_named(line: str) -> str | None:
    """The speaker, if the line is nothing but a speaker's label."""
    label = _LABEL.fullmatch(line) if len(line) < 200 else None
    if not label or len(_CLAUSE.findall(label["role"] or "")) > (2 if line.endswith("]") else 0):
        return None
    name = label["name"].title() if label["name"].isupper() else label["name"]
    if label["name"] in _OFFICERS and line.endswith(":"):
        return label["name"]
    if name.title() in _UNNAMED or re.fullmatch(r"Speaker.\d+", name):
        return name
    is_sentence = line.endswith(".") and not re.search(r"\b((?i:Jr|Sr|Inc|Co|Corp|Ltd)|[A-Z])\.$", line)
    return name if " " in name and not is_sentence and _NOT_NAMES.isdisjoint(re.findall(r"\w+", name.lower())) else None


def is_job_title(text: str) -> bool:
    return len(text) < 80 and bool(_JOB.search(text)) and not _CLAUSE.search(text)


def label_apart(line: str) -> list[str]:
    """A turn such as "Jane Roe: Sales fell" in two lines, so that the name is no part of the sentence."""
    if (bare := _TIME_CODE.sub("", line, count=1)) != line and speaker_named(bare.partition(": ")[0]):
        line = bare
    label, colon, speech = line.partition(": ")
    is_turn = colon and speaker_named(f"{label}:") and not speaker_named(line)
    return [f"{label}:", speech] if is_turn else [line]
