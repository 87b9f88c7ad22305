"""The sector that an industry's SIC code falls in."""

from bisect import bisect_right
from functools import cache

from causal_etl.enrich.entities.vocabulary import table


@cache
def _ranges() -> list[tuple[int, str]]:
    return [(int(first), sector) for first, sector in table("sectors.csv")]


@cache
def sector_of(sic: int | None) -> str | None:
    place = bisect_right(_ranges(), sic or 0, key=lambda pair: pair[0])
    sector = _ranges()[place - 1][1] if place else ""
    return f"sector:{sector}" if sector else None
