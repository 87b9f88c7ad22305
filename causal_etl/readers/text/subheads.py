"""Subheads that a scraper glued to the sentence after them: "COFFEE CULTURE Sales grew", "Prices Most prices rose"."""

import re
from itertools import takewhile

from causal_etl.readers.text.districts import set_districts_apart
from causal_etl.readers.word_lists import lists_beside

_WORDS = {kind: frozenset(words.split()) for kind, words in lists_beside(__file__).items()}
_MODIFIERS = _WORDS["modifiers"] | _WORDS["first_words"]
_NOUNS_AND_MODIFIERS = _WORDS["heading_words"] | _WORDS["modifiers"]
_JOINING = ("and", "of", "&")
_SENTENCE_START = r"""(?P<before>[\n.!?](?:(?<=\n)|(?<![A-Z].)["”’)]? ))"""  # a class first is found fastest
_CAPITALS = r"""["“'‘]?[A-Z][A-Z0-9&'’-]*["”?]?"""
_IN_CAPITALS = re.compile(
    rf"""{_SENTENCE_START}(?P<subhead>(?:{_CAPITALS},? ){{0,9}}{_CAPITALS}) """
    r"""(?=(?P<next>["“]?(?:[A-Z][a-z]+|[AI](?= [a-z])|U\.S\.)))"""
)
_TITLE_WORD = r"[A-Z][a-z][A-Za-z-]*+,? (?:(?:and|of|&) )?+"
_IN_TITLE_CASE = re.compile(rf"""{_SENTENCE_START}(?=(?P<run>(?:{_TITLE_WORD}){{1,8}}["“]?[A-Z][^ \n]*+ [^ \n]+))""")
_REST_OF_SENTENCE = re.compile(r"[^\n]{0,80}? [a-z][^\n]{0,1000}?[.!?]")
_FLATTENED = 4  # this many subheads, a sure one counting double, show that a text has lost its line breaks


def set_apart(text: str) -> str:
    """Each subhead on a line of its own, so that it does not become part of a cause."""
    text = _IN_CAPITALS.sub(_split_capitals, f"\n{set_districts_apart(text)}")
    runs = (match for match in _IN_TITLE_CASE.finditer(text) if _REST_OF_SENTENCE.match(text, match.end()))
    found = [(match, *subhead) for match in runs if (subhead := _title_case(match["run"]))]
    is_flattened = (
        sum(2 if is_sure else 1 for is_sure in {subhead: is_sure for _, subhead, is_sure in found}.values())
        >= _FLATTENED
    )
    breaks = [
        place
        for match, subhead, is_sure in found
        if is_sure or is_flattened
        for place in (match.end() - 1, match.end() + len(subhead))
    ]
    pieces = (text[start + 1 : end] for start, end in zip([0, *breaks], [*breaks, len(text)], strict=True))
    return "\n".join(filter(None, pieces))


def is_glued(emphasised: str, following: str) -> bool:
    """Whether the bold words that open a paragraph are a heading, which only a style sheet sets off from the rest."""
    return bool(re.match(r"[A-Z][a-z ]", following) and re.search(r"\w{3}[a-z][.:]?\Z", emphasised[-6:]))


def is_usual_heading(line: str) -> bool:
    words = line.split()
    return bool(words) and len(_heading_words(words)) == len(words)


def _split_capitals(match: re.Match[str]) -> str:
    words = re.findall("[A-Z]{2,}", match["subhead"])
    following = match["next"]
    if following[0] in '"“' or following in _WORDS["sure_openers"] or following in _WORDS["openers"]:
        is_subhead = sum(map(len, words)) >= 6
    else:  # a name may follow, as in "NVIDIA CEO Jensen Huang" or "ABN AMRO Bank"
        is_subhead = len(words) > 1 and (len(words[-1]) >= 5 or is_usual_heading(words[-1]))
    return f"{match['before'].rstrip()}\n{match['subhead']}\n" if is_subhead else match[0]


def _title_case(run: str) -> tuple[str, bool] | None:
    """The subhead that a run of capitalised words opens with, and whether it could not as well be part of a name."""
    words = run.split(" ")
    for count in range(len(_heading_words(words[:-2])), 0, -1):
        last, following = words[count - 1], words[count].rstrip(",")
        if (
            last in _JOINING
            or last.endswith(",")
            or last.lower() in _MODIFIERS
            or not following.strip('"“')[:1].isupper()
        ):
            continue
        if following in _WORDS["name_words"] and (count == 1 or following != "Bank"):
            return None
        opens = following in _WORDS["sure_openers"] or following in _WORDS["openers"]
        return " ".join(words[:count]), (words[count + 1].islower() and (opens or following in words[:count])) or (
            opens and count > 1
        )
    *subhead, following, after = words
    is_plain = subhead[-1][-1].isalpha() and not {subhead[0].lower(), subhead[-1].lower()} & _WORDS["small_words"]
    if is_plain and following in _WORDS["sure_openers"] and after.isalpha() and after.islower():
        return " ".join(subhead), True
    return None


def _heading_words(words: list[str]) -> list[str]:
    """The first words, as far as they could be a heading. One that comes again opens the sentence."""
    bare = [word.rstrip(",").lower() for word in words]

    def belongs(index: int) -> bool:
        if bare[index] in _JOINING or bare[index] in _WORDS["first_words"]:
            return (bare[index] in _JOINING) == bool(index)
        return words[index][:1].isupper() and bare[index] in _NOUNS_AND_MODIFIERS and bare[index] not in bare[:index]

    return [words[index] for index in takewhile(belongs, range(len(words)))]
