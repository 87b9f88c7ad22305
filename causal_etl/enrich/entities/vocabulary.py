"""The word lists and tables in `data/`."""

import csv
import tomllib
from functools import cache
from pathlib import Path

DATA = Path(__file__).parent / "data"

_LISTS = tomllib.loads((DATA / "words.toml").read_text(encoding="utf-8"))


def _words(group: str, *names: str) -> frozenset[str]:
    return frozenset(word for name in names for word in _LISTS[group][name].split())


LEGAL_FORMS = _words("names", "legal_forms")
WRAPPERS = _words("names", "wrappers")
TRADES = _words("names", "trades")
COMPANY_ENDINGS = _words("names", "company_endings")
NOT_COMPANIES = _words("names", "not_companies")
OPENERS = _words("names", "openers")
ADJECTIVES = _words("names", "adjectives")
MONTHS = _words("names", "months")
TITLES = _words("names", "titles")
ABBREVIATIONS = _words("names", "abbreviations")

DETERMINERS = _words("grammar", "determiners")
PREDETERMINERS = _words("grammar", "predeterminers")
QUANTIFIERS = _words("grammar", "quantifiers", "determiners")
PREPOSITIONS = _words("grammar", "prepositions")
OWNING_PREPOSITIONS = _words("grammar", "owning_prepositions")
CONJUNCTIONS = _words("grammar", "conjunctions")
ADVERBS = _words("grammar", "adverbs")
AUXILIARIES = _words("grammar", "auxiliaries")
REPORTING = _words("grammar", "reporting")
VERBS = _words("grammar", "verbs", "auxiliaries")
VERBS_OR_NOUNS = _words("grammar", "verbs_or_nouns", "reporting")
COMPANY_VERBS = _words("grammar", "company_verbs")
AFFECTING_VERBS = _words("grammar", "affecting_verbs")
WILLING = _words("grammar", "willing")
TRADING_VERBS = _words("grammar", "trading_verbs")
PARTICIPLES = _words("grammar", "participles")

ACCOUNTS = _words("heads", "accounts")
MAYBE_ACCOUNTS = _words("heads", "maybe_accounts")
ACTS = _words("heads", "acts")
STEPS = _words("heads", "steps")
VIEWS = _words("heads", "views")
LINE_ITEMS = _words("heads", "line_items")
PARTS = _words("heads", "parts")
INDICATORS = _words("heads", "indicators")
MAYBE_INDICATORS = _words("heads", "maybe_indicators")
GOVERNMENT = _words("heads", "government")
STATECRAFT = _words("heads", "statecraft")
PUBLIC_FINANCES = _words("heads", "public_finances")
REGULATORS = _words("heads", "regulators")
CHANGES = _words("heads", "changes")
MOVES = _words("heads", "moves")
MEASURES = ACCOUNTS | MAYBE_ACCOUNTS | INDICATORS | MAYBE_INDICATORS | CHANGES
OTHERS = _words("heads", "others")
COUNTED = _words("heads", "counted")
OFFICERS = _words("heads", "officers")
OWN_ACCOUNTS = _words("heads", "own_accounts")
NOT_A_BUSINESS = _words("heads", "not_a_business")
GROUPS = _words("heads", "groups")
NOT_ONE_OWNER = _words("heads", "not_one_owner")
WORLDWIDE = _words("heads", "worldwide")
UNITS = _words("heads", "units")
PRICE_WORDS = _words("heads", "price_words")
TRAILING = _words("heads", "trailing")
COMPANY_NOUNS = {
    noun: sector if sector.startswith("sector:") else None
    for sector, nouns in _LISTS["heads"]["companies"].items()
    for noun in nouns.split()
}
THING_NOUNS = {noun: type_ for type_, nouns in _LISTS["heads"]["things"].items() for noun in nouns.split()}

RESULTS = _words("headlines", "results")
ECONOMY = _words("headlines", "economy")
SURVEYS = _words("headlines", "surveys")

NATIONAL_SECTORS = _words("things", "national_sectors")
BROKERS = _words("things", "brokers")
COMMENTATORS = _words("things", "commentators")
OFFICES = _words("things", "offices")
NOT_THE_THING = _words("things", "not_the_thing")
MANY = _words("things", "many")
AMOUNTS = _words("things", "amounts")
CURRENCY_UNITS = _words("things", "currency_units")


@cache
def ordinary_words() -> frozenset[str]:
    """Words that a capital alone does not make a company: "Target", "Gap", and names such as "Ford"."""
    return _words("names", "ambiguous").union((DATA / "ordinary-words.txt").read_text(encoding="utf-8").split())


def table(name: str) -> list[list[str]]:
    """The rows of a CSV file, without its header."""
    with (DATA / name).open(encoding="utf-8", newline="") as file:
        return list(csv.reader(file))[1:]
