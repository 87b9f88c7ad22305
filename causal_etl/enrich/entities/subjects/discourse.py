"""The entity that "it", "the chipmaker" or a bare "gross margin" stands for. In doubt, none."""

import re

from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.subjects.article import Article, Clause
from causal_etl.enrich.entities.subjects.focus import Focus, Test, of_type
from causal_etl.enrich.entities.subjects.implied import Measure, Pointer
from causal_etl.enrich.entities.subjects.nouns import has_stranger, head
from causal_etl.enrich.entities.subjects.owners import Owner
from causal_etl.enrich.entities.subjects.speakers import speaker
from causal_etl.enrich.entities.subjects.tokens import Token
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.entities.vocabulary import (
    ACCOUNTS,
    ADVERBS,
    AUXILIARIES,
    BROKERS,
    COMMENTATORS,
    COMPANY_NOUNS,
    COMPANY_VERBS,
    GROUPS,
    OTHERS,
    PARTS,
    REPORTING,
    TRAILING,
)
from causal_models.spans import Span

_IT_AND_VERB = re.compile(rf"it(?: (?:{'|'.join(sorted(AUXILIARIES | ADVERBS))}|\w+ly|\w+n’t))* (\w+)", re.I)
_IT_TO_ACT = re.compile(  # "led it to close", "it has had to close", "helped it close"
    r"it (?:(?:has |will |would )?(?:had|has|have) )?to (?!be |an? |the )|(?:(?<=help )|(?<=helped )|(?<=helping ))it "
)
_LINK_TO_ACTOR = re.compile(r",? (which|who|that|to) \Z")  # "Acme, which fell", "forced Acme to close"
_TURNS = (", and ", ", but ", ", while ")  # to a new subject
_ITSELF = ACCOUNTS | PARTS | {"economy", "government"}
_PRICES = ("shares", "stock", "prices", "yields", "futures")
_JUST_SAID = len("said on Wednesday that ") + 1
_COMPANY = of_type("company")
_BUSINESSES = {f"{noun}s" for noun in COMPANY_NOUNS} | {"companies", "rivals", "competitors"}
_PRICED = of_type("commodity", "currency", "rate", "index")
_ITS_ACCOUNT = re.compile(rf"its (?:[\w-]+ ){{0,2}}(?:{'|'.join(sorted(ACCOUNTS))})\b", re.I)


def _is_a_bond(entity: Entity) -> bool:
    return entity.type == "rate" and entity.id.endswith(("bonds", "treasuries"))


def _is_an_agency(entity: Entity) -> bool:
    return entity.type == "institution" and not things().is_central_bank(entity)


def _has_a_price(entity: Entity) -> bool:
    return _is_a_bond(entity) if entity.type == "rate" else _PRICED(entity)


def _has_just_said(clause: Clause, position: int) -> bool:
    return position - clause.verb.start < _JUST_SAID


class Discourse:
    def __init__(self, article: Article, focus: Focus, filer: Entity | None) -> None:
        self._article, self._focus, self._filer = article, focus, filer
        self._resolved: dict[Pointer | Measure, Entity | None] = {}

    def resolve(self, owner: Owner) -> Entity | None:
        if owner is None or isinstance(owner, Entity):
            return owner
        if owner not in self._resolved:
            self._resolved[owner] = None  # it may be asked for again on the way
            self._resolved[owner] = self._pointed_at(owner) if isinstance(owner, Pointer) else self._owner_of(owner)
        return self._resolved[owner]

    def actor(self, position: int) -> Entity | None:
        """Who does what a verb phrase at this position says: the subject of the clause that it lies in."""
        if link := _LINK_TO_ACTOR.search(self._article.text, position - 12, position):
            named_before = self._article.within(Span(link.start() - 3, link.start()))
            if named_before or link[1] != "to":
                return named_before[0].entity if named_before else self.holder(link.start(1))
        if clauses := self._clauses_before(position):
            return self.resolve(clauses[0 if self._article.text.endswith(" but ", 0, position) else -1].owner)
        named = set(self._focus.named_in_sentence(position, _COMPANY))  # "Acme's owner, Harlowe, refused"
        return named.pop() if len(named) == 1 else None

    def holder(self, position: int) -> Entity | None:
        """Whom the "whose" or "which" at this position stands for: the name before it, or the clause's own subject."""
        sentence = self._article.sentence_at(position)
        before = [token for token in self._article.tokens(self._article.sentences[sentence]) if token.start < position]
        nouns = [token for token in before if not token.is_mark]
        is_its_price = len(nouns) > 1 and nouns[-2].entity and nouns[-1].word in _PRICES  # "Acme shares, which"
        last = nouns[-2] if is_its_price else nouns[-1] if nouns else None
        if not last or last.entity:
            return last.entity if last else None
        owners = (clause.owner for clause in self._article.clauses(sentence) if clause.opening[-1] == last)
        return self.resolve(next(owners, None))

    def is_about(self, company: Entity) -> bool:
        return company in (self._filer, self._focus.topic)

    def is_about_country(self, country: Entity) -> bool:
        return country == self._focus.headline_country and not self._focus.topic

    def reports_on(self, company: Entity) -> bool:
        return self._focus.is_about_results and company == self._focus.topic

    def is_in_view(self, company: Entity, position: int) -> bool:
        """Whether this sentence has named it, or the last had it for a subject."""
        sentence = self._article.sentence_at(position)
        clauses = [*self._clauses_before(position), *(self._article.clauses(sentence - 1) if sentence else ())]
        is_named = bool(self._focus.named_in_sentence(position, lambda one: one == company))
        return is_named or any(self.resolve(clause.owner) == company for clause in clauses)

    def opens_sentence(self, company: Entity, position: int) -> bool:
        return any(clause.owner == company for clause in self._clauses_before(position)[:1])

    def stocks(self, name: Token) -> Entity | None:
        """Plain "stocks" are the headline's, and in a company's story "Wall Street" is its analysts."""
        if name.word == "street" and self._focus.topic:
            return None
        local = self._focus.leading(lambda entity: entity.type == "index" and things().home(entity) is not None)
        is_local = local and local.id.startswith("index:stocks_") and not name.capital
        return local if is_local else name.entity

    def bonds(self, position: int) -> Entity:
        """Whose they are, in "the 10-year yield rose"."""
        return self._focus.just_named(position, things().is_government_bond, reach=1) or things().by_id["rate:bonds"]

    def _reporting(self, position: int) -> Entity | None:
        """The filer, or the company whose results are the story."""
        if self._filer or not self._focus.is_about_results:
            return self._filer
        holder = self._account_holder(position, None)
        return holder if holder == self._focus.topic else None

    def _speaking(self, position: int) -> Entity | None:
        """The company that the article is about, if this sentence opens with it or it is a release of its own."""
        topic, clauses = self._focus.topic, self._clauses_before(position)
        is_speaking = clauses and not isinstance(clauses[0].owner, Measure) and self.resolve(clauses[0].owner) == topic
        return topic if is_speaking or topic == self._focus.tagged else None

    def _undisputed(self, position: int, parties: Test) -> Entity | None:
        """The article's company, if it is under discussion and the sentence has named no other party."""
        focus = self._focus
        is_alone = set(focus.named_in_sentence(position, parties)) <= {focus.topic}
        return focus.topic if is_alone and focus.company(position) == focus.topic else None

    def _pointed_at(self, pointer: Pointer) -> Entity | None:
        focus, position = self._focus, pointer.position
        if self._filer and pointer.kind in ("it", "we", "company", "group"):
            return self._filer
        match pointer.kind:
            case "it":
                return self._it(position)
            case "we":
                return speaker(self._article, focus, position)
            case "they":
                parties = {head(clause.opening) for clause in self._clauses_before(position)} & OTHERS - GROUPS
                return None if parties else self._they(position) or self._surveyed(position)
            case "businesses":
                return self._surveyed(position)
            case "company":
                return self._described(position, pointer.sector)
            case "group":
                return self._group(position)
            case "country":
                return focus.just_named(position, of_type("country"), reach=0) or self._country(position)
            case "central bank":
                bank, country = focus.latest(position, things().is_central_bank, reach=12), self._country(position)
                return bank or (things().central_bank_of(country) if country else None)
            case "regulator":  # "U.S. regulators", which a story often names only afterwards
                country = next(iter(focus.named(Span(position, position + 1))), None)
                return focus.only(lambda one: _is_an_agency(one) and things().home(one) == country) or country
            case kind:
                return focus.latest(position, of_type(kind))

    def _owner_of(self, measure: Measure) -> Entity | None:
        focus, (kind, position, otherwise, is_output) = self._focus, measure
        match kind:
            case "account":
                holder = self._filer or self._account_holder(position, otherwise)
                return holder or self._sector(position) or self._surveyed(position)
            case "quantity":
                if otherwise:  # "demand in China" may be anyone's
                    return self._filer or (otherwise if otherwise.type != "country" else None)
                holder = self._reporting(position)
                is_its_own = holder and (self._filer or self.is_in_view(holder, position))
                found = holder if is_its_own else self._speaking(position) or self._part_of_economy(position)
                return None if found and found.type == "country" and not (is_output or focus.is_a_survey) else found
            case "unnamed":
                surveyed = Measure("surveyed", position)
                return self._reporting(position) or self._speaking(position) or self.resolve(surveyed)
            case "result":
                return self._reporting(position)
            case "act":
                return self.resolve(Measure("quantity", position)) or self._undisputed(position, of_type("company"))
            case "step":
                return self._undisputed(position, of_type("company", "institution")) if focus.is_about_a_step else None
            case "condition":
                return focus.headline_country if focus.is_about_an_economy else None
            case "fiscal":
                return self.resolve(Measure("quantity", position)) if focus.topic else focus.headline_country
            case "surveyed":
                return self._surveyed(position) if focus.is_a_survey else None
            case "move":
                named = set(focus.named_in_sentence(position, lambda entity: _PRICED(entity) or _COMPANY(entity)))
                return named.pop() if len(named) == 1 else None if named else focus.leading(_PRICED) or focus.topic
            case "activity":
                if focus.topic and not (otherwise or self._is_national(position)):
                    return self._reporting(position) or self._speaking(position)
                return otherwise or self._speaking(position) or self._country(position)
            case "indicator":
                if focus.topic and not (
                    focus.headline_country or focus.named_in_sentence(position, of_type("country"))
                ):
                    return otherwise
                return otherwise if otherwise and not focus.headline_country else self._country(position)
            case "stocks":
                stocks = things().by_id["index:stocks"] if focus.names_any(of_type("index")) else otherwise
                return focus.just_named(position, of_type("index"), reach=1) or stocks
            case "rate":
                return otherwise or focus.latest(position, of_type("rate"))
            case "yield":
                bonds = focus.latest(position, _is_a_bond)
                return bonds or (things().by_id["rate:bonds"] if focus.names_any(of_type("rate")) else None)
            case "price":
                found = focus.just_named(position, of_type("commodity"), reach=0) or focus.in_headline(_has_a_price)
                return found or self._part_of_economy(position) or focus.just_named(position, _has_a_price, reach=1)

    def _it(self, position: int) -> Entity | None:
        """The subject of an earlier clause, else of the sentence before."""
        article, focus = self._article, self._focus
        verb = _IT_AND_VERB.match(article.text, position)
        is_made_to_act = bool(_IT_TO_ACT.match(article.text, position)) or article.is_given_to(position)
        is_a_companys = not verb or verb[1] in COMPANY_VERBS or is_made_to_act  # "its", or "it expects"
        earlier = self._clauses_before(position)
        companies = (one for one in earlier if isinstance(one.owner, Entity) and _COMPANY(one.owner))
        turns = [
            clause
            for clause in companies
            if article.text.endswith(_TURNS, 0, clause.start)
            or (clause.verb.word in REPORTING and _has_just_said(clause, position) and not focus.is_source(clause))
        ]
        for clause in [*turns[-1:], *earlier[:1], *earlier[:0:-1]]:
            if entity := self.resolve(clause.owner):
                return entity if (is_a_companys and _COMPANY(entity)) or self._is_itself(clause, entity) else None
        if earlier and has_stranger(earlier[-1].opening) and _has_just_said(earlier[-1], position):
            return None
        if named := focus.named_in_sentence(position, _COMPANY):
            return named[-1] if named[-1] == focus.topic or len(named) == 1 else None
        if earlier:
            is_comment = all(clause.verb.word in REPORTING and not has_stranger(clause.opening) for clause in earlier)
            is_own = focus.topic and (_ITS_ACCOUNT.match(article.text, position) or is_made_to_act)
            return focus.company(position) if is_own or (is_comment and is_a_companys) else None
        sentence = article.sentence_at(position)
        if not verb and position > article.sentences[sentence].start + 1:  # "After its shares fell, Acme ..."
            for clause in article.clauses(sentence):
                is_company = isinstance(clause.owner, Entity) and _COMPANY(clause.owner)
                if is_company and clause.start > position and clause.verb.word not in REPORTING:
                    return self.resolve(clause.owner)
        for clause in article.clauses(sentence - 1)[:1] if sentence else ():
            # One step back and no more, so that a long text is not walked for each pronoun.
            if isinstance(clause.owner, Pointer) and clause.owner.kind in ("it", "they"):
                return focus.company(position) if is_a_companys else None
            if entity := self.resolve(clause.owner):
                return entity if is_a_companys or self._is_itself(clause, entity) else None
        return focus.company(position) if is_a_companys else None

    def _they(self, position: int) -> Entity | None:
        """A sector or a company's shares, if it is the only subject of this sentence so far or of the last."""
        sentence = self._article.sentence_at(position)
        clauses = self._clauses_before(position) or (self._article.clauses(sentence - 1) if sentence else [])
        owners = {clause.owner for clause in clauses if clause.owner or clause.verb.word not in REPORTING}
        only = owners.pop() if len(owners) == 1 else None
        is_plural = any(clause.owner == only and head(clause.opening) == "shares" for clause in clauses)
        return only if isinstance(only, Entity) and (only.type == "sector" or is_plural) else None

    def _described(self, position: int, sector: str | None) -> Entity | None:
        akin = BROKERS if sector in BROKERS else (sector,)

        def fits(entity: Entity | None) -> bool:
            if not entity or (entity.id in COMMENTATORS and not self.is_about(entity)):
                return False
            return _COMPANY(entity) and (not sector or entity.sector in (None, *akin))

        focus, sentence = self._focus, self._article.sentence_at(position)
        named = focus.named_in_sentence(position, fits)
        for clause in self._clauses_before(position):
            if isinstance(clause.owner, Entity) and fits(clause.owner) and not focus.is_source(clause):
                is_object = all(one.start != position for one in self._article.clauses(sentence))
                if len(set(named)) > 1 and clause.owner != focus.topic and (is_object or not clause.owner.ticker):
                    return focus.topic if focus.topic in named else None  # "Acme put $5 into Harlowe, valuing the firm"
                return clause.owner
            if not (clause.owner or focus.topic) and has_stranger(clause.opening) and clause.verb.word not in REPORTING:
                return None
        current = focus.company(position)
        is_lead_in = not self._clauses_before(position) and fits(current) and current == focus.topic
        if named:  # "Under pressure from Harlowe, the company ..."
            return focus.topic if focus.topic in named or is_lead_in else named[0]
        if found := next(filter(fits, [current, focus.topic if sector else None]), None):
            return found
        bank = focus.in_headline(things().is_central_bank) if sector == "sector:banks" else None
        return bank or focus.latest(position, fits) or (current if current == focus.topic else None)

    def _group(self, position: int) -> Entity | None:
        """As often investors or campaigners, unless the company has just been a subject or is listed abroad."""
        found = self._described(position, None)
        return found if found and ("." in (found.ticker or "") or self.is_in_view(found, position)) else None

    def _account_holder(self, position: int, otherwise: Entity | None) -> Entity | None:
        focus = self._focus
        for clause in reversed(self._clauses_before(position)):
            entity = self.resolve(clause.owner)
            if entity and entity.type in ("company", "sector") and not focus.is_source(clause):
                is_outsider = otherwise and otherwise.type == "sector" and entity.sector not in (None, otherwise.id)
                return otherwise if is_outsider and entity != focus.topic else entity
            if not entity and head(clause.opening) in _BUSINESSES and not focus.is_about_an_economy:
                return otherwise
            if not (entity or focus.topic) and has_stranger(clause.opening) and clause.verb.word not in REPORTING:
                return otherwise
        if otherwise and not focus.topic:
            return otherwise
        named = focus.named_in_sentence(position, of_type("company", "sector"))
        if focus.topic in named:
            return focus.topic
        if not focus.topic and (sector := focus.in_headline(of_type("sector"))):
            return next(filter(_COMPANY, named), sector)
        current = focus.company(position)
        if named and current not in named:  # the sentence has turned to others
            return otherwise or (current if current == focus.topic and _COMPANY(named[-1]) else None)
        return (current if focus.topic or not focus.is_about_an_economy else None) or otherwise

    def _part_of_economy(self, position: int) -> Entity | None:
        """The owner of "orders" where no company is meant: the sector under discussion, else the whole economy."""
        focus = self._focus
        if focus.is_about_an_economy:
            return self._sector(position) or focus.headline_country
        return focus.just_named(position, of_type("sector"), reach=0) or focus.leading(of_type("commodity"))

    def _surveyed(self, position: int) -> Entity | None:
        """In a report on an economy, "some firms" are the sector under discussion. In a survey they may be all."""
        if self._focus.is_a_survey:
            return self._part_of_economy(position)
        return self._sector(position) if self._focus.is_about_an_economy else None

    def _sector(self, position: int) -> Entity | None:
        focus = self._focus
        is_sector = of_type("sector")
        found = focus.in_paragraph(position, is_sector) if focus.is_about_an_economy else None
        return found or focus.just_named(position, is_sector, reach=0) or focus.in_headline(is_sector)

    def _is_national(self, position: int) -> bool:
        return bool(self._focus.named_in_sentence(position, of_type("country", "institution")))

    def _country(self, position: int) -> Entity | None:
        homes = (things().home(entity) for entity in self._subjects_before(position))
        return next(filter(None, homes), None) or self._focus.country(position)

    def _subjects_before(self, position: int) -> list[Entity]:
        """The named ones in this sentence, nearest first."""
        return [clause.owner for clause in self._clauses_before(position)[::-1] if isinstance(clause.owner, Entity)]

    def _clauses_before(self, position: int) -> list[Clause]:
        clauses = self._article.clauses(self._article.sentence_at(position))
        return [clause for clause in clauses if clause.verb.start < position]

    def _is_itself(self, clause: Clause, entity: Entity) -> bool:
        """False for "Acme's new phone", which a later "it" stands for as readily as Acme."""
        opening = clause.opening
        if head(opening) in _ITSELF or clause.verb.word in REPORTING:
            return True
        *before, last = [token for token in opening if token.word not in TRAILING] or opening  # "Acme this year"
        is_a_belonging = last.entity is None and any(token.entity or token.owns for token in before)
        return not (is_a_belonging or self._article.names_only_a_brand(opening, entity))
