"""The effect's own clause, without what the span says of other things and other times."""

import re

from causal_etl.enrich.wording.lists import word_lists, word_set
from causal_etl.enrich.wording.tagging import FINITE, MOVES, NOUNS, REPORTING, Token, tag
from causal_models.links import Link
from causal_models.spans import Span

_RELATIVE, _ASIDES, _CONTINUING = map(word_set, word_lists("grammar")["clauses"].values())
_DIRECTIONS = word_set(word_lists("figures")["directions"])
_BREAKS = {",", "--", "—", "–"}
_BRACKETS = re.compile(r"\((?! ?(?:(?:or|up|down) )?[-+−]?[\d.,]+ ?(?:%|percent) ?\))[^()]*\)")
_TRADING_HOURS = {"hours", "bell", "close", "open", "opening", "closing", "tax", "taxes", "interest", "items"}


_RUNS_ON = re.compile(r",? (?:(?:up|down|higher|lower|by|to|or) )+(?:[a-z]+ ){0,3}[$€£]?\d")


def effect_words(text: str, label: Link, quote: Span) -> str:
    """The effect, with a verb or a figure of its own that the span left out: "cut [profit] by 5%"."""
    start, end = label.effect
    signal = label.signal
    if signal and signal.end == start - 1 and signal.of(text).rpartition(" ")[2].lower() in MOVES:
        start = signal.start
    if _RUNS_ON.match(text, end, quote.end):
        end = min(
            span.start for span in (label.cause, signal, Span(quote.end, quote.end)) if span and span.start >= end
        )
    return text[start:end]


def own_clause(effect: str) -> str:
    """In lower case, with single spaces: "Apple, which has gained 17%, slid 5%" gives "apple slid 5%"."""
    text = _BRACKETS.sub(" ", effect)
    tokens = tag(text, Span(0, len(text)))
    kept: list[str] = []
    start, place, has_verb = 0, 0, False
    while place < len(tokens):
        token = tokens[place]
        if _turns_away(tokens, place, has_verb):
            resumed = _resumption(tokens, place, has_verb)
            if resumed or has_verb or token.word in _ASIDES or token.word == ";":
                kept.append(text[start : token.start].rstrip(", "))
                if not resumed:
                    return _plain(kept)
                start, place = tokens[resumed].start, resumed
                continue
        if token.tag in FINITE:
            has_verb = token.word not in REPORTING or token.word in MOVES or not _has_verb(tokens, place + 1)
        place += 1
    return _plain([*kept, text[start:]])


def _plain(parts: list[str]) -> str:
    return " ".join(" ".join(parts).lower().replace("’", "'").split())


def _turns_away(tokens: list[Token], place: int, has_verb: bool) -> bool:
    token, ahead = tokens[place], tokens[place + 1 : place + 4]
    before = tokens[place - 1] if place else None
    after_break = before is not None and before.word in _BREAKS
    if token.word == ";" or not ahead:
        return token.word == ";"
    if token.word in _ASIDES:
        return token.word not in ("after", "before") or _TRADING_HOURS.isdisjoint(one.word for one in ahead)
    if token.word in _RELATIVE:
        follows_noun = before is not None and before.tag in NOUNS and before.word not in REPORTING
        return after_break or (follows_noun and (has_verb or token.word != "that"))
    if token.word in ("as", "since"):
        is_degree = ahead[-1].word == "as" or any(
            one.word == "as" for one in (*tokens[max(place - 2, 0) : place], *ahead[:2])
        )
        return not is_degree and ahead[0].word != "of" and _has_verb(tokens, place + 1) and (has_verb or not place)
    if token.word in ("and", "but"):
        same_subject = ahead[0].tag in (*FINITE, "infinitive", "gerund", "participle") or ahead[0].word in _DIRECTIONS
        return has_verb and not same_subject and (token.word == "but" or _has_verb(tokens, place + 1))
    if not after_break:
        return has_verb and token.tag == "participle" and ahead[0].word == "by" and token.word not in MOVES
    if not has_verb:
        return token.word in _DIRECTIONS or token.tag in ("gerund", "participle")
    carries_on = token.word in MOVES or token.word in _CONTINUING
    return token.word in ("with", "above", "below") or (token.tag in ("gerund", "participle") and not carries_on)


def _has_verb(tokens: list[Token], start: int) -> bool:
    """Whether a finite verb comes before the next break."""
    for token in tokens[start:]:
        if token.word in _BREAKS or (token.tag == "subordinator" and token is not tokens[start]):
            break
        if token.tag in FINITE:
            return True
    return False


def _resumption(tokens: list[Token], start: int, has_verb: bool) -> int | None:
    """Where the main clause goes on after the aside that opens at `start`."""
    if has_verb and tokens[start].word not in _RELATIVE | {"excluding", "including"}:
        return None
    for place in range(start + 2, len(tokens) - 1):
        token = tokens[place]
        if tokens[place - 1].word not in _BREAKS:
            continue
        if start == 0:
            resumes = token.tag != "number" and any(one.tag in FINITE for one in tokens[place:])
        elif has_verb:
            resumes = token.word in _DIRECTIONS or token.word in ("by", "to")
        else:
            resumes = (tokens[place + 1] if token.tag == "adverb" else token).tag in FINITE
        if resumes:
            return place
    return None
