"""Where a text names commodities, currencies, indexes, rates, countries, institutions and sectors."""

import re
from collections.abc import Callable, Iterator

from causal_etl.enrich.entities.entity import Entity, Mention
from causal_etl.enrich.entities.mentions.capitals import Titles, opens_sentence
from causal_etl.enrich.entities.things import WORD, Name, things
from causal_etl.enrich.entities.vocabulary import (
    AMOUNTS,
    CURRENCY_UNITS,
    MONTHS,
    NOT_THE_THING,
    OFFICES,
    OPENERS,
    TITLES,
)
from causal_models.spans import Span

_GAP = re.compile(r" & |[ /-]|['’](?=s )")
_ONLY_AN_ORIGIN = re.compile(r"-(?:based|listed|born|made|denominated|owned|style|fired|plated)\b")
_WORD_BEFORE = re.compile(r"([\w.'’]+)[ -]\Z")
_WORD_AFTER = re.compile(r" (?:& )?([A-Za-z]+)")
_IN_STORE = frozenset(["oil", "crude", "gasoline", "distillate", "fuel", "grain", "corn", "wheat", "buffer", "fish"])
_OF_A_COUNTRY = re.compile(
    r"(?P<owns>['’]s)?[ -](?:(?:benchmark|main|blue-chip|key|government|sovereign|(?:\d+|two|five|ten)-year) )*"
    r"(?:(?P<stocks>shares|stocks|equities|(?:stock|share|equity) (?:markets?|index\w*|futures)"
    r"|(?:(?<=benchmark )|(?<=blue-chip ))index)"
    r"|(?P<bonds>(?:bond|debt) (?:yields?|markets?|prices)|bonds|(?<=sovereign )debt|yields?|borrowing costs)"
    r"|(?P<bank>central bank)"
    rf"|(?P<currency>{'|'.join(sorted(CURRENCY_UNITS))})(?! estate| wages?| GDP| econ| prince))\b",
    re.I,
)


def find_things(text: str, titles: Titles) -> Iterator[Mention]:
    """In order of position, the longest name first."""
    known = things().by_first_word
    end = 0
    for word in WORD.finditer(text):
        if (names := known.get(word[0].lower())) and word.start() >= end:
            following = text[word.end() + 1 : word.end() + 2].lower()
            for name in names:
                if name.next_letter not in ("", following):
                    continue
                if (span := _match(text, word, name)) and _is_meant(text, span, name, titles):
                    mention = _with_what_follows(text, Mention(span, name.entity))
                    end = mention.span.end
                    yield mention
                    break


def _match(text: str, first: re.Match[str], name: Name) -> Span | None:
    word: re.Match[str] | None = first
    end = first.start()
    for place, wanted in enumerate(name.words):
        if place:
            gap = _GAP.match(text, end)
            word = WORD.match(text, gap.end()) if gap else None
        if not word or (word[0] != wanted and word[0].lower() != wanted):
            return None
        end = word.end()
    return Span(first.end() + 1 if name.words[0] == "the" else first.start(), end)


def _is_meant(text: str, span: Span, name: Name, titles: Titles) -> bool:
    kind = name.entity.type
    before, after = (
        match[1] if match else ""
        for match in (_WORD_BEFORE.search(text, span.start - 20, span.start), _WORD_AFTER.match(text, span.end))
    )
    if _ONLY_AN_ORIGIN.match(text, span.end) or (name.words == ("stocks",) and before.lower() in _IN_STORE):
        return False
    if name.words == ("Washington",) and after.lower() in ("state", "post", "mutual"):
        return False
    if kind == "commodity" and text.endswith(("currency and ", "currencies and "), 0, span.start):  # a bank's unit
        return False
    if kind == "currency" and (before.lower() in AMOUNTS or before[-1:].isdigit()):
        return False
    if kind in ("currency", "commodity", "index") and after.lower() in NOT_THE_THING:
        return False
    if text[span.start].islower() or titles.hold(span.start) or kind in ("institution", "index", "rate", "sector"):
        return True
    # Else its capital may be another name's: "Gold Fields", "New Mexico", "China Southern".
    if kind == "commodity" and name.words[0].islower() and not opens_sentence(text, span.start):
        return False
    if kind == "country" and before in ("New", "Latin", "North", "South", "Central"):
        return False
    if text.endswith(("Gulf of ", "Gulf Of ", "Sea of "), 0, span.start):
        return False
    if name.words == ("Europe",) and before.lower() in ("central", "eastern", "emerging"):
        return False
    leaves_it_whole = (OFFICES, TITLES, OPENERS, MONTHS, things().by_first_word)
    return not after.istitle() or any(after.lower() in known for known in leaves_it_whole)


def _with_what_follows(text: str, mention: Mention) -> Mention:
    """Japanese shares, Italian bond yields, Brazil's central bank and the Chilean peso are things of their own."""
    span, country = mention
    if country.type != "country" or not (thing := _OF_A_COUNTRY.match(text, span.end)):
        return mention
    known = things()
    if thing["currency"] in ("won", "real") and not (thing["owns"] or span.of(text) in known.adjectives):
        return mention
    local: dict[str | None, Callable[[Entity], Entity | None]] = {
        "stocks": known.stocks_of,
        "bonds": known.bonds_of,
        "bank": known.central_bank_of,
        "currency": known.currency_of,
    }
    entity = local[thing.lastgroup](country)
    return Mention(Span(span.start, thing.end()), entity) if entity else mention
