"""The entity that someone means by an id, a ticker or a plain name."""

from causal_etl.enrich.entities.companies import Authority, CompanyList, shipped_companies
from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.mentions.capitals import Titles
from causal_etl.enrich.entities.mentions.others import find_things
from causal_etl.enrich.entities.things import things
from causal_etl.tickers import plain_ticker


def find_entity(query: str, companies: CompanyList | None = None) -> Entity | None:
    """In capitals a ticker comes first, so GOLD is a company and gold is the metal. Only the lists are searched."""
    companies = companies or shipped_companies()
    query = " ".join(query.split())
    if not query:
        return None
    if by_id := things().by_id.get(query) or companies.get(query):
        return by_id
    ticker = query.removeprefix("company:")
    by_ticker = companies.with_ticker(ticker) or companies.with_ticker(plain_ticker(ticker))
    if query.isascii() and query.isdigit() and len(query) <= 10:
        return companies.with_cik(int(query))
    thing = things().by_id.get(f"currency:{query}") or _thing(query)
    if query.isupper() and by_ticker and not (thing and thing.type in ("country", "currency", "institution")):
        return by_ticker
    claim = companies.claim(query) or companies.claim(query.upper())
    is_sure = claim and (claim.source != Authority.FORMER or not by_ticker)
    return thing or (companies[claim.id] if claim and is_sure else by_ticker)


def _thing(query: str) -> Entity | None:
    for written in (query, query.title(), query.upper(), f"the {query}"):
        found = next(find_things(written, Titles(written)), None)
        if found and found.span.of(written).casefold() == query.casefold().removeprefix("the "):
            return found.entity
    ending = ":" + query.lower().replace(" ", "_")
    for entity in things().by_id.values():
        if entity.id.endswith(ending) or (entity.name or "").casefold() == query.casefold():
            return entity
    return None
