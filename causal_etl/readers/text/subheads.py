"""Wire copy's subheads in capitals, which scrapers glue to the sentence that follows."""

import re

_CAPITALS = r"""["“'‘]?[A-Z][A-Z0-9&'’-]*["”?]?"""
_CANDIDATE = re.compile(
    rf"""(?P<before>\n|[.!?](?<![A-Z].)["”’]? )(?P<subhead>(?:{_CAPITALS},? ){{0,9}}{_CAPITALS}) """
    r"""(?=(?P<next>["“]?(?:[A-Z][a-z]+|[AI](?= [a-z])|U\.S\.)))"""
)
_OPENS_SENTENCE = re.compile(
    r"""["“].*|The|An?|This|That|These|It|He|She|They|We|There|But|While|Although|Despite|After|According|In|On|At|For"""
    r"|With|As|Some|Many|Most"
)


def set_apart(text: str) -> str:
    """Each subhead on a line of its own, so that it does not become part of a cause."""
    return _CANDIDATE.sub(_split, f"\n{text}")[1:]


def _split(match: re.Match[str]) -> str:
    lengths = [len(word) for word in re.findall("[A-Z]{2,}", match["subhead"])]
    if _OPENS_SENTENCE.fullmatch(match["next"]):
        is_subhead = sum(lengths) >= 6
    else:  # a name may follow, as in "NVIDIA CEO Jensen Huang" or "ABN AMRO Bank"
        is_subhead = len(lengths) > 1 and lengths[-1] >= 5
    return f"{match['before'].rstrip()}\n{match['subhead']}\n" if is_subhead else match[0]
