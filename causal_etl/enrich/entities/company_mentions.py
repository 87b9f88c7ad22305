"""Where a text names companies: with a code, with a legal form, from the lists, or again in short."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from causal_etl.enrich.entities.capitals import Run, Titles, find_runs
from causal_etl.enrich.entities.codes import Code, code_at
from causal_etl.enrich.entities.companies import Claim, Company, CompanyList, Source
from causal_etl.enrich.entities.company_names import (
    has_legal_form,
    name_key,
    name_words,
    without_possessive,
    written_words,
)
from causal_etl.enrich.entities.entity import Entity, Mention
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.entities.vocabulary import (
    ABBREVIATIONS,
    ADJECTIVES,
    COMPANY_ENDINGS,
    COMPANY_NOUNS,
    LEGAL_FORMS,
    MONTHS,
    NOT_COMPANIES,
    OPENERS,
    TITLES,
    TRADES,
    WRAPPERS,
    ordinary_words,
)
from causal_models.spans import Span

_LONGEST_NAME = 8
_JOINERS = frozenset(["of", "de", "dei", "di", "and", "&"])
_NOT_IN_NAMES = OPENERS | MONTHS | TITLES
_OUTSIDE_NAMES = _NOT_IN_NAMES | _JOINERS
_ENDINGS = LEGAL_FORMS | WRAPPERS
_DESCRIBED = "|".join(
    noun
    for noun in COMPANY_NOUNS
    if noun not in ("bank", "owner", "parent", "developer", "builder", "contractor", "publisher", "major")
)
# Only a company has these said of it.
_SURE_BEFORE = re.compile(rf"(?:\b[Ss]hares (?:of|in)|\b(?:{_DESCRIBED})|(?<=[a-z])maker|-listed) \Z")
_SURE_AFTER = re.compile(
    r"(?:['’]s?)? (?:[Ss]hares\b|[Ss]tock\b(?! [EeMmIi])|share price|CEO|CFO|[Cc]hief [EeFf])"
    r"|['’]s? (?:[\w-]+ )?(?:revenues?|sales|profits?|earnings|IPO|shareholders|board)\b"
    r"| (?:said|says|announced) (?:on \w+day )?(?:that )?(?:its|it (?:would|will|had|has|expects|plans))\b"
    rf"|, (?:the|an?|which) (?:(?!at |with |for |of )[\w'’.-]+ ){{0,4}}(?:{_DESCRIBED}|\w+maker)"
    r"(?=[,.;]| (?:of|that|which|in|based|with|owned)\b)"
)
# A person or a place may have these too.
_LIKELY_BEFORE = re.compile(r"(?:stock|sales|revenue|profits?|earnings) (?:of|in|at) \Z", re.I)
_LIKELY_AFTER = re.compile(
    r"['’]| (?:q\d|said|says|is|has|will|rose|fell|slid|sank|lost|"
    r"(?:report|post|warn|expect|cut|raise|lower|beat|miss|announce|blame|jump|surge|soar|gain|climb|rise|"
    r"fall|drop|slip|slide|slump|sink|tumble|plunge)(?:e?s|d|p?ed))\b",
    re.I,
)


def find_companies(
    text: str, titles: Titles, companies: CompanyList, day: str, tagged: Sequence[Entity] = ()
) -> list[Mention]:
    """In order of position. `tagged` are the companies that the vendor or the filing says the text is about."""
    return _Reader(text, find_runs(text, titles), companies, day, tagged).mentions()


class _Reader:
    """Reads twice: first for the companies that the text makes sure of, then for every way that it names them."""

    def __init__(self, text: str, runs: list[Run], companies: CompanyList, day: str, tagged: Sequence[Entity]) -> None:
        self._text, self._runs, self._companies, self._day, self._tagged = text, runs, companies, day, tagged
        self._ordinary = ordinary_words()
        self._introduced: dict[str, Entity] = {}

    def mentions(self) -> list[Mention]:
        introductions = [found for run in self._runs if (found := self._introduction(run))]
        for span, entity in sorted(introductions, key=lambda mention: not mention.entity.ticker):
            self._introduced.setdefault(name_key(self._name(span)), entity)
        sure = [*introductions, *(found for run in self._runs for found in self._listed(run))]
        local = self._short_names(sure) | self._introduced
        for run in self._runs:
            if (span := self._described(run)) and not any(span.touches(mention.span) for mention in sure):
                name = without_possessive(span.of(self._text))
                if name_key(name) not in local:
                    found = Mention(span, self._companies.unlisted(Company(name=name)))
                    local = self._short_names([found]) | local
        by_start = {mention.span.start: mention for mention in reversed(sure)}
        return [found for run in self._runs for found in self._all_in(run, local, by_start)]

    def _introduction(self, run: Run) -> Mention | None:
        """A name that its code or its legal form marks as a company's."""
        words = run.words
        code = code_at(self._text, words[-1].end)
        if not code:
            forms = [place for place in range(1, len(words)) if self._plain(words[place]) in LEGAL_FORMS]
            if not forms:
                return None
            last = next(place for place in forms if place + 1 not in forms)
            words = words[: last + 1]
        pieces = [first.joined(words[-1]) for first in words[-_LONGEST_NAME:] if first.of(self._text) not in _JOINERS]
        own_start = self._own_start(run._replace(words=words)).start
        if code:
            for piece in pieces:
                name = self._name(piece)
                listed = self._companies.with_ticker(code.ticker, self._day, None if name == code.ticker else name)
                if listed and (not code.bare or name == code.ticker or self._opens_a_name_of(name, listed)):
                    exact = (other for other in pieces if self._companies.named(self._name(other), self._day) == listed)
                    return Mention(next(exact, Span(max(piece.start, own_start), piece.end)), listed)
        pieces = [piece for piece in pieces if piece.start <= own_start or run.in_title]
        piece = next((piece for piece in pieces if self._claim(piece)), Span(own_start, words[-1].end))
        entity = self._coded(piece, code) if code and not self._is_abbreviation(code) else self._with_form(piece)
        return Mention(piece, entity) if entity else None

    def _opens_a_name_of(self, name: str, company: Entity) -> bool:
        keys = [name_key(own) for own in self._companies.names(company.id)]
        return any(key.startswith(name_key(name)) or name_key(name).startswith(key) for key in keys)

    def _is_abbreviation(self, code: Code) -> bool:
        return code.bare and not any(entity.ticker == code.ticker for entity in self._tagged)

    def _coded(self, piece: Span, code: Code) -> Entity:
        """A company whose code the lists lack, or give to one of another name."""
        name, claim = self._name(piece), self._claim(piece)
        if not code.in_us and (listed := self._companies.with_ticker(code.ticker, self._day)):
            return listed
        if claim:
            listed = self._companies[claim.id]
            is_distinct = len(name_words(name)) > 1 or claim.source <= Source.KNOWN or code.in_us
            if listed.ticker == code.symbol or (is_distinct and claim.holds_on(self._day)):
                return listed
        tagged = (entity for entity in self._tagged if entity.ticker == code.ticker and not entity.name)
        entity = self._companies.unlisted(Company(code.ticker, name=name))
        return entity._replace(id=next(tagged, entity).id)

    def _with_form(self, piece: Span) -> Entity | None:
        name = self._name(piece)
        if not has_legal_form(name) or things().is_name(name):
            return None
        claim = self._claim(piece)
        if claim and (claim.holds_on(self._day) or claim.source <= Source.KNOWN or len(name_words(name)) > 1):
            return self._companies[claim.id]
        return self._companies.unlisted(Company(name=name))

    def _own_start(self, run: Run) -> Span:
        """The first word of the name that ends this run: "Lufthansa" in "On Monday Germany's Lufthansa"."""
        first = 0
        for place, word in enumerate(run.words[:-1]):
            plain, rest = self._plain(word), run.words[place + 1]
            if self._plain(rest) in _ENDINGS:
                break
            opens = place == first and (plain in _OUTSIDE_NAMES or word.of(self._text) == "U.S.")
            opens = opens or (run.capital_says_nothing(place) and plain != "bank" and self._plain(rest) == "of")
            opens = opens or (plain == "of" and place - first == 2 and len(run.words) - place > 2)  # a person's firm
            if opens or plain in LEGAL_FORMS or (self._owns(word) and not self._claim(word.joined(run.words[-1]))):
                first = place + 1
        return run.words[first]

    def _listed(self, run: Run) -> Iterator[Mention]:
        """Names from the lists that can be taken with no help from the rest of the text."""
        place = 0
        while place < len(run.words):
            for last, piece in self._pieces(run, place):
                entity = self._introduced.get(name_key(self._name(piece)))
                if not entity and (claim := self._claim(piece)) and self._is_sure(claim, run, place, last):
                    yield Mention(piece, self._companies[claim.id])
                    place = last
                    break
            place += 1

    def _is_sure(self, claim: Claim, run: Run, first: int, last: int) -> bool:
        piece = run.words[first].joined(run.words[last])
        name = self._name(piece)
        words = name_words(name)
        if self._goes_on(run, last) or things().is_name(name):
            return False
        is_famous = claim.source <= Source.BRAND
        is_plain = len(written_words(name)) > 1 or claim.in_capitals or words[0] not in self._ordinary
        if is_famous and is_plain and not (claim.source == Source.OWN and self._is_surname(words)):
            return claim.source != Source.BRAND or len(words) == 1 or not run.in_title or words[0] == "model"
        if not self._stands_alone(run, first, last):
            return False
        if not is_famous and not claim.holds_on(self._day):
            return False
        if len(words) > 1 and not (self._ordinary.issuperset(words) or name.isupper()):
            return True
        if len(words) > 1:
            return not run.in_title and (is_famous or self._is_likely(piece)) and claim.source <= Source.LARGE
        if self._has_cue(piece, _SURE_BEFORE, _SURE_AFTER):
            return is_famous or is_plain or not run.capital_says_nothing(first)
        if self._is_surname(words):
            return False
        is_likely = self._is_likely(piece)
        if is_famous:
            return is_likely or not (run.capital_says_nothing(first) or self._follows_article(piece))
        return is_plain and is_likely and claim.source <= Source.LARGE and words[0] not in ABBREVIATIONS

    def _described(self, run: Run) -> Span | None:
        """A name that no list has, but that the text treats as a company's: "shares of Quillon"."""
        if run.in_title:
            return None
        end = next((place for place, word in enumerate(run.words) if place and self._plain(word) in TITLES), None)
        run = run._replace(words=run.words[:end])
        piece = self._own_start(run).joined(run.words[-1])
        first, last = (self._plain(word) for word in (self._own_start(run), run.words[-1]))
        has_ending = last in COMPANY_ENDINGS and first not in self._ordinary and first != last
        if not (has_ending or self._has_cue(piece, _SURE_BEFORE, _SURE_AFTER)) or self._text.startswith("-", piece.end):
            return None
        name = without_possessive(piece.of(self._text))
        words = name_words(name)
        if not words or things().is_name(name) or things().is_name(name.split()[0]) or self._is_surname(words):
            return None
        if not NOT_COMPANIES.isdisjoint(words) or self._follows_article(piece):
            return None
        if len(words) == 2 and not has_ending and name.split()[-1] in self._speakers:
            return None
        is_common = self._ordinary.issuperset(words) and (len(words) == 1 or run.opens_sentence)
        return None if is_common or words[0] in _NOT_IN_NAMES | ABBREVIATIONS or len(name) < 3 else piece

    def _short_names(self, sure: Sequence[Mention]) -> dict[str, Entity]:
        """What else the text may call each company: "Goldman", "Disney", and in capitals "GS" and "J&J"."""
        written = {(self._name(span), entity) for span, entity in sure if not self._is_brand(span)}
        written |= {(entity.name or "", entity) for entity in self._tagged}
        meanings: dict[str, set[Entity]] = {}
        for name, entity in written:
            words = name_words(name)
            keys = {"".join(words[:count]) for count in range(1, len(words) + 1)}
            if words and words[-1] not in self._ordinary and words[-1] not in TRADES:
                keys.add(words[-1])
            if len(words) > 1:
                keys -= {key for key in keys if self._first_names.get(key, set()) - set(words)}
            initials = {name_key(entity.ticker or ""), "".join(word[0] for word in words)} - ABBREVIATIONS
            for key in keys - _NOT_IN_NAMES | {key.upper() for key in initials}:
                if len(key) > 1:
                    meanings.setdefault(key, set()).add(entity)
        return {key: found.pop() for key, found in meanings.items() if len(found) == 1}

    def _all_in(self, run: Run, local: dict[str, Entity], sure: dict[int, Mention]) -> Iterator[Mention]:
        end = 0
        for place, word in enumerate(run.words):
            if word.start < end:
                continue
            found = sure.get(word.start)
            for last, piece in self._pieces(run, place):
                if found and piece.end <= found.span.end:
                    break
                name = self._name(piece)
                key = name_key(name)
                entity = local.get(key) or (local.get(key.upper()) if name.isupper() else None)
                if entity and self._is_short_name(run, place, last):
                    found = Mention(piece, entity)
                    break
            if found:
                end = found.span.end
                yield found

    def _is_short_name(self, run: Run, first: int, last: int) -> bool:
        piece = run.words[first].joined(run.words[last])
        name = self._name(piece)
        if name in things().cities:  # Zurich, the insurer, but not "in Zurich"
            return not self._text.endswith((" in ", "In ", " to ", " from "), 0, piece.start)
        if things().is_name(name):
            is_place = things().is_place(name)
            return not is_place and name_key(name) in self._introduced and not self._follows_article(piece)
        if self._goes_on(run, last) or (name.isupper() and len(name) > 5 and not run.in_title):  # a dateline
            return False
        if first < last or name_key(name) not in self._ordinary:
            return True
        if not self._stands_alone(run, first, last):
            return False
        is_adjective = name_key(name) in ADJECTIVES
        return not (is_adjective and run.capital_says_nothing(first)) or self._is_likely(piece)

    def _pieces(self, run: Run, first: int) -> Iterator[tuple[int, Span]]:
        """The names that could start at this word, longest first."""
        words = run.words
        if words[first].of(self._text) not in _JOINERS and self._plain(words[first]) != "the":
            for last in reversed(range(first, min(first + _LONGEST_NAME, len(words)))):
                if words[last].of(self._text).casefold() not in _JOINERS:
                    yield last, Span(words[first].start, words[last].end)

    def _stands_alone(self, run: Run, first: int, last: int) -> bool:
        """Whether the capitalised words beside it are no part of the same name, as "Tom" is of "Tom Ford"."""
        if run.in_title:
            return True
        if first:
            before = run.words[first - 1]
            plain = self._plain(before)
            is_opening = first == 1 and run.opens_sentence and plain in self._ordinary and plain not in TRADES
            is_other = self._owns(before) or things().is_place(before.of(self._text)) or plain in LEGAL_FORMS
            if not (plain in _NOT_IN_NAMES or plain == "of" or is_opening or is_other or plain.isdigit()):
                return False
        if last + 1 == len(run.words) or self._owns(run.words[last]):
            return True
        after = self._plain(run.words[last + 1])
        return after in _NOT_IN_NAMES or after.isdigit() or (after == "of" and last > first)

    def _goes_on(self, run: Run, last: int) -> bool:
        """As "Samsung" does in "Samsung Heavy", and "Ford" in "Ford Foundation"."""
        if last + 1 == len(run.words) or run.in_title or self._owns(run.words[last]):
            return False
        after = self._plain(run.words[last + 1])
        return after in TRADES or after in NOT_COMPANIES

    def _has_cue(self, piece: Span, before: re.Pattern[str], after: re.Pattern[str]) -> bool:
        end = piece.start + len(without_possessive(piece.of(self._text)))
        return bool(after.match(self._text, end) or before.search(self._text, max(piece.start - 16, 0), piece.start))

    def _is_likely(self, piece: Span) -> bool:
        return self._has_cue(piece, _LIKELY_BEFORE, _LIKELY_AFTER) or self._has_cue(piece, _SURE_BEFORE, _SURE_AFTER)

    def _follows_article(self, piece: Span) -> bool:
        return self._text[max(piece.start - 4, 0) : piece.start].casefold() == "the "

    @cached_property
    def _speakers(self) -> set[str]:
        """Words that are quoted as a person's surname is."""
        return set(re.findall(r"[\"”] ([A-Z][\w-]+) (?:said|told|wrote)", self._text))

    def _is_brand(self, piece: Span) -> bool:
        claim = self._claim(piece)
        return bool(claim and claim.source == Source.BRAND)

    def _is_surname(self, words: Sequence[str]) -> bool:
        """ "Icahn" after "Carl Icahn" is not Icahn Enterprises."""
        return len(words) == 1 and words[0] in self._first_names

    @cached_property
    def _first_names(self) -> dict[str, set[str]]:
        """What look like people's names, by surname."""
        found: dict[str, set[str]] = {}
        for run in self._runs:
            if len(run.words) > 1 and not run.in_title and not self._owns(run.words[-2]):
                first, last = (self._plain(word) for word in run.words[-2:])
                is_name = first not in self._ordinary or not run.capital_says_nothing(len(run.words) - 2)
                is_place = things().is_place(run.words[-2].of(self._text))
                if is_name and not is_place and first not in _OUTSIDE_NAMES and run.words[-2].of(self._text).istitle():
                    found.setdefault(last, set()).add(first)
        return found

    def _claim(self, piece: Span) -> Claim | None:
        return self._companies.claim(self._name(piece), self._day)

    def _name(self, piece: Span) -> str:
        """Without its possessive, unless that is part of the name, as in Macy's."""
        written = piece.of(self._text)
        if not self._owns(piece):
            return written
        bare = written[:-2]
        with_s, without = (self._companies.claim(name, self._day) for name in (written, bare))
        is_part = with_s and not bare.isupper() and (not without or with_s.source < without.source)
        return written if is_part and name_key(bare) not in self._introduced else bare

    def _owns(self, span: Span) -> bool:
        return self._text.endswith(("'s", "’s"), *span)

    def _plain(self, word: Span) -> str:
        return _plain(word.of(self._text))


@lru_cache(maxsize=50_000)
def _plain(word: str) -> str:
    return "".join(written_words(without_possessive(word)))
