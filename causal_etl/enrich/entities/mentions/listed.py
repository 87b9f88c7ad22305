"""Companies that the lists know by name."""

from collections.abc import Iterator

from causal_etl.enrich.entities.companies import Authority, Claim
from causal_etl.enrich.entities.company_names import (
    name_key,
    name_words,
    written_words,
)
from causal_etl.enrich.entities.entity import Mention
from causal_etl.enrich.entities.mentions.capitals import Capitals
from causal_etl.enrich.entities.mentions.names import Names
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.entities.vocabulary import (
    ABBREVIATIONS,
)


def listed_in(names: Names, run: Capitals) -> Iterator[Mention]:
    """Names from the lists that can be taken with no help from the rest of the text."""
    place = 0
    while place < len(run.words):
        for last, piece in names.pieces(run, place):
            entity = names.introduced.get(name_key(names.name(piece)))
            if not entity and (claim := names.claim(piece)) and _is_sure(names, claim, run, place, last):
                yield Mention(piece, names.companies[claim.id])
                place = last
                break
        place += 1


def _is_sure(names: Names, claim: Claim, run: Capitals, first: int, last: int) -> bool:
    piece = run.words[first].joined(run.words[last])
    name = names.name(piece)
    words = name_words(name)
    if names.goes_on(run, last) or things().is_name(name):
        return False
    is_famous = claim.source <= Authority.BRAND
    is_plain = len(written_words(name)) > 1 or claim.in_capitals or words[0] not in names.ordinary
    if is_famous and is_plain and not (claim.source == Authority.OWN and names.is_surname(words)):
        return claim.source != Authority.BRAND or len(words) == 1 or not run.in_title or words[0] == "model"
    if not names.stands_alone(run, first, last):
        return False
    if not is_famous and not claim.holds_on(names.day):
        return False
    if len(words) > 1 and not (names.ordinary.issuperset(words) or name.isupper()):
        return True
    if len(words) > 1:
        return not run.in_title and (is_famous or names.is_likely(piece)) and claim.source <= Authority.LARGE
    if names.has_sure_cue(piece):
        return is_famous or is_plain or not run.capital_says_nothing(first)
    if names.is_surname(words):
        return False
    is_likely = names.is_likely(piece)
    if is_famous:
        return is_likely or not (run.capital_says_nothing(first) or names.follows_article(piece))
    return is_plain and is_likely and claim.source <= Authority.LARGE and words[0] not in ABBREVIATIONS
