"""Whom a noun phrase is about: an entity that it names, or one that the rest of the text must supply."""

from collections.abc import Sequence
from itertools import pairwise

from causal_etl.enrich.entities import vocabulary as words
from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.subjects.implied import Measure, Pointer, read_measure, read_pointer
from causal_etl.enrich.entities.subjects.nouns import has_stranger, head, is_someone_elses
from causal_etl.enrich.entities.subjects.tokens import Phrase, Token
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.wording.tagging import usual_tag

_PARTIES = words.GOVERNMENT | words.OTHERS
_NATIONAL_OWNERS = words.INDICATORS | {"consumers", "households", "market"}
_OUTSIDERS = words.OTHERS - words.COUNTED  # "its rivals", but not "its users"
_PERIODS = ("days", "weeks", "months", "years")
_RELATIVES = words.OTHERS | words.PARTS | words.COMPANY_NOUNS.keys()  # "Acme supplier Harlowe"


Owner = Entity | Pointer | Measure | None


def owner(phrases: Sequence[Phrase], metric: str | None) -> Owner:
    """Of the phrases that open a clause: "a 5% fall | in sales | at Acme"."""
    measure: Measure | None = None
    for place, (link, tokens) in enumerate(phrases):
        if place and link not in words.OWNING_PREPOSITIONS and link != "and":
            break
        if place and _is_amount(phrases[place - 1].tokens):  # "two points | from growth"
            link = "of"
        if measure and link in ("to", "from"):  # "shipments to Europe"
            break
        found = _phrase_owner(tokens, metric)
        if isinstance(found, Entity):
            found = _narrowed(found, phrases[place + 1 : place + 2])
            if measure and measure.kind == "quantity" and link == "for" and found.type != "country":
                return found  # "demand for coal in China"
            alone = (
                found if _owns_all(tokens, found, phrases[place + 1 :]) else _alone(found, phrases[place + 1 :], metric)
            )
            if measure and not alone and found.type == "country" and measure.kind == "account":
                return measure
            return _with_measure(measure, alone, link) if measure and alone else alone
        if isinstance(found, Pointer):
            return found
        if measure and _is_of_something_else(measure, link, tokens):
            return None
        if is_someone_elses(tokens):
            return measure if link in ("on", "in") and head(tokens) not in words.GROUPS else None
        measure = found if found and found.kind == "account" and link == "of" else measure or found
        goes_on = head(tokens) in words.MEASURES or head(tokens) in words.PARTS or _is_amount(tokens)
        if not (measure or goes_on or any(phrase.link == "and" for phrase in phrases[place + 1 : place + 2])):
            break
    return measure


def _narrowed(found: Entity, following: Sequence[Phrase]) -> Entity:
    """By the phrase after it: "stocks | in Japan", "interest rates | on Treasuries"."""
    for link, (*_, last) in following:
        if found.id == "rate:interest_rates" and link == "on" and last.entity and last.entity.type == "rate":
            return last.entity
        if link == "in" and last.entity and last.entity.type == "country":
            if found.id == "index:stocks":
                return things().stocks_of(last.entity)
            if found.id == "rate:bonds":
                return things().bonds_of(last.entity)
        if link == "in" and found.id == "index:stocks" and last.word == "asia":
            return things().by_id["index:stocks_asia"]
    return found


def _is_of_something_else(measure: Measure, link: str | None, tokens: Sequence[Token]) -> bool:
    """As in "prices | for graphics cards" and "shares | across the globe"."""
    if measure.kind == "price":
        return link in ("of", "for") and head(tokens).endswith("s") and head(tokens) not in _PERIODS
    if measure.kind in ("indicator", "activity"):  # "growth | in Asia"
        return link in ("in", "across") and head(tokens) in words.WORLDWIDE
    return link == "across" and head(tokens) in ("globe", "world", "industry", "sector")


def _is_amount(tokens: Sequence[Token]) -> bool:
    return head(tokens) in words.UNITS or head(tokens).lstrip("$€£")[:1].isdigit()


def _with_measure(measure: Measure, named: Entity, link: str | None) -> Owner:
    """Sales "in China" are a company's, and inflation "in China" is China's."""
    if link == "on" and measure.kind in ("account", "quantity", "act"):
        return measure
    if measure.kind == "yield" and named.type == "country":
        return things().bonds_of(named)
    is_a_place = named.type != "company" and link in ("in", "and", "across")
    if is_a_place and measure.kind in ("account", "quantity", "act", "activity"):
        return measure._replace(otherwise=named)
    return measure.otherwise if measure.otherwise and named.type == "country" and measure.kind != "indicator" else named


def _owns_all(tokens: Sequence[Token], found: Entity, rest: Sequence[Phrase]) -> bool:
    """As Acme does in "Acme's cars and trucks", but not in "Acme's cars and Harlowe's trucks"."""
    if rest and rest[0].link == "and" and rest[0].tokens[0].owns and rest[0].tokens[0].entity not in (None, found):
        return False
    return any(token.owns and token.entity == found for token in tokens[:-1])


def _alone(found: Entity, rest: Sequence[Phrase], metric: str | None) -> Entity | None:
    """There is no one subject in "Acme and Harlowe", but there is in "Acme and its board"."""
    if not rest or rest[0].link != "and":
        return found
    other = _phrase_owner(rest[0].tokens, metric)
    if found.type == "country" and rest[0].tokens[0].entity not in (None, found, other):  # "U.S. and European banks"
        return other if isinstance(other, Entity) and other.type == "sector" else None
    if isinstance(other, Entity):
        if found.type == other.type == "index" and things().home(found) == things().home(other) is not None:
            return things().stocks_of(things().home(found) or found)
        return found if other == found or (found.type == "country" and other.type == "sector") else None
    first = rest[0].tokens[0]
    is_shared = first.capital or first.word == "other" or head(rest[0].tokens) in words.OTHERS
    is_shared = is_shared or (found.type != "company" and first.word in ("bonds", "currencies", "debt"))
    return None if is_shared and found.type != "sector" else found


def _phrase_owner(tokens: Sequence[Token], metric: str | None) -> Owner:
    named = [(place, token.entity) for place, token in enumerate(tokens) if token.entity]
    if not any(entity.type == "company" for _, entity in named) and (pointer := read_pointer(tokens)):
        return None if head(tokens) in _OUTSIDERS and head(tokens) not in words.THING_NOUNS else pointer
    if named:
        place, entity = max(named, key=lambda pair: (_priority(tokens[pair[0]], pair[1]), pair[0]))
        if end := _end_of_actor(tokens[:place]):
            return _phrase_owner(tokens[:end], metric)
        country = next((other for _, other in named if other.type == "country"), None)
        return _named_owner(tokens, place, entity, country, metric)
    if any(token.word == "minister" for token in tokens) and tokens[0].word != "former" and metric != "other":
        return Pointer("country", tokens[0].start)
    if head(tokens) in words.GROUPS - {"executives"} and all(one.word in words.QUANTIFIERS for one in tokens[:-1]):
        return Pointer("businesses", tokens[0].start)
    return None if is_someone_elses(tokens) else read_measure(tokens, metric)


def _end_of_actor(before: Sequence[Token]) -> int:
    """Where a verb that was taken for a noun starts, among the words before a name: "regulators probe | Acme"."""
    for end, (token, following) in enumerate(pairwise(before), 1):
        is_party = token.word.endswith("s") and token.word in _PARTIES and not token.owns
        is_name = (token.entity and token.entity.type == "company") or (end == 1 and has_stranger([token]))
        is_verb = end == len(before) - 1 and not (following.capital or following.word in _RELATIVES)
        is_measure = token.word in words.MEASURES or token.word == "it"
        is_compared = is_measure and is_verb and following.word.endswith("ing")  # "output matching | Acme's"
        if is_party or is_compared or (is_name and is_verb and not following.word.endswith("maker")):
            return end
    return 0


def _priority(token: Token, entity: Entity) -> int:
    """Among names in one phrase: "Germany's Lufthansa" is the company, and "the euro's rate advantage" the euro."""
    return {"company": 4, "institution": 3, "country": 0}.get(entity.type, 1 + token.owns)


def _named_owner(
    tokens: Sequence[Token], place: int, entity: Entity, country: Entity | None, metric: str | None
) -> Owner:
    token, after, noun = tokens[place], tokens[place + 1 :], head(tokens)
    if _is_another_party(after):
        return entity if entity.type == "sector" and noun in words.GROUPS else None
    match entity.type:
        case "company" if metric == "other" and after and not token.owns and not _is_its_own(tokens, after):
            return None  # it only says which: "iPhone thefts"
        case "company" if entity.sector in words.BROKERS and noun in ("target", "estimate", "estimates"):
            return None  # of another's shares
        case "company" if any(other.word == "pmi" for other in after):  # it only sponsors the survey
            return country or Measure("indicator", token.start)
        case "company":
            return None if _is_a_persons(tokens, after, metric) else entity
        case "country":
            return _country_owner(tokens, place, metric)
        case "sector" if entity.id in words.NATIONAL_SECTORS and country and noun in words.MEASURES:
            return country
        case "sector" if entity.id in words.NATIONAL_SECTORS and metric == "economy" and noun in words.MEASURES:
            return Measure("indicator", token.start, entity)
        case "commodity" if country and noun in ("imports", "exports"):
            return country
        case "sector" | "commodity" if noun in words.OWN_ACCOUNTS and not country:
            return Measure("account", token.start, entity)
        case "commodity" if after and not token.owns and noun not in words.MEASURES:
            return entity if metric in ("market_price", "share_price") and noun not in words.COMPANY_NOUNS else None
        case "currency" if after and not token.owns and noun not in words.CHANGES and metric != "market_price":
            return None  # "the euro debt crisis"
        case "index" | "rate" if any(other.owns and other.word in words.GROUPS for other in tokens[:place]):
            return None  # "the companies' stock prices"
        case "currency" if noun == "price":  # "the dollar price of gold"
            return None if entity.id in ("currency:USD", "currency:EUR") else entity
        case "index" if token.word == "stocks" and place and _is_a_kind(tokens[place - 1]):
            return None  # "story stocks"
        case "index" if token.word == "street" and token.owns and metric != "share_price":
            return None  # its analysts
        case "index" if token.word in ("street", "nasdaq") and metric not in ("share_price", "market_price", None):
            return None  # its bankers, or the exchange
    is_officer = any(other.word in words.OFFICERS for other in after)
    return None if has_stranger(after) and not is_officer else entity


def _is_a_kind(token: Token) -> bool:
    is_noun = usual_tag(token.word) in ("noun", None) and token.word.isalpha()
    return is_noun and not (token.entity or token.owns or token.word in words.WORLDWIDE)


def _is_a_persons(tokens: Sequence[Token], after: Sequence[Token], metric: str | None) -> bool:
    """An officer acts for the company, but not in all things, and a former one does not."""
    if any(token.word in ("former", "ex") for token in tokens):
        return True
    is_officer = metric == "other" and any(token.word in words.OFFICERS for token in after)
    is_a_holding = any(token.word == "stake" for token in after) and not tokens[-len(after) - 1].owns  # "an Acme stake"
    return is_officer or is_a_holding or any(token.word == "personal" for token in after)


def _is_another_party(after: Sequence[Token]) -> bool:
    """As in "Acme suppliers" and "Acme analyst Ada Lee", but not in "U.S. consumer spending"."""
    parties = [token for token in after if token.word in words.OTHERS and not (token.entity or token.owns)]
    return any(token.word.endswith("s") or head(after) not in words.MEASURES for token in parties)


def _is_its_own(tokens: Sequence[Token], after: Sequence[Token]) -> bool:
    """Whether the words after a company's name leave it the subject: a measure, a part, an officer or a verb."""
    is_noun = len(after) == 1 and (after[-1].word.endswith("s") or tokens[0].word in ("a", "an"))
    return not is_noun or any(after[-1].word in known for known in (words.MEASURES, words.PARTS, words.GROUPS))


def _is_only_its_place(country: Token, after: Sequence[Token]) -> bool:
    """As in "the German brand's momentum" and "Europe's largest economy"."""
    if any(token.word in words.GOVERNMENT for token in after):
        return False
    is_ranked = country.owns and any(token.word.endswith(("largest", "biggest", "busiest")) for token in after[:1])
    return is_ranked or any(token.owns and token.word not in _NATIONAL_OWNERS for token in after)


def _country_owner(tokens: Sequence[Token], place: int, metric: str | None) -> Owner:
    token, after, noun = tokens[place], tokens[place + 1 :], head(tokens)
    if noun == token.word:
        return None if noun.title() in things().adjectives else token.entity
    if noun not in words.ACCOUNTS and _is_only_its_place(token, after):
        return None
    if metric == "share_price" and noun in ("gauge", "index", "benchmark") and token.entity:
        return things().stocks_of(token.entity)
    if noun in ("countries", "nations", "states", "economies") and metric == "economy":  # "euro zone countries"
        return token.entity
    if noun in words.REGULATORS:
        return Pointer("regulator", token.start)
    is_indicator = metric == "economy" and any(other.word in words.MAYBE_INDICATORS for other in after)
    is_indicator = is_indicator or noun in words.INDICATORS or any(other.word == "labor" for other in after)
    if is_indicator or noun in words.STATECRAFT or any(other.word in words.GOVERNMENT for other in after):
        return token.entity
    if noun in words.ACCOUNTS or (noun in words.MAYBE_ACCOUNTS and metric in ("revenue", "profit", "margin")):
        return Measure("account", token.start, token.entity if token.owns else None)
    if noun in words.MAYBE_ACCOUNTS and metric == "volume" and not token.owns:  # "U.S. output of the new sedan"
        return Measure("account", token.start, token.entity)
    if noun in ("market", "markets") and metric != "economy":  # "Chinese markets", but not "the U.S. phone market"
        is_of_stocks = metric == "share_price" and bool(after) and after[0].word == noun
        return things().stocks_of(token.entity) if token.entity and is_of_stocks else None
    if noun in words.COMPANY_NOUNS or has_stranger(after):
        return None
    is_its_own = token.owns and metric in ("economy", "cash_debt", "volume", "tax", "cost")
    is_its_own = is_its_own or (token.owns and metric == "action" and not noun.endswith("s"))
    return token.entity if noun in words.MAYBE_INDICATORS or is_its_own else None
