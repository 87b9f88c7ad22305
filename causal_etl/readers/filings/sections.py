"""Divides a filing into its items, such as MD&A, and the headings within them."""

import re
from collections.abc import Iterator, Sequence

from causal_etl.documents import Section
from causal_etl.readers.text.paragraphs import Paragraph
from causal_etl.readers.text.unwrap import BULLET

MDNA, RISKS, STATEMENTS, EARNINGS = "MD&A", "Risk factors", "Financial statements", "Earnings release"

# Titles name an item, because numbers differ between forms, between the parts of a 10-Q, and over the years.
_TITLES = {
    MDNA: r"(combined )?management\W?s?\W? (discussion|narrative)|operating and financial review|md&a",
    RISKS: r"risk factors",
    STATEMENTS: r"(\w+ ){0,3}financial statements(?!,? (and exhibits|pro forma))",
    EARNINGS: r"results of operations and financial condition",
    "Business": r"(description of |our )?business|information on the company",
    "Legal proceedings": r"legal proceedings",
    "Market risk": r"(quantitative|qualitative) and \w+ disclosures? (about|of) market",
    "Controls": r"controls and procedures",
}
_NUMBERS = {
    "10-Q": {"I 2": MDNA},
    "10-K": {"II 7": MDNA, "I 1A": RISKS},
    "20-F": {"3D": RISKS, "4": "Business", "5": MDNA, "11": "Market risk", "15": "Controls", "18": STATEMENTS},
}
# Annual reports that follow their own order have these headings and no item numbers.
_UNNUMBERED = {
    MDNA: r"management\W?s\W? discussion (and|&) analysis( of (the )?(financial|results|consolidated)[\w ]+)?"
    r"|operating and financial review( and prospects)?",
    RISKS: r"risk factors",
    STATEMENTS: r"notes to (the )?(\w+ ){0,3}financial statements|report of independent [\w ]+",
    None: r"signatures?",
}
_LETTERED = re.compile(r"(?:\d\d?\.? ?)?[A-H](?:\.\d)?[.):]? ?[-–—]? (?=[A-Z])|\d\d?(?:\.\d\d?)*\.? ")
_AFTER_TITLE = re.compile(r" ?\([^()]*\)| ?[-–—] ?(continued|md&a)$|[.:]$", re.I)
_PART = re.compile(r"(?i:part) ?(IV|I{1,3})\b[\s.,:|–—-]*(?![\s.,:|–—-]|[a-z])")
_ITEM = re.compile(
    r"(?i:items?) ?(\d\d?(?:\.\d\d|\.?[A-K](?![a-z])|[a-c])?)\b(?:\(\w\)| and \d\w?)?[\s.:|–—-]*+(?![a-z,(“\"])(.*)"
)


def sections_of(paragraphs: Sequence[Paragraph], form: str | None, exhibit: str | None = None) -> tuple[Section, ...]:
    """`exhibit` is the section that an exhibit's text is in until it says otherwise."""
    found = tuple(_sections(paragraphs, (form or "")[:4], exhibit))
    return found if found and found[0].start == 0 else (Section(start=0, name=exhibit, heading=None), *found)


def _sections(paragraphs: Sequence[Paragraph], form: str, exhibit: str | None) -> Iterator[Section]:
    name, part, item, start = exhibit, "", "", 0
    contents = set() if exhibit else _contents(paragraphs)
    for index, paragraph in enumerate(paragraphs):
        text = paragraph.text
        following = paragraphs[index + 1].text if index + 1 < len(paragraphs) else ""
        heading = text if _is_heading(paragraph, following) and index not in contents else None
        opens = bool(heading)
        if not exhibit and len(text) < 200 and (new_part := _PART.match(text)):
            text = text[new_part.end() :]
            if new_part[1] != part:
                name, part, opens = None, new_part[1], True
        numbered = None if exhibit or index in contents else _ITEM.match(text)
        titled = numbered and _named(numbered[2] or following[:100])
        if numbered and numbered[1] == item and not (numbered[2] or titled):  # a page's running header
            opens = False
        elif numbered and (heading or len(text) < 150 or titled):
            item = numbered[1].upper()
            name, opens = titled or _by_number(form, part, item), True
            heading = text if len(text) < 200 else None
        elif heading and len(text) < 130 and name != EARNINGS:
            title = _AFTER_TITLE.sub("", _unlettered(text))
            for unnumbered, pattern in _UNNUMBERED.items():
                if re.fullmatch(pattern, title, re.I):
                    name = unnumbered or exhibit
        if opens:
            yield Section(start=start, name=name, heading=heading)
        start += len(paragraph.text) + 1


def _contents(paragraphs: Sequence[Paragraph]) -> set[int]:
    """The indexes of lists of contents: three or more items with no prose between, most of which come again."""
    runs: list[dict[tuple[int, str], int]] = [{}]
    for index, (text, _) in enumerate(paragraphs):
        if len(text) < 200 and (numbered := _ITEM.match(text)):
            number, letter = re.findall(r"(\d+)(.*)", numbered[1].upper())[0]
            if runs[-1] and (int(number), letter) <= max(runs[-1]):
                runs.append({})
            runs[-1][int(number), letter] = index
        elif runs[-1] and (len(text) > 150 or text.endswith(".")):
            runs.append({})
    last = {item: index for run in runs for item, index in run.items()}
    listed = {
        tuple(run) for run in runs if len(run) >= 3 and sum(last[each] > run[each] for each in run) > len(run) / 2
    }
    return {index for run in runs if tuple(run) in listed for index in range(min(run.values()), max(run.values()) + 1)}


def _by_number(form: str, part: str, item: str) -> str:
    known = _NUMBERS.get(form, {})
    if form == "20-F":  # its items are numbered through its parts, and "5.A" is within item 5
        return known.get(item.replace(".", "")) or known.get(item.partition(".")[0]) or f"Item {item}"
    return known.get(f"{part} {item}", f"Part II, Item {item}" if (form, part) == ("10-Q", "II") else f"Item {item}")


def _unlettered(title: str) -> str:
    """Without the "D." or "3.D" that a 20-F puts before it."""
    return title[letter.end() :] if (letter := _LETTERED.match(title)) else title


def _named(title: str) -> str | None:
    return next((name for name, pattern in _TITLES.items() if re.match(pattern, _unlettered(title), re.I)), None)


def _is_heading(paragraph: Paragraph, following: str) -> bool:
    text = paragraph.text
    if not following or not (text[0].isalnum() and re.search("[A-Za-z]{3}", text)) or text.endswith((",", ";")):
        return False
    if paragraph.emphasised:
        return len(text) <= 300  # a risk factor's heading is a whole sentence
    if len(text) > 120 or text.endswith((".", ":")) or (BULLET.match(text) and not text[0].isdigit()):
        return False
    return text.isupper() or text.istitle() or (text.count(" ") < 10 and len(following) > 100) or "iscussion" in text
