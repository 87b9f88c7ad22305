"""What a sentence asserts, apart from its dateline and from who said it."""

import re
from typing import NamedTuple

from causal_etl.enrich.wording.tagging import DAYS, FINITE, MOVES, NOUNS, REPORTING, Token, tag
from causal_models.spans import Span

_DATELINE = re.compile(r"[^a-z]{0,40}[\w ,./]{0,25}\([A-Z][A-Za-z ]{1,20}\) ?(?:--|[-–—]) ?")
_SUBHEAD = re.compile(r"(?:[A-Z][A-Z'-]+,? ){2,9}(?=[A-Z][a-z]|[\"“])")  # glued to its paragraph
_CLAUSE_OPENERS = {"and", "but", "while", "although", "though", "because", "so", "as", "after", "when", "if", "since"}
_SPEECH = {"said", "says", "say", "told", "warned", "argued", "added", "believes", "think", "thinks", "claims"}
_LEADING_IN = {*REPORTING, "that", "attributed", "blamed", "called"}
_STOPS = {",", ";", ":", "--", "—", "–"}
_SUBJECT_ENDS = {*_STOPS, "which", "who", "that", "("}
_SUBJECT_OPENERS = {*NOUNS, "determiner", "pronoun", "adjective", "number", "gerund"}


class Proposition(NamedTuple):
    tokens: list[Token]
    speaker: list[Token]  # the subject of a "said" before it

    @property
    def in_full(self) -> list[Token]:
        """With the speaker, where "Acme said it would close" needs it."""
        needs_speaker = self.tokens[0].word in ("it", "its", "they", "their", "he", "she")
        return [*self.speaker, *self.tokens] if needs_speaker else self.tokens


def proposition(text: str, sentence: Span) -> Proposition:
    dateline = _DATELINE.match(text, *sentence) or _SUBHEAD.match(text, *sentence)
    tokens = trimmed(
        _without_last_attribution(tag(text, Span(dateline.end() if dateline else sentence.start, sentence.end)))
    )
    if len(tokens) > 2 and tokens[1].word == "," and tokens[0].tag in ("adverb", "adjective"):
        tokens = tokens[2:]
    verb = _first_verb(tokens)
    if verb is not None and tokens[verb].word in ("has", "have", "had") and verb + 1 < len(tokens):
        verb += 1
    if verb is None or tokens[verb].word not in REPORTING or tokens[verb].word in MOVES:
        return Proposition(tokens, [])
    said = _what_was_said(tokens[verb + 1 :])
    is_speech = tokens[verb].word in _SPEECH
    return Proposition(said, subject(tokens)) if has_verb(said) or (is_speech and not said) else Proposition(tokens, [])


def finished(tokens: list[Token]) -> list[Token]:
    """What the words before a pronoun assert. "Sales fell, and analysts said" asserts that sales fell."""
    if tokens and (tokens[-1].word in _LEADING_IN or tokens[-1].tag in ("preposition", "auxiliary", "verb", "gerund")):
        breaks = [place for place, token in enumerate(tokens) if token.word in _CLAUSE_OPENERS | _STOPS]
        tokens = trimmed(tokens[: breaks[-1]]) if breaks else []
    tokens = _without_adverbs(tokens)
    return trimmed(tokens) if has_verb(tokens) and len(tokens) > 2 else []


def clauses(tokens: list[Token]) -> list[list[Token]]:
    """Cut where a conjunction has a verb before it, and a subject and a verb after it."""
    found, start = [], 0
    for place, token in enumerate(tokens[:-1]):
        if token.word not in _CLAUSE_OPENERS and token.word not in (";", "--", "—", "saying", "adding"):
            continue
        rest = trimmed(tokens[place + 1 :])
        verb = _first_verb(rest)
        if (
            verb
            and rest[0].tag in _SUBJECT_OPENERS
            and len(subject(rest)) >= verb - 1
            and has_verb(tokens[start:place])
        ):
            found.append(trimmed(tokens[start:place]))
            start = place + 1
    return [clause for clause in (*found, trimmed(tokens[start:])) if clause]


def subject(tokens: list[Token]) -> list[Token]:
    """The words before the main verb, without an opening phrase or an apposition."""
    if (
        tokens and tokens[0].tag in ("preposition", "subordinator", "adverb", "participle") and tokens[0].word != "that"
    ) or _opens_with_time(tokens):
        comma = next((place for place, token in enumerate(tokens) if token.word == ","), None)
        if comma is not None and has_verb(tokens[comma:]):
            return subject(trimmed(tokens[comma + 1 :]))
        if tokens[0].tag == "preposition":
            return []
        return subject(tokens[1:])
    for place, token in enumerate(tokens):
        if token.tag in FINITE or (place and token.word in _SUBJECT_ENDS):
            return _without_adverbs(tokens[:place])
    return []


def has_verb(tokens: list[Token]) -> bool:
    return _first_verb(tokens) is not None


def trimmed(tokens: list[Token]) -> list[Token]:
    """Without the marks and conjunctions at either end."""
    start, end = 0, len(tokens)
    while start < end and (tokens[start].tag in ("mark", "conjunction") or tokens[start].word == "'"):
        start += 1
    while start < end and (
        tokens[end - 1].tag in ("mark", "conjunction", "subordinator") and tokens[end - 1].word not in (")", "that")
    ):
        end -= 1
    return tokens[start:end]


def _opens_with_time(tokens: list[Token]) -> bool:
    return len(tokens) > 3 and tokens[0].word in ("last", "this", "earlier", "next") and tokens[2].word == ","


def _without_adverbs(tokens: list[Token]) -> list[Token]:
    while tokens and (tokens[-1].tag == "adverb" or tokens[-1].word in DAYS or tokens[-1].word == "on"):
        tokens = tokens[:-1]
    return tokens


def _first_verb(tokens: list[Token]) -> int | None:
    """Outside any relative clause that commas set off."""
    is_relative = False
    for place, token in enumerate(tokens):
        if token.word == ",":
            is_relative = place + 1 < len(tokens) and tokens[place + 1].word in ("who", "which", "whose")
        elif token.tag in FINITE and not is_relative:
            return place
    return None


def _without_last_attribution(tokens: list[Token]) -> list[Token]:
    """Drops ", the company said on Monday" and ", according to Acme"."""
    comma = None
    for place, token in enumerate(tokens):
        if token.word == ",":
            comma = place
        elif comma and has_verb(tokens[:comma]) and (token.word == "according" or _ends_report(tokens, comma, place)):
            return tokens[:comma]
    return tokens


def _ends_report(tokens: list[Token], comma: int, place: int) -> bool:
    if tokens[place].word not in REPORTING or tokens[place].tag not in FINITE:
        return False
    if any(token.tag in ("conjunction", "subordinator", *FINITE) for token in tokens[comma:place]):
        return False
    after_quotation = tokens[comma + 1].word in '"”'
    return (
        after_quotation
        or (place == comma + 1 and tokens[place].word in ("said", "says"))
        or not has_verb(tokens[place + 1 : place + 8])
    )


def _what_was_said(tokens: list[Token]) -> list[Token]:
    """Skips "on Monday", "in a statement" and "that"."""
    opening = tokens[:9]
    place = next((place for place, token in enumerate(opening) if token.word == "that"), 0)
    place = 0 if has_verb(opening[:place]) else place
    while place < len(tokens) - 1:
        if tokens[place].word in DAYS or (
            tokens[place].word in ("that", "reuters", "reporters") and tokens[place + 1].tag not in FINITE
        ):
            place += 1
        elif tokens[place].word in ("on", "in", "last", "earlier", "late") and place < 8:
            place += 3 if tokens[place + 1].tag == "determiner" or tokens[place + 1].word == "on" else 2
        else:
            break
    return trimmed(tokens[place:])
