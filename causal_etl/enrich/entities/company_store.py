"""The company lists in the warehouse."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, text

from causal_etl.enrich.entities.companies import Company, CompanyList, shipped_companies
from causal_etl.warehouse.bulk import copy_rows
from causal_etl.warehouse.database import lock_writes

ListName = Literal["own", "sec"]

_ENTRIES = text("SELECT ticker, cik, company, sic FROM causal.companies WHERE list = :name ORDER BY position")

_cache: dict[datetime | None, CompanyList] = {}  # indexing ten thousand names costs more than linking a batch


def stored_companies(connection: Connection) -> CompanyList:
    loaded_at = connection.scalar(text("SELECT max(loaded_at) FROM causal.companies"))
    if (companies := _cache.get(loaded_at)) is None:
        _cache.clear()
        own, sec = ([Company(*row) for row in connection.execute(_ENTRIES, {"name": name})] for name in ("own", "sec"))
        companies = _cache[loaded_at] = CompanyList(own, sec) if own or sec else shipped_companies()
    return companies


def replace_list(connection: Connection, name: ListName, entries: Sequence[Company]) -> None:
    lock_writes(connection)
    connection.execute(text("DELETE FROM causal.companies WHERE list = :name"), {"name": name})
    rows = [
        {"list": name, "position": position, "ticker": ticker, "cik": cik, "company": company, "sic": sic}
        for position, (ticker, cik, company, sic) in enumerate(entries, 1)
    ]
    copy_rows(connection, "causal.companies", rows)
