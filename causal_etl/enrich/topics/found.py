"""Topics that no list has: the phrase that a cause is about, in one spelling."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from causal_etl.enrich.wording.lists import word_lists, word_set
from causal_etl.enrich.wording.phrases import plain_words, singular
from causal_etl.enrich.wording.tagging import FINITE, NOUNS, Token, extent, is_known, tag
from causal_models.spans import Span

_LISTS = word_lists("phrase_topics")
_GENERAL, _NAMED_CAUSES, _NOT_KINDS = (word_set(_LISTS[name]) for name in ("nouns", "named_causes", "not_kinds"))
_LINKS = tuple(f"-{link}" for link in _LISTS["links"])
_LEADS_ON = {"of", "in", "about", "over", "for", "surrounding"}
_LEAST_MENTIONS = 3
_NEARBY = 4000  # characters
_NEXT_WORD = re.compile(r"^ ?(\w+|['’(])")
_PERIODS = word_set(_LISTS["periods"])
_ACTORS = word_set(_LISTS["actors"])
_LONGEST_WORD = 30


def found_topics(text: str, cause: Span, is_taken: Callable[[Span], bool]) -> Iterator[str]:
    """`is_taken` says whether some words already belong to a curated topic or to an entity.

    A new word is a topic wherever it stands. Known words make one only as the head of a cause that is no clause.
    """
    tokens = tag(text, cause)
    is_clause = any(token.tag in FINITE for token in tokens)
    at_head = True
    for in_phrase, group in groupby(tokens, lambda token: token.tag in NOUNS or token.tag == "adjective"):
        run = list(group)
        if not in_phrase:
            at_head = _is_head_next(run, at_head)
            continue
        is_owner = text.startswith(("'", "’"), run[-1].end)
        heads = at_head and not is_clause and not is_owner
        word = _new_word(run, text, is_head=heads)
        phrase = word or (_known_phrase(run, text) if heads else [])
        if phrase and not is_taken(extent(phrase)):
            yield " ".join(plain_words(" ".join(_bare(token.word) for token in phrase)))
        at_head = at_head and (is_owner or all(_is_general(token) for token in run))


def _is_head_next(between: list[Token], at_head: bool) -> bool:
    """The head follows "fears of" and "and", but not "port delays in"."""
    for token in between:
        if token.word in ("and", ","):
            at_head = True
        elif token.tag in ("subordinator", "infinitive") or (
            token.tag == "preposition" and token.word not in _LEADS_ON
        ):
            at_head = False
    return at_head


def _new_word(run: list[Token], text: str, *, is_head: bool) -> list[Token]:
    for place, token in enumerate(run):
        is_linked = token.word.endswith(_LINKS)
        if (token.tag == "adjective" and not is_linked) or not _is_new(_bare(token.word)):
            continue
        if text.endswith(("(", "( ", ": "), 0, token.start) and text[token.start : token.end].isupper():
            continue  # a ticker
        is_alone = is_head and place == len(run) - 1 and not (place and run[place - 1].tag == "name")
        is_alone = is_alone and not text.endswith(" in ", 0, token.start)  # a place
        if token.tag != "name" or is_linked or _names_a_cause(token, text, is_alone=is_alone):
            return [token]
    return []


def _is_new(word: str) -> bool:
    is_word = 3 < len(word) <= _LONGEST_WORD and word.isalnum() and word[0].isalpha()
    return is_word and not is_known(word) and singular(word) not in _GENERAL and not word.endswith(("maker", "makers"))


def _names_a_cause(name: Token, text: str, *, is_alone: bool) -> bool:
    """Most names are of people and firms. This looks at how the article uses one: "the Zika virus", "Zika said"."""
    nearby = text[max(name.start - _NEARBY, 0) : name.end + _NEARBY]
    following = {singular("".join(_NEXT_WORD.findall(rest))) for rest in nearby.split(text[name.start : name.end])[1:]}
    return not _NAMED_CAUSES.isdisjoint(following) or (is_alone and _ACTORS.isdisjoint(following))


def _known_phrase(run: list[Token], text: str) -> list[Token]:
    """The last noun with the word that narrows it, as in "solar panels", or alone if the article dwells on it."""
    if run[-1].tag != "noun" or singular(run[-1].word) in _PERIODS:
        return []
    *modifiers, head = run
    if modifiers and _narrows(modifiers[-1]):
        return [modifiers[-1], head]
    is_dwelt_on = (
        text.count(f" {singular(head.word)}", max(head.start - _NEARBY, 0), head.end + _NEARBY) >= _LEAST_MENTIONS
    )
    return [head] if is_dwelt_on and len(head.word) > 3 and not _is_general(head) else []


def _narrows(token: Token) -> bool:
    if token.tag == "adjective":
        return (
            token.word.endswith(tuple(_LISTS["kind_endings"]))
            and token.word not in _NOT_KINDS
            and "-" not in token.word
        )
    return token.tag == "noun" and not _is_general(token)


def _is_general(token: Token) -> bool:
    return token.tag == "adjective" or singular(token.word) in _GENERAL


def _bare(word: str) -> str:
    """Without the "-related" or the "-19"."""
    stem, _, last = word.rpartition("-")
    return _bare(stem) if stem and (last.isdigit() or word.endswith(_LINKS)) else word
