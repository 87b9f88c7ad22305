"""The entities that are not companies, and their names."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple, cast

from causal_etl.enrich.entities.entity import Entity, EntityType
from causal_etl.enrich.entities.vocabulary import DATA, MANY, table

WORD = re.compile(r"(?:[A-Z]\.){2,}|U\.S\b|\w+(?:&\w+)?")

_CHOICES = re.compile(r"\{([^}]*)\}")
# More often a US state, a person, a shirt or a bird; or no country at all.
_MISLEADING_REGIONS = frozenset(["GE", "JE", "JO", "TD", "EZ", "UN", "QO", "XA", "XB", "ZZ"])


class Name(NamedTuple):
    words: tuple[str, ...]  # one with a capital must be written so
    entity: Entity
    next_letter: str  # the first after the first word, which rules out most names at once


class Things:
    """Countries and their currencies come from the Unicode CLDR, and the rest from `data/`."""

    def __init__(self) -> None:
        from babel import Locale

        self._english = Locale("en")
        self.by_id: dict[str, Entity] = {}
        self.by_first_word: dict[str, list[Name]] = defaultdict(list)
        self.cities: dict[str, Entity] = {}
        self.adjectives: set[str] = set()
        self._homes: dict[str, str] = {}
        self._by_name: dict[str, Entity] = {}
        self._add_countries()
        self._add_listed()
        for names in self.by_first_word.values():
            names.sort(key=lambda name: -len(name.words))

    def is_name(self, written: str) -> bool:
        return written in self._by_name or written in self.cities

    def is_place(self, written: str) -> bool:
        entity = self._by_name.get(written) or self.cities.get(written)
        return entity is not None and entity.type == "country"

    def home(self, entity: Entity) -> Entity | None:
        """The country that it is, or belongs to."""
        return entity if entity.type == "country" else self.by_id.get(self._homes.get(entity.id, ""))

    def is_central_bank(self, entity: Entity) -> bool:
        return entity.id.startswith("institution:central_bank_") or entity in self._central_banks.values()

    def is_government_bond(self, entity: Entity) -> bool:
        home = self.home(entity) if entity.type == "rate" else None
        return home is not None and entity == self.bonds_of(home)

    def stocks_of(self, country: Entity) -> Entity:
        if country.id == "country:US":
            return self.by_id["index:stocks"]
        return self._local(country, "index:stocks_{}", "Stocks")

    def bonds_of(self, country: Entity) -> Entity:
        if country.id == "country:US":
            return self.by_id["rate:us_treasuries"]
        return self._local(country, "rate:{}_bonds", "Government bonds")

    def central_bank_of(self, country: Entity) -> Entity:
        """`things.txt` lists a country's central bank before its other institutions."""
        return self._central_banks.get(country.id) or self._local(
            country, "institution:central_bank_{}", "Central bank"
        )

    def currency_of(self, country: Entity) -> Entity | None:
        from babel.numbers import get_territory_currencies

        code = next(iter(get_territory_currencies(_code(country))), None)
        if not code:
            return None
        return self.by_id.get(f"currency:{code}") or Entity(
            f"currency:{code}", "currency", self._english.currencies.get(code, code)
        )

    @cached_property
    def _central_banks(self) -> dict[str, Entity]:
        institutions = [entity for entity in self.by_id.values() if entity.type == "institution"]
        return {self._homes[entity.id]: entity for entity in reversed(institutions) if entity.id in self._homes}

    def _local(self, country: Entity, pattern: str, what: str) -> Entity:
        id_ = pattern.format(_code(country).lower())
        self._homes.setdefault(id_, country.id)
        return self.by_id.get(id_) or _entity(id_, f"{what}: {country.name}")

    def _add_countries(self) -> None:
        for code, name in self._english.territories.items():
            if code.isalpha() and code not in _MISLEADING_REGIONS:
                country = _entity(f"country:{code}", re.sub(r" SAR China| \(.*", "", name))
                self._add(country, [country.name or name])
        for code, *columns in table("countries.csv"):
            adjectives, names, seats, cities = ([name for name in column.split(";") if name] for column in columns)
            self._add(self.by_id[f"country:{code}"], [*adjectives, *names, *seats])
            self.adjectives.update(adjectives)
            self.cities |= dict.fromkeys([*seats, *cities], self.by_id[f"country:{code}"])

    def _add_listed(self) -> None:
        for line in (DATA / "things.txt").read_text(encoding="utf-8").splitlines():
            if line and not line.startswith("#"):
                id_, name, home, names = (field.strip() for field in line.split("|"))
                self._add(_entity(id_, name), [one for pattern in names.split("; ") for one in _spellings(pattern)])
                if home:
                    self._homes[id_] = f"country:{home}"

    def _add(self, entity: Entity, names: list[str]) -> None:
        self.by_id[entity.id] = entity
        for name in names:
            words = tuple(WORD.findall(name))
            self.by_first_word[words[0].lower()].append(Name(words, entity, name[len(words[0]) + 1 :][:1].lower()))
            self._by_name[name.removeprefix("the ")] = entity


@cache
def things() -> Things:
    return Things()


def _entity(id_: str, name: str) -> Entity:
    return Entity(id_, cast("EntityType", id_.partition(":")[0]), name)


def _code(country: Entity) -> str:
    return country.id.partition(":")[2]


def _spellings(pattern: str) -> Iterator[str]:
    if choices := _CHOICES.search(pattern):
        for choice in choices[1].split(","):
            yield from _spellings(pattern.replace(choices[0], choice, 1))
    elif "*" in pattern:
        yield from (pattern.replace("*", noun) for noun in MANY)
    else:
        yield " ".join(pattern.split())
