"""Companies that the text itself marks as such: with a code, a legal form or a description."""

from causal_etl.enrich.entities.companies import Authority, Company
from causal_etl.enrich.entities.company_names import (
    has_legal_form,
    name_key,
    name_words,
    without_possessive,
)
from causal_etl.enrich.entities.entity import Entity, Mention
from causal_etl.enrich.entities.mentions.capitals import Capitals
from causal_etl.enrich.entities.mentions.codes import Code, code_at
from causal_etl.enrich.entities.mentions.names import JOINERS, LONGEST_NAME, NOT_IN_NAMES, Names
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.entities.vocabulary import (
    ABBREVIATIONS,
    COMPANY_ENDINGS,
    LEGAL_FORMS,
    NOT_COMPANIES,
    TITLES,
)
from causal_models.spans import Span


def introduction(names: Names, run: Capitals) -> Mention | None:
    """A name that its code or its legal form marks as a company's."""
    words = run.words
    code = code_at(names.text, words[-1].end)
    if not code:
        forms = [place for place in range(1, len(words)) if names.plain(words[place]) in LEGAL_FORMS]
        if not forms:
            return None
        last = next(place for place in forms if place + 1 not in forms)
        words = words[: last + 1]
    pieces = [first.joined(words[-1]) for first in words[-LONGEST_NAME:] if first.of(names.text) not in JOINERS]
    own_start = names.own_start(run._replace(words=words)).start
    if code:
        for piece in pieces:
            name = names.name(piece)
            listed = names.companies.with_ticker(code.ticker, names.day, None if name == code.ticker else name)
            if listed and (not code.bare or name == code.ticker or _opens_a_name_of(names, name, listed)):
                exact = (other for other in pieces if names.companies.named(names.name(other), names.day) == listed)
                return Mention(next(exact, Span(max(piece.start, own_start), piece.end)), listed)
    pieces = [piece for piece in pieces if piece.start <= own_start or run.in_title]
    piece = next((piece for piece in pieces if names.claim(piece)), Span(own_start, words[-1].end))
    if code and not _is_abbreviation(names, piece, code):
        return Mention(piece, _coded(names, piece, code))
    entity = _with_form(names, piece)
    return Mention(piece, entity) if entity else None


def _opens_a_name_of(names: Names, name: str, company: Entity) -> bool:
    keys = [name_key(own) for own in names.companies.names(company.id)]
    return any(key.startswith(name_key(name)) or name_key(name).startswith(key) for key in keys)


def _is_abbreviation(names: Names, piece: Span, code: Code) -> bool:
    """Bare capitals are a ticker if a vendor gave it, or if they shorten one coined word: "Quillon (QLN)"."""
    if not code.bare or any(entity.ticker == code.ticker for entity in names.tagged):
        return False
    name = names.name(piece)
    words = name_words(name)
    is_coined = len(words) == 1 and words[0] not in names.ordinary and not things().is_name(name.lower())
    letters = iter(name.upper())
    is_shortened = len(code.ticker) > 2 and name[0] == code.ticker[0] and all(one in letters for one in code.ticker)
    return not (is_coined and is_shortened) or things().is_name(name) or words[0].endswith("coin")


def _coded(names: Names, piece: Span, code: Code) -> Entity:
    """A company whose code the lists lack, or give to one of another name."""
    name, claim = names.name(piece), names.claim(piece)
    if not code.in_us and (listed := names.companies.with_ticker(code.ticker, names.day)):
        return listed
    if claim:
        listed = names.companies[claim.id]
        is_distinct = len(name_words(name)) > 1 or claim.source <= Authority.KNOWN or code.in_us
        if listed.ticker == code.symbol or (is_distinct and claim.holds_on(names.day)):
            return listed
    tagged = (entity for entity in names.tagged if entity.ticker == code.ticker and not entity.name)
    entity = names.companies.unlisted(Company(code.ticker, name=name))
    return entity._replace(id=next(tagged, entity).id)


def _with_form(names: Names, piece: Span) -> Entity | None:
    name = names.name(piece)
    if not has_legal_form(name) or things().is_name(name):
        return None
    claim = names.claim(piece)
    if claim and (claim.holds_on(names.day) or claim.source <= Authority.KNOWN or len(name_words(name)) > 1):
        return names.companies[claim.id]
    return names.companies.unlisted(Company(name=name))


def described(names: Names, run: Capitals) -> Span | None:
    """A name that no list has, but that the text treats as a company's: "shares of Quillon"."""
    if run.in_title:
        return None
    end = next((place for place, word in enumerate(run.words) if place and names.plain(word) in TITLES), None)
    run = run._replace(words=run.words[:end])
    piece = names.own_start(run).joined(run.words[-1])
    first, last = (names.plain(word) for word in (names.own_start(run), run.words[-1]))
    has_ending = last in COMPANY_ENDINGS and first not in names.ordinary and first != last
    if not (has_ending or names.has_sure_cue(piece)) or names.text.startswith("-", piece.end):
        return None
    name = without_possessive(piece.of(names.text))
    words = name_words(name)
    if not words or things().is_name(name) or things().is_name(name.split()[0]) or names.is_surname(words):
        return None
    if not NOT_COMPANIES.isdisjoint(words) or names.follows_article(piece):
        return None
    if len(words) > 2 and name.isupper():  # a subheading that runs on into its paragraph
        return None
    if len(words) == 2 and not has_ending and name.split()[-1] in names.speakers:
        return None
    is_common = names.ordinary.issuperset(words) and (len(words) == 1 or run.opens_sentence)
    return None if is_common or words[0] in NOT_IN_NAMES | ABBREVIATIONS or len(name) < 3 else piece
