"""A text as sentences of tokens, with the entities that it names."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from causal_etl.enrich.entities.companies import CompanyList
from causal_etl.enrich.entities.company_names import without_possessive
from causal_etl.enrich.entities.entity import Entity, Mention
from causal_etl.enrich.entities.mentions.capitals import Titles
from causal_etl.enrich.entities.mentions.companies import find_companies
from causal_etl.enrich.entities.mentions.others import find_things
from causal_etl.enrich.entities.subjects.owners import Owner, owner
from causal_etl.enrich.entities.subjects.tokens import (
    Token,
    clause_starts,
    is_adverb,
    is_verb,
    opening_phrases,
    tokenize,
)
from causal_etl.enrich.entities.vocabulary import ADVERBS, CONJUNCTIONS, PREPOSITIONS, VERBS
from causal_models.inference.segmenting import sentences
from causal_models.spans import Span

_ENDS_A_CODE = re.compile(r"(?<=[A-Z]{2}) ?\)| ?: ?[A-Z.-]{1,8}\)")  # as both names do in "(Nasdaq: AAPL)"
_GIVING = re.compile(r"\b(?:g[ai]v(?:e[sn]?|ing)|earn(?:s|ed)?|costs?) \Z")
_DATELINE = re.compile(r"[A-Z/ .,-]{0,60}(?:[A-Z][\w. ,]{0,30})?\([A-Z][\w ]+\) ?(?:--?|[–—]) ")


class Clause(NamedTuple):
    """A grammatical subject and its verb."""

    start: int
    verb: Token
    owner: Owner
    opening: list[Token]  # the first noun phrase


class Article:
    def __init__(self, text: str, companies: CompanyList, day: str, tagged: Sequence[Entity]) -> None:
        self.text = text
        titles = Titles(text)
        names = _merged(find_companies(text, titles, companies, day, tagged), list(find_things(text, titles)))
        self.mentions = [mention for mention in names if not _ENDS_A_CODE.match(text, mention.span.end)]
        self.sentences = sentences(text) or [Span(0, 0)]
        self._starts = [mention.span.start for mention in self.mentions]
        self._companies, self._day = companies, day
        self._tokens: dict[Span, list[Token]] = {}
        self._clauses: dict[int, list[Clause]] = {}

    def within(self, span: Span) -> list[Mention]:
        """With one that the span cuts through."""
        first = bisect_left(self._starts, span.start)
        if first and self.mentions[first - 1].span.end > span.start:
            first -= 1
        return self.mentions[first : bisect_left(self._starts, span.end)]

    def names_only_a_brand(self, tokens: Sequence[Token], company: Entity) -> bool:
        """As "the new iPhone" does, and "Apple's new iPhone" does not."""
        starts = (token.start for token in tokens if token.entity == company)
        names = [found.span.of(self.text) for start in starts for found in self.within(Span(start, start + 1))]
        return bool(names) and all(self._companies.is_brand(without_possessive(name), self._day) for name in names)

    def is_given_to(self, position: int) -> bool:
        """Whether an "it" stands here as in "gave it an edge", which is said of someone."""
        return self.text.startswith("it ", position) and bool(_GIVING.search(self.text, position - 8, position))

    def sentence_at(self, position: int) -> int:
        return max(bisect_right(self.sentences, position, key=lambda sentence: sentence.start) - 1, 0)

    def tokens(self, span: Span) -> list[Token]:
        if span not in self._tokens:
            dateline = _DATELINE.match(self.text, *span)
            words = Span(dateline.end(), span.end) if dateline else span
            self._tokens[span] = tokenize(self.text, words, self.within(words))
        return self._tokens[span]

    def clauses(self, sentence: int) -> list[Clause]:
        if sentence not in self._clauses:
            self._clauses[sentence] = list(_clauses(self.tokens(self.sentences[sentence])))
        return self._clauses[sentence]


def _clauses(tokens: Sequence[Token]) -> Iterator[Clause]:
    end = 0
    for start in clause_starts(tokens):
        while start < len(tokens) and is_adverb(tokens[start]):
            start += 1
        if start < end or start >= len(tokens) or _opens_no_clause(tokens[start]):
            continue
        phrases, stop = opening_phrases(tokens, start)
        verb = verb_after(tokens, stop)
        if phrases and verb is not None:
            end = stop if verb == stop else verb
            yield Clause(tokens[start].start, tokens[verb], owner(phrases, None), phrases[0].tokens)


def _opens_no_clause(token: Token) -> bool:
    is_participle = token.word.endswith("ing") and token.word not in ("spending", "operating", "pricing", "advertising")
    return not token.entity and (token.word in PREPOSITIONS or token.word in CONJUNCTIONS or is_participle)


def verb_after(tokens: Sequence[Token], place: int) -> int | None:
    """The verb at this place, or after an aside that starts here: "Acme, which makes anvils, fell"."""
    if place >= len(tokens):
        return None
    if not tokens[place].is_mark:
        return place if is_verb(tokens, place) else None
    following = tokens[place + 1].word if place + 1 < len(tokens) else ""
    if following and tokens[place - 1].entity and following in VERBS:  # the end of "a retailer, Acme, fell"
        return place + 1
    is_aside = following in ("which", "whose", "who", "a", "an", "one", "the", "like") or following.endswith("ed")
    is_aside = is_aside or following in ADVERBS
    if is_aside or (following and (tokens[place + 1].owns or following in PREPOSITIONS)):
        for end in range(place + 2, len(tokens) - 1):
            if tokens[end].is_mark:
                verb = min(end + 1 + _adverbial(tokens[end + 1 : end + 3]), len(tokens) - 1)
                if is_verb(tokens, verb):
                    return verb
    return None


def _adverbial(tokens: Sequence[Token]) -> int:
    """How many of these two tokens stand before a verb, as "also", "on Friday" and "last month" do."""
    if tokens[0].word in ("on", "last", "this") and tokens[-1].word.endswith(("day", "week", "month", "year")):
        return 2
    return is_adverb(tokens[0])


def _merged(companies: list[Mention], others: list[Mention]) -> list[Mention]:
    """Where two names overlap the longer stands, and a company's before another of the same length."""
    kept: list[Mention] = []
    for mention in sorted([*companies, *others], key=lambda mention: (mention.span.start, -mention.span.end)):
        if not kept or mention.span.start >= kept[-1].span.end:
            kept.append(mention)
        elif mention.entity.type == "company" and mention.span.end > kept[-1].span.end:
            kept[-1] = mention
    return kept
