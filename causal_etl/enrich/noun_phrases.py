"""Noun phrases among tagged words."""

from itertools import pairwise, takewhile

from causal_etl.enrich.wording.phrases import singular
from causal_etl.enrich.wording.tagging import DAYS, NOUNS, Token

_INSIDE = {*NOUNS, "adjective", "number", "possessive"}
_SPECIFYING = {"of", "by", "with", "between", "over", "to", "at", "against", "into", "for"}
_ATTACHING = {*_SPECIFYING, "in", "on"}


def around(tokens: list[Token], noun: int) -> list[Token]:
    """The noun with the words that describe it: "a two-week strike by dock workers". Empty if it describes another."""
    start, end = noun, noun + 1
    if end < len(tokens) and tokens[end].tag == "noun":
        return []
    while start and (tokens[start - 1].tag in _INSIDE or _is_inside_a_name(tokens, start - 1)):
        start -= 1
    if start and tokens[start - 1].tag == "determiner":
        start -= 1
    while end < len(tokens) and tokens[end].word in _ATTACHING:
        following = end + 1
        while following < len(tokens) and tokens[following].tag in (*_INSIDE, "determiner", "infinitive"):
            following += 1
            if _is_inside_a_name(tokens, following) or _joins_names(tokens, following):
                following += 1
        if tokens[following - 1].tag not in NOUNS:
            break
        end = following
    return tokens[start:end]


def _is_inside_a_name(tokens: list[Token], place: int) -> bool:
    """As the middle token is in "Bank of America", "AT & T" and "Ltd.'s"."""
    if not 0 < place < len(tokens) - 1 or tokens[place - 1].tag != "name":
        return False
    return tokens[place].word in ("of", "&", ".") and tokens[place + 1].tag in ("name", "possessive")


def _joins_names(tokens: list[Token], place: int) -> bool:
    return [token.word if token.tag != "name" else "" for token in tokens[place - 1 : place + 2]] == ["", "and", ""]


def is_specific(phrase: list[Token]) -> bool:
    """Whether the phrase says which one: "the port strike" does, and "Monday's bitter strike" does not."""
    if not phrase or phrase[0].word in ("no", "any", "another", "such"):
        return False
    nouns = (token for token in takewhile(lambda token: token.tag != "preposition", phrase) if token.word not in DAYS)
    describing = [token for token in nouns if token.tag in (*NOUNS, "number") or token.word.endswith(("al", "ic"))]
    links = {
        token.word for token, after in pairwise(phrase) if token.word != "in" or after.tag in ("noun", "adjective")
    }
    return len(describing) > 1 or not links.isdisjoint({*_SPECIFYING, "in"})


def complement(tokens: list[Token], subject: Token) -> list[Token]:
    """What follows "This is": "a sound decision"."""
    rest = [token for token in tokens if token.start > subject.start]
    if len(rest) < 3 or rest[0].word not in ("is", "was", "'s") or rest[1].word not in ("a", "an", "the"):
        return []
    return [rest[1], *takewhile(lambda token: token.tag in _INSIDE, rest[2:])]


def head(phrase: list[Token]) -> Token:
    ends = (place for place, token in enumerate(phrase) if place and token.tag in ("preposition", "participle"))
    return phrase[next(ends, len(phrase)) - 1]


def agrees(phrase: list[Token], plural: bool) -> bool:
    """Whether "they", or else "it", can stand for the phrase."""
    if phrase[0].tag == "gerund":
        return not plural
    noun = head(phrase)
    is_plural = noun.word == "people" or (noun.tag == "noun" and singular(noun.word) != noun.word)
    is_list = any(token.word == "and" for token in phrase)
    return noun.tag in NOUNS and (is_plural or is_list if plural else not is_plural)


def last_definite(tokens: list[Token]) -> list[Token]:
    """The last singular phrase with "the"."""
    phrases = (around(tokens, place) for place in reversed(range(len(tokens))) if tokens[place].tag == "noun")
    return next((one for one in phrases if one and one[0].word == "the" and agrees(one, plural=False)), [])
