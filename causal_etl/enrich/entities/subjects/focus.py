"""What an article is about as a whole, and what it has been speaking of at a given place."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property

from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.subjects.article import Article, Clause
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.entities.vocabulary import (
    BROKERS,
    COMMENTATORS,
    ECONOMY,
    GOVERNMENT,
    INDICATORS,
    MAYBE_INDICATORS,
    NATIONAL_SECTORS,
    OTHERS,
    REPORTING,
    RESULTS,
    SURVEYS,
)
from causal_models.spans import Span

_RECENT = 4  # sentences for which an entity stays under discussion without being named
_ECONOMIC = INDICATORS | MAYBE_INDICATORS | SURVEYS | ECONOMY
_ADVISER = re.compile(r"(?:research|consulting|analytics|law|data|recruitment) (?:firm|group|company|provider)", re.I)
_BYSTANDER_BEFORE = re.compile(
    r"\b(?:according to|(?:analysts?|economists?|strategists?|manager|director|head of [\w ]{1,30}?) (?:at|with|for)"
    r"|(?:compiled|polled|dominated) by|competition (?:from|with)|like|unlike|except|than|including|such as|rivals?"
    rf"|{_ADVISER.pattern}) \Z",
    re.I,
)
_BYSTANDER_AFTER = re.compile(
    r"(?:['’]s)?(?: \([^()]{1,30}\))? (?:[A-Z]\w+ ){0,2}(?:senior |chief |equity )?"
    r"(?:analyst|economist|strategist|data\b|poll|survey|I/B/E/S|research note|(?:flash )?PMI)"
    r"| [Ss]ays\n"
)
_AND = re.compile(r"(?: \([^()]{1,30}\))? (?:and|or) ")
_DATELINE_CITY = re.compile(r"\n([A-Z][A-Z ]+[A-Z])(?:[/,][^\n(]{0,40})? ?\(")

Test = Callable[[Entity], bool]


def of_type(*types: str) -> Test:
    return lambda entity: entity.type in types


class Focus:
    def __init__(self, article: Article, tagged: Entity | None) -> None:
        """`tagged` is the one company that a vendor says the article is about."""
        self._article, self.tagged = article, tagged
        self._title = Span(0, len(article.text.partition("\n")[0]))
        self._headline = self.named(self._title)

    @cached_property
    def topic(self) -> Entity | None:
        """The company that the article is about: the headline's, else the vendor's, else one that it keeps naming."""
        article = self._article
        counts = Counter(filter(of_type("company"), self.named(Span(0, len(article.text)))))
        in_headline = [entity for entity in self._headline if entity.type == "company"]
        if in_headline and self._headline_has_a_pair:
            return _clear_leader(Counter({one: counts[one] for one in in_headline}), at_least=3, ratio=2.5)
        leader = _clear_leader(counts, at_least=3)
        if leader and self._opens_with(leader) and (not in_headline or leader in in_headline):
            return leader
        if in_headline and self._headline[0].type not in ("index", "currency"):
            most = max(in_headline, key=counts.__getitem__)
            return most if counts[most] > 2.5 * counts[in_headline[0]] else in_headline[0]
        if self.tagged and counts[self.tagged] >= max(counts.values(), default=0) / 2:
            return self.tagged
        is_economic = self._headline and not _ECONOMIC.isdisjoint(self._headline_words)
        if not leader or is_economic or any(entity.type != "country" for entity in self._headline):
            return None
        is_a_source = leader.sector in BROKERS or leader.id in COMMENTATORS
        return leader if not is_a_source and leader in self.named(Span(0, article.sentences[:4][-1].end)) else None

    def _opens_with(self, company: Entity) -> bool:
        """Whether it is the subject of the body's first sentence, other than for its view of others."""
        clauses = self._article.clauses(1) if len(self._article.sentences) > 1 else []
        is_a_source = company.sector in BROKERS or company.id in COMMENTATORS
        return any(one.owner == company and not (is_a_source and one.verb.word in REPORTING) for one in clauses[:1])

    @cached_property
    def _headline_has_a_pair(self) -> bool:
        """As "Acme, Harlowe to merge" has."""
        names = [found for found in self._article.within(self._title) if found.entity.type == "company"]
        return len(names) > 1 and self._article.text[names[0].span.end : names[1].span.start] in (", ", " and ")

    @cached_property
    def headline_country(self) -> Entity | None:
        if self._is_worldwide or (self._headline and self._headline[0].id == "index:stocks"):
            return None
        homes = {things().home(entity) for entity in self._headline} - {None}
        return homes.pop() if len(homes) == 1 else None

    @cached_property
    def _is_worldwide(self) -> bool:
        first = self._headline[0] if self._headline else None
        return first is not None and (first.type == "commodity" or first.id == "institution:central_banks")

    @cached_property
    def is_about_an_economy(self) -> bool:
        is_national = all(
            entity.type == "country" or entity.id in NATIONAL_SECTORS or things().is_central_bank(entity)
            for entity in self._headline
        )
        is_economic = not _ECONOMIC.isdisjoint(self._headline_words)
        return is_national and is_economic and self.headline_country is not None and not self.topic

    @cached_property
    def is_a_survey(self) -> bool:
        """Whether it reports what businesses say of an economy, so that they stand for it."""
        return self.is_about_an_economy and not SURVEYS.isdisjoint(self._headline_words)

    @cached_property
    def is_about_results(self) -> bool:
        """Whether it reports on its company's sales, profit or outlook, so that a bare number is that one's."""
        return self.topic in self._headline and not RESULTS.isdisjoint(self._headline_words)

    @cached_property
    def is_about_a_step(self) -> bool:
        """Whether its company is the only party in the headline, so that "the move" is no judge's or rival's."""
        parties = {entity for entity in self._headline if entity.type in ("company", "institution")}
        is_first = self._headline[:1] == [self.topic]
        return is_first and len(parties) == 1 and (OTHERS | GOVERNMENT).isdisjoint(self._headline_words)

    @cached_property
    def _headline_words(self) -> list[str]:
        return re.findall(r"[a-z]+", self._title.of(self._article.text).lower())

    def company(self, position: int) -> Entity | None:
        """The one under discussion: the article's, unless another has just been a subject."""
        article = self._article
        sentence = article.sentence_at(position)
        for back in range(sentence - 1, max(sentence - 1 - _RECENT, -1), -1):
            named = set(filter(of_type("company"), self.named(article.sentences[back])))
            paragraphs = article.text.count("\n", article.sentences[back].start, position)
            if self.topic in named or paragraphs > 1:
                break
            for clause in article.clauses(back):
                entity = clause.owner
                if isinstance(entity, Entity) and entity.type == "company" and not self.is_source(clause):
                    return entity if not self.topic or back == sentence - 1 else self.topic if paragraphs else None
                if not self.topic and isinstance(entity, Entity) and entity.type in ("sector", "country", "index"):
                    return None
            if not self.topic and named:
                is_clear = len(named) == 1 and back >= sentence - 2
                return next((one for one in named if is_clear and one.sector not in BROKERS), None)
        return self.topic

    def country(self, position: int) -> Entity | None:
        """The headline's, else the only one in this sentence, else the one that the article keeps naming."""
        if self.headline_country or self._is_worldwide:
            return self.headline_country
        homes = {things().home(entity) for entity in self.named(self._back(position, 0))} - {None}
        return homes.pop() if len(homes) == 1 else self._main_country

    def latest(self, position: int, fits: Test, reach: int = _RECENT) -> Entity | None:
        """The last that fits in the sentences just before, else the headline's."""
        return self.just_named(position, fits, reach) or self.in_headline(fits)

    def just_named(self, position: int, fits: Test, reach: int) -> Entity | None:
        return next(filter(fits, reversed(self.named(self._back(position, reach)))), None)

    def in_paragraph(self, position: int, fits: Test) -> Entity | None:
        """The last that fits in this sentence or the one before, if that is in the same paragraph."""
        recent = self._back(position, 1)
        start = max(recent.start, self._article.text.rfind("\n", *recent))
        return next(filter(fits, reversed(self.named(Span(start, position)))), None)

    def in_headline(self, fits: Test) -> Entity | None:
        return next(filter(fits, self._headline), None)

    def leading(self, fits: Test) -> Entity | None:
        """The headline's first entity, if it fits and has no fellow there."""
        fitting = set(filter(fits, self._headline))
        return fitting.pop() if len(fitting) == 1 and fits(self._headline[0]) else None

    def only(self, fits: Test) -> Entity | None:
        """The one that fits in the whole article, if there is no other."""
        fitting = {entity for _, entity in self._article.mentions if fits(entity)}
        return fitting.pop() if len(fitting) == 1 else None

    def names_any(self, fits: Test) -> bool:
        return any(fits(entity) for _, entity in self._article.mentions)

    def named_in_sentence(self, position: int, fits: Test) -> list[Entity]:
        """Before this position."""
        return list(filter(fits, self.named(self._back(position, 0))))

    def named(self, span: Span) -> list[Entity]:
        """Without the employers of analysts, and others that are named in passing."""
        return [entity for name, entity in self._article.within(span) if name not in self._bystanders]

    def is_source(self, clause: Clause) -> bool:
        """Whether a company is there only for its view of others: "Goldman said that profit would fall"."""
        entity = clause.owner
        if not isinstance(entity, Entity) or entity == self.topic:
            return False
        if clause.verb.word == "declined" and self.topic:  # to comment
            return True
        if _ADVISER.search(self._article.text, clause.start, clause.verb.start):
            return True
        is_broker = entity.sector in BROKERS and not (self.topic and self.topic.sector in BROKERS)
        gives_view = clause.verb.word in REPORTING or self.topic is not None
        return entity.id in COMMENTATORS or (is_broker and gives_view and bool(self._headline))

    def _back(self, position: int, sentences: int) -> Span:
        article = self._article
        return Span(article.sentences[max(article.sentence_at(position) - sentences, 0)].start, position)

    @cached_property
    def _bystanders(self) -> set[Span]:
        text = self._article.text
        found: list[Span] = []
        for name, entity in self._article.mentions:
            if entity.type == "company" and (
                _BYSTANDER_AFTER.match(text, name.end)
                or _BYSTANDER_BEFORE.search(text, name.start - 45, name.start)
                or (found and _AND.fullmatch(text, found[-1].end, name.start))  # "unlike Acme and Harlowe"
                or (name.end == self._title.end and text.endswith(": ", 0, name.start))  # "Factories slow: Acme"
            ):
                found.append(name)
        return set(found)

    @cached_property
    def _main_country(self) -> Entity | None:
        if self._headline_words[:1] in (["global"], ["world"], ["worldwide"]):
            return None
        homes = Counter(filter(None, (things().home(mention.entity) for mention in self._article.mentions)))
        dateline = _DATELINE_CITY.search(self._article.text, 0, 400)
        if home := dateline and things().cities.get(dateline[1].title()):
            homes[home] += 2
        return _clear_leader(homes, at_least=3)


def _clear_leader(counts: Counter[Entity], at_least: int, ratio: float = 2) -> Entity | None:
    (first, most), (_, second) = [*counts.most_common(2), (None, 0), (None, 0)][:2]
    return first if most >= max(at_least, ratio * second) else None
