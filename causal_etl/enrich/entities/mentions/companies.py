"""Where a text names companies, in full or again in short."""

from collections import Counter
from collections.abc import Iterator, Sequence

from causal_etl.enrich.entities.companies import Company, CompanyList
from causal_etl.enrich.entities.company_names import name_key, name_words, without_possessive
from causal_etl.enrich.entities.entity import Entity, Mention
from causal_etl.enrich.entities.mentions.capitals import Capitals, Titles, find_runs
from causal_etl.enrich.entities.mentions.introduced import described, introduction
from causal_etl.enrich.entities.mentions.listed import listed_in
from causal_etl.enrich.entities.mentions.names import NOT_IN_NAMES, Names
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.entities.vocabulary import ABBREVIATIONS, ADJECTIVES, TRADES, ordinary_words

_SHORTEST_STORY = 600  # characters
_LONGEST_LEAD = 120  # and before the name of the company that a story opens with


def find_companies(
    text: str, titles: Titles, companies: CompanyList, day: str, tagged: Sequence[Entity] = ()
) -> list[Mention]:
    """In order of position. `tagged` are the companies that the vendor or the filing says the text is about.

    The text is read twice: for the companies that it makes sure of, and then for every way in which it names them.
    """
    names = Names(text, find_runs(text, titles), companies, day, tagged)
    introductions = [found for run in names.runs if (found := introduction(names, run))]
    for span, entity in sorted(introductions, key=lambda mention: not mention.entity.ticker):
        names.introduced.setdefault(name_key(names.name(span)), entity)
    sure = [*introductions, *(found for run in names.runs for found in listed_in(names, run))]
    names.lead = _lead(names, sure)
    local = _short_names(names, sure) | names.introduced
    taken = {position for span, _ in sure for position in range(*span)}
    for run in names.runs:
        if run.words[-1].start not in taken and (piece := described(names, run)) and taken.isdisjoint(range(*piece)):
            name = without_possessive(piece.of(names.text))
            if name_key(name) not in local and not _is_a_unit(name, local):
                by_ticker = companies.with_ticker(name, day) if name.isupper() and len(name) > 3 else None
                found = Mention(piece, by_ticker or companies.unlisted(Company(name=name)))
                local |= {key: entity for key, entity in _short_names(names, [found]).items() if key not in local}
    by_start = {mention.span.start: mention for mention in reversed(sure)}
    mentions = [found for run in names.runs for found in _all_in(names, run, local, by_start)]
    counts = Counter(entity for _, entity in mentions)
    return [found for found in mentions if counts[found.entity] > 1 or not _is_only_a_word(names, titles, found)]


def _lead(names: Names, sure: Sequence[Mention]) -> str | None:
    """The headline's first word, if the story first uses it to introduce a company: "Spirit", for Spirit Anvils Inc."""
    headline, _, body = names.text.partition("\n")
    word = without_possessive(headline.partition(" ")[0])
    first_use = len(headline) + 1 + body.find(word, 0, _LONGEST_LEAD)
    is_introduced = first_use > len(headline) and any(span.start == first_use for span, _ in sure)
    return word if is_introduced and not things().is_place(word) else None


def _is_a_unit(name: str, local: dict[str, Entity]) -> bool:
    """As "Acme Commercial Anvils" is of Acme, though "Acme Chemical" may be a company of its own."""
    first, *rest = name_words(name)
    return first in local and first not in ordinary_words() and TRADES.isdisjoint(rest)


def _is_only_a_word(names: Names, titles: Titles, found: Mention) -> bool:
    """As "Ally" is in "Cash Is a Rally's Best Ally", if the story goes on without it."""
    if len(names.text) < _SHORTEST_STORY or not titles.hold(found.span.start) or found.entity in names.tagged:
        return False
    return names.ordinary.issuperset(name_words(names.name(found.span)))


def _short_names(names: Names, sure: Sequence[Mention]) -> dict[str, Entity]:
    """What else the text may call each company: "Goldman", "Disney", and in capitals "GS" and "J&J"."""
    written = {
        (names.name(span), entity) for span, entity in sure if not names.companies.is_brand(names.name(span), names.day)
    }
    written |= {(entity.name or "", entity) for entity in names.tagged}
    meanings: dict[str, set[Entity]] = {}
    for name, entity in written:
        words = name_words(name)
        keys = {"".join(words[:count]) for count in range(1, len(words) + 1)}
        if words and words[-1] not in names.ordinary and words[-1] not in TRADES:
            keys.add(words[-1])
        if len(words) > 1:
            keys -= {key for key in keys if names.first_names.get(key, set()) - set(words)}
        initials = {name_key(entity.ticker or ""), "".join(word[0] for word in words)} - ABBREVIATIONS
        for key in keys - NOT_IN_NAMES | {key.upper() for key in initials}:
            if len(key) > 1:
                meanings.setdefault(key, set()).add(entity)
    return {key: found.pop() for key, found in meanings.items() if len(found) == 1}


def _all_in(names: Names, run: Capitals, local: dict[str, Entity], sure: dict[int, Mention]) -> Iterator[Mention]:
    end = 0
    for place, word in enumerate(run.words):
        if word.start < end:
            continue
        found = sure.get(word.start)
        for last, piece in names.pieces(run, place):
            if found and piece.end <= found.span.end:
                break
            name = names.name(piece)
            key = name_key(name)
            entity = local.get(key) or (local.get(key.upper()) if name.isupper() else None)
            if entity and _is_short_name(names, run, place, last):
                found = Mention(piece, entity)
                break
        if found:
            end = found.span.end
            yield found


def _is_short_name(names: Names, run: Capitals, first: int, last: int) -> bool:
    piece = run.words[first].joined(run.words[last])
    name = names.name(piece)
    if name in things().cities:  # Zurich, the insurer, but not "in Zurich"
        return not names.text.endswith((" in ", "In ", " to ", " from ", " its ", " the "), 0, piece.start)
    if name == names.lead and not (names.follows_article(piece) or names.goes_on(run, last)):
        return not piece.start or names.stands_alone(run, first, last)
    if things().is_name(name):
        is_place = things().is_place(name)
        return not is_place and name_key(name) in names.introduced and not names.follows_article(piece)
    if first < last and things().is_name(name.lower()):  # "Iron Ore" in a headline, whatever firm the text quotes
        return False
    is_dateline = name.isupper() and len(name) > 5 and run.opens_sentence and not run.in_title
    if names.goes_on(run, last) or is_dateline:
        return False
    if first < last or name_key(name) not in names.ordinary:
        return True
    if not names.stands_alone(run, first, last):
        return False
    is_adjective = name_key(name) in ADJECTIVES
    return not (is_adjective and run.capital_says_nothing(first)) or names.is_likely(piece)
