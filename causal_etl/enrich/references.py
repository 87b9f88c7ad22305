"""The earlier words that "it", "this", "the move" or "the increase" stands for."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from causal_etl.enrich import noun_phrases
from causal_etl.enrich.propositions import Proposition, clauses, finished, proposition, subject
from causal_etl.enrich.wording.lists import word_lists, word_set
from causal_etl.enrich.wording.phrases import singular
from causal_etl.enrich.wording.tagging import FINITE, NOUNS, REPORTING, Token, extent, tag
from causal_models.inference.segmenting import sentences
from causal_models.spans import Span

_LISTS = word_lists("references")
_PEOPLE, _OCCURRENCES, _HAPPENINGS = (word_set(_LISTS[name]) for name in ("people", "occurrences", "happenings"))
_CAUSATIVES, _STATES, _ABSTRACT = (word_set(_LISTS[name]) for name in ("causatives", "states", "abstract"))
_DOERS, _PRICES = word_set(_LISTS["doers"]), word_set(_LISTS["prices"])
_CUES = {noun: cues for kind in _LISTS["kinds"] for cues in [word_set(kind["cues"])] for noun in kind["nouns"].split()}
_IN_THE_LEAD = {noun for kind in _LISTS["kinds"] if kind.get("in_the_lead") for noun in kind["nouns"].split()}

_ANAPHOR = re.compile(
    r"(?:(?:all|much|some|part|most|none|both) (?:of )?)?"
    r"(?:(?P<pronoun>it|this|that|which|they|them|these|those|doing so)(?:['’](?:s|re|ll))?"
    r"|(?P<determiner>the|this|that|these|those|such an?|such) (?:(?:latest|recent|original|proposed|planned) )?"
    r"(?!also|alone|in\b)(?P<noun>[a-z-]+))"
    r"(?:,? (?:also|all|in turn|alone|too))?,?",
    re.IGNORECASE,
)
_EMPTY_IT = re.compile(
    rf"(?:['’]s| is| was)? (?:\w+ )?(?:{'|'.join(_LISTS['empty_it'].split())}) (?:to|for|that|how)\b"
)
_EXPLAINED = re.compile(r"(?:['’]s| is| was)? (?:\w+ ){0,3}?(?:due to|because|attributable|the result|a result)")
_SUBORDINATE = ("while", "although", "though", "if", "as")
_PERSONAL_PRONOUN = re.compile(r"\b(?:he|she|his|her)\b")
_ANOTHER_TIME = re.compile(r"\b(?:[Ii]n (?:19|20)\d\d|[Ll]ast (?:year|month|week)|[Ee]arlier this|ago|[Ss]eparately)\b")
_NEAR, _AFTER_THE_LEAD, _TOP = 3, 2, 4  # sentences, of which the headline is the first
_ADJACENT_CHARACTERS, _NEAR_CHARACTERS, _FAR_CHARACTERS = 200, 500, 4000

Words = list[Token]


def _has_doer(said: Proposition) -> bool:
    words = subject(said.in_full)
    is_doer = any(token.tag == "name" or token.word in _DOERS for token in words)
    return is_doer and _PRICES.isdisjoint(token.word for token in words) and said.tokens[0].word not in _SUBORDINATE


class References:
    """Resolves the spans of one document."""

    def __init__(self, text: str, names_entity: Callable[[Span], bool], is_aside: Callable[[Span], bool]) -> None:
        self._text, self._names_entity, self._is_aside = text, names_entity, is_aside

    def antecedent(self, span: Span, partner: Span) -> Span | None:
        """None unless the whole span points back. `partner` is the relation's other span."""
        words = self._resolve(span, partner)
        return extent(words) if words else None

    def _resolve(self, span: Span, partner: Span) -> Words:
        anaphor = _ANAPHOR.fullmatch(self._text, *span)
        if not anaphor:
            return []
        if anaphor["noun"]:
            is_pointed = anaphor["determiner"].lower() != "the"
            return self._of_noun(span, partner, anaphor["noun"].lower(), is_pointed)
        return self._of_pronoun(span, partner, anaphor["pronoun"].lower())

    def _of_pronoun(self, span: Span, partner: Span, pronoun: str) -> Words:
        if pronoun in ("they", "them", "these", "those"):
            return self._thing(span, plural=True)
        if pronoun == "it":
            if _EMPTY_IT.match(self._text, span.end):
                return []
            thing = [] if _EXPLAINED.match(self._text, span.end) else self._thing(span, plural=False)
            return thing or self._fact(span, partner)
        before = tag(self._text, Span(self._sentences[self._place(span)].start, span.start))
        if pronoun in ("that", "which") and before and before[-1].tag in NOUNS:
            return noun_phrases.around(before, len(before) - 1)
        return self._fact(span, partner)

    def _of_noun(self, span: Span, partner: Span, written: str, is_pointed: bool) -> Words:
        noun = singular(written)
        if written in _HAPPENINGS:
            return self._happening(span, partner, noun, is_pointed)
        if noun in _IN_THE_LEAD:
            return self._story(span, partner, noun, is_pointed)
        if noun in _CUES:
            return self._cued(self._just_said(span, partner), noun)
        if is_pointed:
            found = self._fuller_phrase(span, noun, _ADJACENT_CHARACTERS)
            fact = self._fact(span, partner) if written in _ABSTRACT and not found else []
            return found or (fact if fact and fact[0].word not in _SUBORDINATE else [])
        return self._fuller_phrase(span, noun, _FAR_CHARACTERS) if noun in _OCCURRENCES else []

    def _happening(self, span: Span, partner: Span, noun: str, is_pointed: bool) -> Words:
        """What was just done or, near the top of a story, what its lead reports.

        Further down, "the move" in mid-sentence is as likely to be either.
        """
        if found := self._fuller_phrase(span, noun, _NEAR_CHARACTERS):
            return found
        last, place = self._action(self._statements(span, partner, 1)), self._place(span)
        if not last:
            return self._action(self._lead(span)) if place <= _TOP else []
        follows_on = is_pointed or self._text[span.start].isupper() or self._text.endswith(" on ", 0, span.start)
        return last if follows_on or place <= _AFTER_THE_LEAD else []

    def _story(self, span: Span, partner: Span, noun: str, is_pointed: bool) -> Words:
        """The deal that the story is about, unless it has just turned to another."""
        last = self._cued(self._statements(span, partner, 1), noun)
        if last and (is_pointed or _ANOTHER_TIME.search(self._text, *extent(last))):
            return last
        return self._cued(self._lead(span), noun) or last or self._fuller_phrase(span, noun, _NEAR_CHARACTERS)

    def _fact(self, span: Span, partner: Span) -> Words:
        """The last thing that was asserted."""
        return next((said.in_full for said in self._statements(span, partner, _NEAR)), [])

    def _action(self, statements: Iterable[Proposition]) -> Words:
        """The first thing that someone did, or will do, as against a comment or a state of affairs."""
        for said in statements:
            verbs = [
                token.word for token in said.tokens if token.tag in (*FINITE, "infinitive", "participle", "gerund")
            ]
            is_denied = any(token.word in ("not", "no", "declined") for token in said.tokens[:15])
            is_deed = verbs and not _STATES.issuperset(verbs[:2]) and not is_denied and _has_doer(said)
            if is_deed and not self._is_quoted(said) and not self._is_anaphor(subject(said.tokens)):
                return said.in_full
        return []

    def _cued(self, statements: Iterable[Proposition], noun: str) -> Words:
        """The first clause or phrase of the noun's kind: "sales rose" or "a rise in sales" for "the increase"."""
        for said in statements:
            if "said" in _CUES[noun] and (said.speaker or self._is_quoted(said)):
                return said.tokens
            if self._is_anaphor(subject(said.tokens)):
                continue
            for place, part in enumerate(clauses(said.tokens)):
                for index, token in enumerate(part):
                    is_cue = token.word in _CUES[noun] or singular(token.word) == noun
                    if not is_cue or (token.tag == "adjective" and token.word.endswith("ed")):  # "a proposed levy"
                        continue
                    if token.tag in NOUNS and noun_phrases.is_specific(phrase := noun_phrases.around(part, index)):
                        return phrase
                    if token.tag not in NOUNS:
                        return part if place else said._replace(tokens=part).in_full
        return []

    def _thing(self, span: Span, *, plural: bool) -> Words:
        """The last subject that agrees with the pronoun. The search goes on only past other pronouns."""
        acts_on_others = self._is_causative(span)
        for place, said in enumerate(self._earlier(span, _NEAR)):
            subjects = [subject(part) for part in clauses(said.tokens)]
            is_speech = place == 0 and (not said.tokens or said.tokens[-1].word in (*REPORTING, "that"))
            if is_speech and acts_on_others and not plural:
                candidates = [noun_phrases.last_definite(said.tokens)]
            else:
                candidates = [*subjects, said.speaker]
            for candidate in filter(None, candidates):
                if not plural and [token.word for token in candidate] in (["this"], ["that"]):
                    return noun_phrases.complement(said.tokens, candidate[0]) or self._fact(extent(candidate), span)
                if candidate[-1].word == "fact":
                    return []
                if noun_phrases.agrees(candidate, plural) and (plural or not self._is_person(candidate, said)):
                    earlier = self._resolve(extent(candidate), span) if len(candidate) > 1 else []
                    return earlier or candidate
            if place and not any(len(one) == 1 and one[0].tag == "pronoun" for one in subjects):
                break
        return []

    def _fuller_phrase(self, span: Span, noun: str, reach: int) -> Words:
        """The last phrase with this noun that says more than "the" does.

        From far back it must be the first mention or a definite one, since "a crash in 2016" may bring in another.
        """
        mentions = re.compile(rf"\b{re.escape(noun.removesuffix('y'))}", re.IGNORECASE)
        found = list(mentions.finditer(self._text, max(span.start - reach, 0), span.start))
        for mention in reversed(found):
            word = Span(*mention.span())
            sentence = self._sentences[self._place(word)]
            tokens = tag(self._text, Span(sentence.start, min(sentence.end, span.start)))
            head = next((place for place, token in enumerate(tokens) if token.start == word.start), None)
            if head is None or singular(tokens[head].word) != noun or tokens[head].tag not in NOUNS:
                continue
            phrase = noun_phrases.around(tokens, head)
            agrees = (tokens[head].word == noun) == (not span.of(self._text).endswith("s") or noun.endswith("s"))
            if not agrees or not noun_phrases.is_specific(phrase) or self._is_aside(word):
                continue
            is_near = span.start - word.start <= _NEAR_CHARACTERS
            if is_near or mention is found[0] or phrase[0].word == "the" or self._place(word) <= _AFTER_THE_LEAD:
                return phrase
        return []

    def _statements(self, span: Span, partner: Span, reach: int) -> Iterator[Proposition]:
        """Of what was said earlier, that which is whole and is not the relation's other half."""
        for place, said in enumerate(self._earlier(span, reach)):
            tokens = said.tokens if place else finished(said.tokens)
            if tokens and not extent(tokens).touches(partner):
                yield said._replace(tokens=tokens)

    def _just_said(self, span: Span, partner: Span) -> Iterator[Proposition]:
        """This sentence and the last, up to the other span: "sales rose" in "sales rose, as cars led the gain"."""
        for place, said in enumerate(self._earlier(span, 1)):
            tokens = [token for token in said.tokens if token.end <= partner.start]
            if tokens := said.tokens if place else finished(tokens):
                yield said._replace(tokens=tokens)

    def _earlier(self, span: Span, reach: int) -> Iterator[Proposition]:
        """What the span's own sentence has said so far, and then each sentence before it."""
        place = self._place(span)
        yield proposition(self._text, Span(self._sentences[place].start, span.start))
        for sentence in reversed(self._sentences[max(place - reach, 0) : place]):
            if self._is_prose(sentence):
                yield proposition(self._text, sentence)

    def _lead(self, span: Span) -> Iterator[Proposition]:
        """The body's first sentences, and then the headline."""
        opening = self._sentences[: min(self._place(span), 4)]
        body = [sentence for sentence in opening[1:] if self._is_prose(sentence)]
        return (said for one in (*body[:2], *opening[:1]) if (said := proposition(self._text, one)).tokens)

    def _is_prose(self, sentence: Span) -> bool:
        is_subhead = sentence.start > 0 and self._text[sentence.end - 1] not in ".?!\"”’'):"
        return not is_subhead and not self._is_aside(sentence)

    def _is_causative(self, span: Span) -> bool:
        """In "regulators sued, saying it would hurt rivals", "it" is not the one who speaks."""
        return not _CAUSATIVES.isdisjoint(self._text[span.end : span.end + 40].lower().split()[:3])

    def _is_person(self, phrase: Words, said: Proposition) -> bool:
        head = noun_phrases.head(phrase)
        if singular(head.word) in _PEOPLE:
            return True
        if head.tag != "name" or self._names_entity(extent([head])):
            return False
        sentence = self._sentences[self._place(extent(phrase))]
        has_title = not _PEOPLE.isdisjoint(token.word for token in phrase)
        return (
            has_title
            or (phrase is said.speaker and bool(said.tokens))
            or bool(_PERSONAL_PRONOUN.search(self._text, *sentence))
        )

    def _is_anaphor(self, phrase: Words) -> bool:
        anaphor = _ANAPHOR.fullmatch(self._text, *extent(phrase)) if phrase else None
        if not anaphor or not anaphor["noun"]:
            return False
        noun = singular(anaphor["noun"].lower())
        return noun in _HAPPENINGS or noun in _CUES or noun in _OCCURRENCES

    def _is_quoted(self, said: Proposition) -> bool:
        return self._text.endswith(('"', "“"), 0, said.tokens[0].start)

    def _place(self, span: Span) -> int:
        return max(bisect_right(self._sentences, span.start, key=lambda sentence: sentence.start) - 1, 0)

    @cached_property
    def _sentences(self) -> list[Span]:
        return sentences(self._text)
