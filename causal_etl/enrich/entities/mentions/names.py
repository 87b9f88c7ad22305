"""A text's capitalised words, and what the words around them say about where a company's name starts and ends."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache

from causal_etl.enrich.entities.companies import Claim, CompanyList
from causal_etl.enrich.entities.company_names import (
    name_key,
    without_possessive,
    written_words,
)
from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.mentions.capitals import Capitals
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.entities.vocabulary import (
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

LONGEST_NAME = 8
JOINERS = frozenset(["of", "de", "dei", "di", "and", "&"])
NOT_IN_NAMES = OPENERS | MONTHS | TITLES
_OUTSIDE_NAMES = NOT_IN_NAMES | JOINERS
_ENDINGS = LEGAL_FORMS | WRAPPERS
_DESCRIBED = "|".join(
    noun
    for noun in COMPANY_NOUNS
    if noun not in ("bank", "owner", "parent", "developer", "builder", "contractor", "publisher", "major", "titan")
)
# Only a company has these said of it.
_SURE_BEFORE = re.compile(rf"(?:\b[Ss]hares (?:of|in)|\b(?:{_DESCRIBED})|(?<=[a-z])maker|-listed) \Z")
_SURE_AFTER = re.compile(
    r"(?:['’]s?)? (?:[Ss]hares\b|[Ss]tock\b(?! [EeMmIi])|share price|CEO|CFO|[Cc]hief [EeFf])"
    r"|['’]s? (?:[\w-]+ )?(?:revenues?|sales|profits?|earnings|IPO|shareholders|board)\b"
    r"| (?:said|says|announced) (?:on \w+day )?(?:that )?(?:its|it (?:would|will|had|has|expects|plans))\b"
    r"| (?:\w+ly |also |has )?(?:\w+ed|cut) its (?:[\w-]+ )?(?:forecast|outlook|guidance|dividend|cash|revenue|sales)\b"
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


class Names:
    def __init__(
        self, text: str, runs: list[Capitals], companies: CompanyList, day: str, tagged: Sequence[Entity]
    ) -> None:
        self.text, self.runs, self.companies, self.day, self.tagged = text, runs, companies, day, tagged
        self.ordinary = ordinary_words()
        self.introduced: dict[str, Entity] = {}  # by key: those with a code or a legal form
        self.lead: str | None = None  # the word by which the headline calls the company that the story opens with

    def own_start(self, run: Capitals) -> Span:
        """The first word of the name that ends this run: "Lufthansa" in "On Monday Germany's Lufthansa"."""
        first = 0
        for place, word in enumerate(run.words[:-1]):
            plain, rest = self.plain(word), run.words[place + 1]
            if self.plain(rest) in _ENDINGS:
                break
            opens = place == first and (plain in _OUTSIDE_NAMES or word.of(self.text) == "U.S.")
            opens = opens or (run.capital_says_nothing(place) and plain != "bank" and self.plain(rest) == "of")
            opens = opens or (plain == "of" and place - first == 2 and len(run.words) - place > 2)  # a person's firm
            if opens or plain in LEGAL_FORMS or (self.owns(word) and not self.claim(word.joined(run.words[-1]))):
                first = place + 1
        return run.words[first]

    def pieces(self, run: Capitals, first: int) -> Iterator[tuple[int, Span]]:
        """The names that could start at this word, longest first."""
        words = run.words
        if len(words) == 1:
            yield 0, words[0]
        elif words[first].of(self.text) not in JOINERS and self.plain(words[first]) != "the":
            for last in reversed(range(first, min(first + LONGEST_NAME, len(words)))):
                if words[last].of(self.text).casefold() not in JOINERS:
                    yield last, Span(words[first].start, words[last].end)

    def stands_alone(self, run: Capitals, first: int, last: int) -> bool:
        """Whether the capitalised words beside it are no part of the same name, as "Tom" is of "Tom Ford"."""
        if run.in_title:
            return True
        if first:
            before = run.words[first - 1]
            plain = self.plain(before)
            is_opening = first == 1 and run.opens_sentence and plain in self.ordinary and plain not in TRADES
            is_other = self.owns(before) or things().is_place(before.of(self.text)) or plain in LEGAL_FORMS
            if not (plain in NOT_IN_NAMES or plain == "of" or is_opening or is_other or plain.isdigit()):
                return False
        if last + 1 == len(run.words) or self.owns(run.words[last]):
            return True
        after = self.plain(run.words[last + 1])
        return after in NOT_IN_NAMES or after.isdigit() or (after == "of" and last > first)

    def goes_on(self, run: Capitals, last: int) -> bool:
        """As "Samsung" does in "Samsung Heavy", and "Ford" in "Ford Foundation"."""
        if last + 1 == len(run.words) or run.in_title or self.owns(run.words[last]):
            return False
        after = self.plain(run.words[last + 1])
        return after in TRADES or after in NOT_COMPANIES

    def has_sure_cue(self, piece: Span) -> bool:
        return self._has_cue(piece, _SURE_BEFORE, _SURE_AFTER)

    def is_likely(self, piece: Span) -> bool:
        return self._has_cue(piece, _LIKELY_BEFORE, _LIKELY_AFTER) or self.has_sure_cue(piece)

    def follows_article(self, piece: Span) -> bool:
        return self.text[max(piece.start - 4, 0) : piece.start].casefold() == "the "

    def is_surname(self, words: Sequence[str]) -> bool:
        """ "Icahn" after "Carl Icahn" is not Icahn Enterprises."""
        return len(words) == 1 and words[0] in self.first_names

    @cached_property
    def first_names(self) -> dict[str, set[str]]:
        """What look like people's names, by surname."""
        found: dict[str, set[str]] = {}
        for run in self.runs:
            if len(run.words) > 1 and not run.in_title and not self.owns(run.words[-2]):
                first, last = (self.plain(word) for word in run.words[-2:])
                is_name = first not in self.ordinary or not run.capital_says_nothing(len(run.words) - 2)
                is_place = things().is_place(run.words[-2].of(self.text))
                if is_name and not is_place and first not in _OUTSIDE_NAMES and run.words[-2].of(self.text).istitle():
                    found.setdefault(last, set()).add(first)
        return found

    @cached_property
    def speakers(self) -> set[str]:
        """Words that are quoted as a person's surname is."""
        return set(re.findall(r"[\"”] ([A-Z][\w-]+) (?:said|told|wrote)", self.text))

    def claim(self, piece: Span) -> Claim | None:
        return self.companies.claim(self.name(piece), self.day)

    def name(self, piece: Span) -> str:
        """Without its possessive, unless that is part of the name, as in Macy's."""
        written = piece.of(self.text)
        if not self.owns(piece):
            return written
        bare = written[:-2]
        with_s, without = (self.companies.claim(name, self.day) for name in (written, bare))
        is_part = with_s and not bare.isupper() and (not without or with_s.source < without.source)
        return written if is_part and name_key(bare) not in self.introduced else bare

    def owns(self, span: Span) -> bool:
        return self.text.endswith(("'s", "’s"), *span)

    def plain(self, word: Span) -> str:
        return _plain(word.of(self.text))

    def _has_cue(self, piece: Span, before: re.Pattern[str], after: re.Pattern[str]) -> bool:
        end = piece.start + len(without_possessive(piece.of(self.text)))
        return bool(after.match(self.text, end) or before.search(self.text, max(piece.start - 16, 0), piece.start))


@lru_cache(maxsize=50_000)
def _plain(word: str) -> str:
    return "".join(written_words(without_possessive(word)))
