"""The one entity whose number moved, or that acted, in an effect."""

import re
from collections.abc import Sequence
from itertools import pairwise

from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.subjects.article import Article, verb_after
from causal_etl.enrich.entities.subjects.discourse import Discourse
from causal_etl.enrich.entities.subjects.implied import Measure, Pointer
from causal_etl.enrich.entities.subjects.nouns import has_stranger, head, is_someone_elses
from causal_etl.enrich.entities.subjects.owners import Owner, owner
from causal_etl.enrich.entities.subjects.tokens import PRONOUNS, Phrase, Token, is_adverb, is_verb, opening_phrases
from causal_etl.enrich.entities.vocabulary import (
    AUXILIARIES,
    COMPANY_NOUNS,
    CONJUNCTIONS,
    INDICATORS,
    MAYBE_INDICATORS,
    PREPOSITIONS,
    REPORTING,
    TRADING_VERBS,
    VERBS,
    VERBS_OR_NOUNS,
    VIEWS,
    WORLDWIDE,
)
from causal_models.inference.segmenting import has_figure
from causal_models.spans import Span

_EMPTY_IT = re.compile(
    r"it(?:['’]s)? (?:\w+ ){0,3}?(?:hard|harder|easy|easier|difficult|(?:im)?possible|(?:un)?clear|important|tough"
    r"|tougher|(?:un)?likely that|necessary|cheaper|time|worth|seems?|appears|looks|means|makes sense|takes|expensive"
    r"|attractive|appealing|challenging|positive|negative|good|bad|great|better|no \w+)\b"
    r"|it(?:['’]s| is| was| \w+ be) (?:an?|not|very|really|just|all|about)\b(?! \w+(?:ed|ing)\b)",
    re.I,
)
_NATIONAL = INDICATORS | MAYBE_INDICATORS
_PRICED = {
    "share_price": ("index", "company", "sector"),
    "market_price": ("commodity", "currency", "index", "rate"),
    "rates": ("rate",),
}


def find_subject(article: Article, discourse: Discourse, effect: Span, metric: str | None) -> Entity | None:
    tokens = _without_lead_in(article.tokens(effect))
    if not tokens:
        return None
    if _is_verb_phrase(article, tokens):
        affected = _object(tokens[1:], metric)
        if isinstance(affected, Entity) and metric != "action":
            return affected
        return (
            _priced(tokens, metric)
            or discourse.actor(tokens[0].start)
            or discourse.resolve(affected or _the_company(tokens))
        )
    phrases, stop = opening_phrases(tokens)
    is_view = phrases and head(phrases[0].tokens) in VIEWS and not any(token.owns for token in phrases[0].tokens)
    if is_view and stop < len(tokens) - 2 and tokens[stop].word == "that":
        tokens = tokens[stop + 1 :]
        phrases, stop = opening_phrases(tokens)
    found = owner(phrases, metric)
    if isinstance(found, Pointer) and _EMPTY_IT.match(article.text, found.position):
        return None
    verb = verb_after(tokens, stop)
    if verb is not None and tokens[verb].word in REPORTING:
        reported = _reported(tokens, verb, metric)
        is_party = isinstance(reported, Entity) and reported.type in ("company", "country")
        is_anonymous = not found or (isinstance(found, Pointer) and found.kind == "businesses" and reported)
        if is_anonymous or is_party or (isinstance(reported, Measure) and reported.kind == "indicator"):
            found = reported
    if isinstance(found, Measure) and found.kind == "quantity" and has_figure(effect.of(article.text)):
        found = found._replace(kind="account")
    subject = discourse.resolve(found)
    if subject and subject.type == "country" and verb is not None and metric != "rates":
        return _priced(tokens[verb:], metric) or subject  # "China's data lifted stocks"
    if subject:
        return None if _has_second_subject(tokens, stop, subject) else subject
    if verb is not None and tokens[verb].word in TRADING_VERBS and (priced := _priced(tokens[verb:], metric)):
        return priced
    if found or not phrases or not _names_no_party(phrases[0].tokens):
        return None
    predicate = tokens[verb + 1 :] if verb and metric != "action" else []
    unowned = (
        Measure("quantity", tokens[0].start) if metric in ("revenue", "profit", "margin", "cost", "volume") else None
    )
    return discourse.resolve(_affected(phrases, predicate, metric) or _the_company(tokens) or unowned)


def _the_company(tokens: Sequence[Token]) -> Owner:
    """Words such as "the company", wherever they stand: "fees that the company earns"."""
    for article, noun in pairwise(tokens):
        if article.word == "the" and noun.word in COMPANY_NOUNS and noun.word not in ("group", "network"):
            return Pointer("company", article.start, COMPANY_NOUNS[noun.word])
    return None


def _names_no_party(tokens: Sequence[Token]) -> bool:
    is_person = tokens[0].word in PRONOUNS or has_stranger(tokens[:1])
    return not (is_person or any(token.entity for token in tokens) or is_someone_elses(tokens))


def _affected(phrases: Sequence[Phrase], predicate: list[Token], metric: str | None) -> Owner:
    """For an effect that opens with no party: "years of doubt for Acme", "the delay added to Acme's troubles"."""
    for place, phrase in enumerate(phrases[:4]):
        if is_someone_elses(phrase.tokens):
            return None
        if phrase.link in ("of", "for", "at", "in", "on", "by", "about") and (found := owner(phrases[place:], metric)):
            is_only_a_place = isinstance(found, Entity) and found.type == "country" and phrase.link != "of"
            if not is_only_a_place or (metric == "economy" and len(phrase.tokens) <= 2):
                return found
    if any(token.entity for phrase in phrases for token in phrase.tokens):
        return None
    if found := _object(predicate, metric):
        return found
    said = {token.word for phrase in phrases for token in phrase.tokens}
    is_national = metric == "economy" and WORLDWIDE.isdisjoint(said) and not _NATIONAL.isdisjoint(said)
    return Measure("indicator", phrases[0].tokens[0].start) if is_national else None


def _object(predicate: Sequence[Token], metric: str | None) -> Owner:
    """Whom the words after a verb are about: "Acme's troubles", "a problem for the company"."""
    start = next((place for place in range(len(predicate)) if not is_verb(predicate, place)), 0)
    for link, tokens in opening_phrases(predicate, start)[0][:3]:
        if is_someone_elses(tokens) or link in ("and", "like", "than"):
            break
        if link == "for" or any(token.owns for token in tokens):
            found = owner([Phrase(None, tokens)], metric)
            is_party = isinstance(found, Pointer) or (isinstance(found, Entity) and found.type != "country")
            return found if is_party else None
    return None


def _without_lead_in(tokens: list[Token]) -> list[Token]:
    """From the subject on: without "but", "still" or "in the third quarter,"."""
    while tokens and not tokens[0].entity:
        first = tokens[0]
        if first.word in PREPOSITIONS and first.word != "to":
            comma = next((place for place, token in enumerate(tokens[:14]) if token.is_mark), 0)
            tokens = tokens[comma + 1 :]
        elif first.word == "there" and len(tokens) > 2 and is_verb(tokens, 1):  # "there is pressure on prices"
            tokens = tokens[2:]
        elif first.is_mark or is_adverb(first) or (first.word in CONJUNCTIONS and len(tokens) > 1):
            if first.word == "that" and is_verb(tokens, 1):
                break
            tokens = tokens[1:]
        else:
            break
    return tokens


def _is_verb_phrase(article: Article, tokens: Sequence[Token]) -> bool:
    first = tokens[0]
    if first.entity or first.capital or first.word in ("are", "were"):  # whose subject is more than one
        return False
    if first.word.endswith("ing") and any(token.word in AUXILIARIES for token in tokens[1:6]):
        return False
    if (
        first.word == "to"
        or first.word in VERBS
        or (article.text.endswith(" to ", 0, first.start) and first.word in VERBS_OR_NOUNS)
    ):
        return True
    following = tokens[1].word if len(tokens) > 1 else ""
    return following in ("its", "the", "a", "an") and (
        first.word.endswith(("ed", "ing")) or first.word in VERBS_OR_NOUNS
    )


def _reported(tokens: Sequence[Token], verb: int, metric: str | None) -> Owner:
    """Whom a statement is about: Acme, in "analysts expect Acme's sales to fall"."""
    rest = _without_lead_in(list(tokens[verb + 1 :]))
    if len(rest) > 1 and rest[0].word.endswith("day"):
        rest = _without_lead_in(rest[1:])
    return owner(opening_phrases(rest)[0], metric) if rest else None


def _priced(tokens: Sequence[Token], metric: str | None) -> Entity | None:
    """The one priced thing in "investors dumped the dollar"."""
    types = _PRICED.get(metric or "", ())
    named = {token.entity for token in tokens[:6] if token.entity and token.entity.type in types}
    return named.pop() if len(named) == 1 else None


def _has_second_subject(tokens: Sequence[Token], start: int, subject: Entity) -> bool:
    """As "Acme slid 3%, while Harlowe fell 2%" has."""
    is_company = subject.type == "company"
    for place in range(start + 1, len(tokens) - 2):
        if tokens[place].word in ("and", "while") and not tokens[place].entity:
            phrases, stop = opening_phrases(tokens, place + 1)
            other = owner(phrases[:2], None) if stop < len(tokens) and is_verb(tokens, stop) else None
            if isinstance(other, Entity) and other != subject and (other.type == "company") == is_company:
                return True
    return False
