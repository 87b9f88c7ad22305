"""Reading a company list: the SEC's JSON, or the user's own CSV."""

import csv
import io
import json
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from causal_etl.enrich.entities.companies import Company
from causal_etl.enrich.entities.company_store import ListName
from causal_etl.errors import UserError
from causal_etl.tickers import LONGEST_TICKER, plain_ticker

_EXPECTED = "Give the SEC's company_tickers.json, or a UTF-8 CSV with the columns name, ticker, cik and sic."


class _Entry(BaseModel):
    model_config = ConfigDict(str_strip_whitespace=True)

    name: str = Field(validation_alias=AliasChoices("name", "title", "company"), pattern=r"^[^\x00]+$")
    ticker: str | None = Field(
        None, validation_alias=AliasChoices("ticker", "symbol"), max_length=LONGEST_TICKER, pattern=r"^[^\x00]*$"
    )
    cik: int | None = Field(None, validation_alias=AliasChoices("cik", "cik_str"), gt=0, lt=10**10)
    sic: int | None = Field(None, gt=0, lt=10**4)


def read_company_file(path: Path) -> tuple[ListName, list[Company]]:
    """Which list the file is, and its entries. One bad entry refuses the whole file."""
    try:
        content = path.read_text(encoding="utf-8-sig")
        from_sec = content.lstrip().startswith("{")
        records = _sec_records(json.loads(content)) if from_sec else _csv_records(content)
    except (ValueError, TypeError, csv.Error) as error:
        raise UserError(f"Cannot read {path}: {error}. {_EXPECTED}") from error
    if not records:
        raise UserError(f"{path} lists no companies. {_EXPECTED}")
    return "sec" if from_sec else "own", [_company(record, f"{path}, entry {n}") for n, record in enumerate(records, 1)]


def _sec_records(listing: dict[str, Any]) -> list[Any]:
    if "fields" in listing:  # company_tickers_exchange.json
        return [dict(zip(listing["fields"], row, strict=True)) for row in listing.get("data", [])]
    return list(listing.values())


def _csv_records(content: str) -> list[Any]:
    rows = csv.DictReader(io.StringIO(content), skipinitialspace=True)
    records = [{key and key.strip().lower(): value for key, value in row.items() if value} for row in rows]
    if overlong := [number for number, record in enumerate(records, 1) if None in record]:
        raise ValueError(f"entry {overlong[0]} has more fields than the header; put quotes round a name with a comma")
    return records


def _company(record: Any, where: str) -> Company:
    try:
        entry = _Entry.model_validate(record)
    except ValidationError as error:
        problem = error.errors()[0]
        raise UserError(f"{where}: {' '.join(map(str, problem['loc']))}: {problem['msg']}. {_EXPECTED}") from error
    return Company(plain_ticker(entry.ticker or "") or None, entry.cik, entry.name, entry.sic)
