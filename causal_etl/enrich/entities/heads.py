"""Whom a noun phrase is about: an entity that it names, or one that the rest of the text must supply."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from causal_etl.enrich.entities import vocabulary as words
from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.entities.tokens import Phrase, Token

MeasureKind = Literal["account", "quantity", "activity", "indicator", "price", "stocks", "rate"]

COMPANY_METRICS = frozenset(["revenue", "profit", "margin", "cost", "cash_debt", "volume", "share_price", "tax", None])

_MEASURES = words.ACCOUNTS | words.MAYBE_ACCOUNTS | words.INDICATORS | words.MAYBE_INDICATORS | words.CHANGES
_PARTIES = words.GOVERNMENT | words.OTHERS
_RELATIVES = words.OTHERS | words.PARTS | words.COMPANY_NOUNS.keys()  # "Acme supplier Harlowe"


class Pointer(NamedTuple):
    """Words that stand for an entity: "it", "we", "the chipmaker", "the metal"."""

    kind: str  # "it", "we", "they", "businesses", "central bank", or a type of entity
    position: int
    sector: str | None = None  # what "the chipmaker" implies


class Measure(NamedTuple):
    """A number with no owner named: "gross margin", "inflation", "prices"."""

    kind: MeasureKind
    position: int
    otherwise: Entity | None = None  # its owner, if the text is about no other: the sector, for "car sales"


Owner = Entity | Pointer | Measure | None


def owner(phrases: Sequence[Phrase], metric: str | None) -> Owner:
    """Of the phrases that open a clause: "a 5% fall | in sales | at Acme"."""
    measure: Measure | None = None
    for place, (link, tokens) in enumerate(phrases):
        if place and link not in words.OWNING_PREPOSITIONS and link != "and":
            break
        found = _phrase_owner(tokens, metric)
        if (
            isinstance(found, Entity)
            and found.type != "country"
            and measure
            and measure.kind == "quantity"
            and link == "for"
        ):
            return found
        if isinstance(found, Entity):
            alone = found if _owns_all(tokens, found) else _alone(found, phrases[place + 1 :], metric)
            if measure and not alone and found.type == "country" and measure.kind == "account":
                return measure
            return _with_measure(measure, alone, link) if measure and alone else alone
        if isinstance(found, Pointer):
            return measure if measure and link in ("to", "from") and found.kind != "they" else found
        if is_someone_elses(tokens):
            return measure if link in ("to", "from", "on", "in") and head(tokens) not in words.GROUPS else None
        measure = measure or found
        goes_on = head(tokens) in _MEASURES or head(tokens) in words.PARTS or head(tokens)[0].isdigit()
        if not (measure or goes_on or any(phrase.link == "and" for phrase in phrases[place + 1 : place + 2])):
            break
    return measure


def is_someone_elses(tokens: Sequence[Token]) -> bool:
    """As "investors", "industry sales" and "Brenmark's sales" are."""
    unnamed = {token.word for token in tokens if not token.entity}
    return head(tokens) in words.OTHERS or has_stranger(tokens) or not words.NOT_ONE_OWNER.isdisjoint(unnamed)


def has_stranger(tokens: Sequence[Token]) -> bool:
    """Whether a name that is no known entity heads or owns the phrase."""
    unnamed = [token for token in tokens[-3:] if token.capital and not token.entity and token.word != "the"]
    is_long_name = len(unnamed) == 3 and head(tokens) not in _MEASURES  # of ordinary words
    return is_long_name or any(
        token.capital
        and not token.entity
        and (token.owns or token is tokens[-1] or head(tokens) in ("shares", "stock"))
        and token.word.isalpha()
        and not any(token.word in known for known in (words.ordinary_words(), _MEASURES, words.MONTHS, words.OPENERS))
        for token in tokens
    )


def head(tokens: Sequence[Token]) -> str:
    """The last word, without a trailing figure, adjective or participle: "prices" in "prices sharply higher"."""
    return next((token.word for token in reversed(tokens) if not _trails(token)), tokens[0].word)


def _trails(token: Token) -> bool:
    if token.word in words.TRAILING:
        return True
    is_noun = token.entity or token.word in _MEASURES
    return not is_noun and (token.word.endswith(("ly", "ing")) or token.word[-1].isdigit())


def _with_measure(measure: Measure, named: Entity, link: str | None) -> Owner:
    """Sales "in China" are a company's, and inflation "in China" is China's."""
    if link in ("to", "from") or (link == "on" and measure.kind in ("account", "quantity")):
        return measure
    if (
        measure.kind in ("account", "quantity", "activity")
        and named.type != "company"
        and link in ("in", "and", "across")
    ):
        return measure._replace(otherwise=named)
    return measure.otherwise if measure.otherwise and named.type == "country" and measure.kind != "indicator" else named


def _owns_all(tokens: Sequence[Token], found: Entity) -> bool:
    """As Acme does in "Acme's cars and trucks"."""
    return any(token.owns and token.entity == found for token in tokens[:-1])


def _alone(found: Entity, rest: Sequence[Phrase], metric: str | None) -> Entity | None:
    """There is no one subject in "Acme and Harlowe", but there is in "Acme and its board"."""
    if not rest or rest[0].link != "and":
        return found
    other = _phrase_owner(rest[0].tokens, metric)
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
    if not any(entity.type == "company" for _, entity in named) and (pointer := _pointer(tokens)):
        return pointer
    if named:
        place, entity = max(named, key=lambda pair: (_priority(tokens[pair[0]], pair[1]), pair[0]))
        if end := _end_of_actor(tokens[:place]):
            return _phrase_owner(tokens[:end], metric)
        country = next((other for _, other in named if other.type == "country"), None)
        return _named_owner(tokens, place, entity, country, metric)
    if head(tokens) in words.GROUPS - {"executives"} and not any(token.capital for token in tokens[1:]):
        return Pointer("businesses", tokens[0].start)
    return None if is_someone_elses(tokens) else _measure(tokens, metric)


def _end_of_actor(before: Sequence[Token]) -> int:
    """Where a verb that was taken for a noun starts, among the words before a name: "regulators probe | Acme"."""
    for end, (token, following) in enumerate(pairwise(before), 1):
        is_party = token.word.endswith("s") and token.word in _PARTIES and not token.owns
        is_name = (token.entity and token.entity.type == "company") or (end == 1 and has_stranger([token]))
        is_verb = end == len(before) - 1 and not (following.capital or following.word in _RELATIVES)
        if is_party or (is_name and is_verb and not following.word.endswith("maker")):
            return end
    return 0


def _priority(token: Token, entity: Entity) -> int:
    """Among names in one phrase: "Germany's Lufthansa" is the company, and "the euro's rate advantage" the euro."""
    return {"company": 4, "institution": 3, "country": 0}.get(entity.type, 1 + token.owns)


def _pointer(tokens: Sequence[Token]) -> Pointer | None:
    said = [token.word for token in tokens]
    start = tokens[0].start
    if "its" in said or said[0] == "it":
        return Pointer("it", start)
    if "our" in said or said in (["we"], ["us"]):
        return Pointer("we", start)
    if said[0] == "their" or said in (["they"], ["them"]):
        return Pointer("they", start)
    if said[0] in ("company", "group") and len(said) > 1:
        return Pointer("company", start)
    if said[0] not in ("the", "this"):
        return None
    owners = (place for place, token in enumerate(tokens) if token.owns and token.word not in ("world", "year"))
    objects = (place for place, word in enumerate(said[2:], 1) if word in ("a", "an"))  # "the firm | a shell"
    end = next(owners, next(objects, said.index(head(tokens))))
    noun = said[end]
    if tokens[end].entity:
        return None
    if said[end - 1 : end + 1] == ["central", "bank"]:
        return Pointer("central bank", start)
    if noun in words.COMPANY_NOUNS or (noun.endswith("maker") and noun not in ("policymaker", "lawmaker")):
        if not words.NOT_A_BUSINESS.isdisjoint(said[:end]):
            return None
        return Pointer("company", start, words.COMPANY_NOUNS.get(noun))
    if noun == "government" and end == 1:
        return Pointer("country", start)
    is_plain = not any(token.entity or token.capital for token in tokens[1:end])
    if noun in words.THING_NOUNS and is_plain and (words.THING_NOUNS[noun] != "sector" or end == 1):
        return Pointer(words.THING_NOUNS[noun], start)
    return None


def _named_owner(
    tokens: Sequence[Token], place: int, entity: Entity, country: Entity | None, metric: str | None
) -> Owner:
    token, after, noun = tokens[place], tokens[place + 1 :], head(tokens)
    if any(other.word in words.OTHERS and not other.entity for other in after):
        return entity if entity.type == "sector" and noun in words.GROUPS else None
    match entity.type:
        case "company" if metric == "other" and after and not token.owns and not _is_its_own(after):
            return None  # it only says which: "iPhone thefts"
        case "company":
            return None if any(other.word in ("stake", "personal") for other in after) else entity
        case "country":
            return _country_owner(tokens, place, metric)
        case "sector" if entity.id in words.NATIONAL_SECTORS and country and noun in _MEASURES:
            return country
        case "sector" if entity.id in words.NATIONAL_SECTORS and metric == "economy" and noun in _MEASURES:
            return Measure("indicator", token.start, entity)
        case "commodity" if country and noun in ("imports", "exports"):
            return country
        case "sector" | "commodity" if noun in words.OWN_ACCOUNTS and not country:
            return Measure("account", token.start, entity)
        case "commodity" if not token.owns and noun not in _MEASURES and metric not in ("market_price", "share_price"):
            return None
        case "index" if token.word in ("street", "nasdaq") and metric not in ("share_price", "market_price", None):
            return None  # its bankers, or the exchange
    is_officer = any(other.word in words.TITLES or other.word in ("chair", "governor") for other in after)
    return None if has_stranger(after) and not is_officer else entity


def _is_its_own(after: Sequence[Token]) -> bool:
    """Whether the words after a company's name leave it the subject: a measure, a part, an officer or a verb."""
    is_noun = after[-1].word.endswith("s") and len(after) == 1
    return not is_noun or any(after[-1].word in known for known in (_MEASURES, words.PARTS, words.GROUPS))


def _country_owner(tokens: Sequence[Token], place: int, metric: str | None) -> Owner:
    token, after, noun = tokens[place], tokens[place + 1 :], head(tokens)
    if noun == token.word:
        return None if noun.title() in things().adjectives else token.entity
    is_indicator = metric == "economy" and any(other.word in words.MAYBE_INDICATORS for other in after)
    if is_indicator or noun in words.INDICATORS or any(other.word in words.GOVERNMENT for other in after):
        return token.entity
    if noun in words.ACCOUNTS or (noun in words.MAYBE_ACCOUNTS and metric in ("revenue", "profit", "margin")):
        return Measure("account", token.start, token.entity if token.owns else None)
    if noun in words.COMPANY_NOUNS or has_stranger(after):
        return None
    is_its_own = token.owns and metric in ("economy", "action", "cash_debt", "volume", "tax", "cost")
    return token.entity if noun in words.MAYBE_INDICATORS or is_its_own else None


def _measure(tokens: Sequence[Token], metric: str | None) -> Measure | Pointer | None:
    said = [token.word for token in tokens]
    noun, start = head(tokens), tokens[0].start
    nouns = set(said[-3:]) if noun in _MEASURES else {noun}
    if metric == "share_price" and len(said) <= 3:
        if noun in ("market", "markets"):
            return Measure("stocks", start)
        if noun in ("sell-off", "selloff", "rally"):
            return Measure("account", start, things().by_id["index:stocks"])
    if said[-2:] == ["share", "price"] or (nouns & words.ACCOUNTS and metric != "rates"):
        return None if said[0] in ("these", "those") else Measure("account", start)
    if not words.WORLDWIDE.isdisjoint(said) and noun not in ("price", "prices"):
        return None
    if (nouns & words.INDICATORS or said[-2:] == ["domestic", "product"]) and metric not in (
        "revenue",
        "profit",
        "margin",
    ):
        return Measure("indicator", start)
    if noun in ("government", "administration", "parliament", "lawmakers") and len(said) <= 3:
        return Pointer("country", start)
    if noun in words.MAYBE_INDICATORS and metric == "economy":
        return Measure("activity" if noun in words.MAYBE_ACCOUNTS else "indicator", start)
    if noun in ("yield", "yields", "rate", "rates") and metric == "rates":
        return Measure("rate", start, things().by_id["rate:interest_rates"] if noun == "rates" else None)
    if noun in ("price", "prices", "futures", "contract") and metric in ("market_price", "share_price"):
        is_plain = all(
            word == noun or word in words.PRICE_WORDS | words.TRAILING or word.endswith("ing") for word in said
        )
        return Measure("price", start) if is_plain else None
    if noun in words.MAYBE_ACCOUNTS and metric in COMPANY_METRICS:
        is_line_item = noun in words.LINE_ITEMS or (noun == "growth" and metric != "volume")
        return Measure("account" if is_line_item else "quantity", start)
    if noun in words.ACTS or said[-2:] == ["job", "cuts"]:
        return Measure("quantity", start)
    is_part = (noun in words.PARTS and said[0] == "the") or any(
        one.owns and one.word in words.PARTS - {"brand"} for one in tokens
    )
    return Measure("account", start) if is_part else None
