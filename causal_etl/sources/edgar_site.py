"""EDGAR's files, and its ways of saying no."""

import json
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

import httpx
from tenacity import before_sleep_log, retry, retry_if_exception_type, stop_after_attempt, wait_fixed

from causal_etl import retrying
from causal_etl.errors import Blocked, NotReady, SourceError
from causal_etl.readers.limits import DOCUMENT_BYTES, MB
from causal_etl.retrying import Transient
from causal_etl.sources.web import Refused, Web

INDEX_LIMIT = 100 * MB
LONGEST_INDEX_DELAY = timedelta(days=7)
INDEX_LINK = re.compile(r'href="(master\.(\d{8})\.idx(?:\.gz)?)"')
INDEX_ROW = re.compile(r"^(\d+)\|.*\|([^|\n]+)\|[\d-]+\|(edgar/data/\d+/(\d{10}-\d\d-\d{6})\.txt)\s*$", re.MULTILINE)
SUBMISSION_END = re.compile(rb"</(SEC|IMS)-DOCUMENT>")
BLOCK_SECONDS = 630  # the block lifts after ten minutes without requests
BLOCKS_WAITED_OUT = 2  # for one request

log = logging.getLogger(__name__)


class Throttled(Blocked):
    """EDGAR's block, which lifts by itself."""


@dataclass(frozen=True, slots=True)
class IndexRow:
    """One party to one filing."""

    cik: int
    form: str
    url: str
    accession: str


def today_in_new_york() -> date:
    return datetime.now(ZoneInfo("America/New_York")).date()


class EdgarSite:
    def __init__(self, web: Web, base_url: str, *, patient: bool) -> None:
        self._download = retry(
            retry=retry_if_exception_type(Throttled),
            stop=stop_after_attempt(1 + BLOCKS_WAITED_OUT if patient else 1),
            wait=wait_fixed(BLOCK_SECONDS),
            before_sleep=before_sleep_log(log, logging.WARNING),
            sleep=retrying.sleep,
            reraise=True,
        )(web.download)
        self._base_url = base_url.rstrip("/")
        self._listings: dict[date, dict[date, str]] = {}

    def index(self, day: date) -> Iterator[IndexRow]:
        """The day's filings: none if EDGAR was closed, and NotReady if it may yet publish some."""
        if day.weekday() >= 5:
            return
        # A missing index answers 403 or 404 whatever the cause, so the quarter's listing decides.
        published = self._listing(day)
        if day not in published:
            if any(other > day for other in published) or _is_long_past(day) or _is_federal_holiday(day):
                return
            raise NotReady(f"EDGAR's index for {day} is not published yet. It appears after 22:00 New York time.")
        rows = INDEX_ROW.findall(self._text(published[day]))
        if not rows:
            raise SourceError(f"{published[day]} is not an EDGAR index.")
        for cik, form, path, accession in rows:
            yield IndexRow(int(cik), form, f"{self._base_url}/Archives/{path}", accession)

    def ciks_by_ticker(self) -> dict[str, int]:
        url = f"{self._base_url}/files/company_tickers.json"
        try:
            return {company["ticker"]: company["cik_str"] for company in json.loads(self._text(url)).values()}
        except (ValueError, KeyError, TypeError, AttributeError):
            raise SourceError(f"{url} is not the SEC's list of tickers.") from None

    def download_submission(self, url: str, target: Path) -> None:
        def require_whole(response: httpx.Response, body: Path) -> None:
            _raise_if_refused(response, body)
            with body.open("rb") as file:
                file.seek(max(0, body.stat().st_size - 4096))
                if response.is_success and not SUBMISSION_END.search(file.read()):
                    raise Transient(f"{url} is not a whole EDGAR submission.")

        self._download(url, target, limit=DOCUMENT_BYTES, inspect=require_whole)

    def _listing(self, day: date) -> dict[date, str]:
        """The URL of each index published so far in the day's quarter."""
        quarter = (day.month + 2) // 3
        first_day = date(day.year, 3 * quarter - 2, 1)
        if first_day not in self._listings:
            url = f"{self._base_url}/Archives/edgar/daily-index/{day.year}/QTR{quarter}/"
            try:
                links = INDEX_LINK.findall(self._text(url))
            except Refused as refusal:
                if refusal.status not in (403, 404) or _is_long_past(first_day):
                    raise
                links = []  # a quarter's folder appears with its first index
            if not links and _is_long_past(first_day):
                raise SourceError(f"{url} lists no master.YYYYMMDD.idx files.")
            self._listings[first_day] = {date.fromisoformat(digits): url + name for name, digits in links}
        return self._listings[first_day]

    def _text(self, url: str) -> str:
        with TemporaryDirectory() as folder:
            body = Path(folder, "body")
            self._download(url, body, limit=INDEX_LIMIT, inspect=_raise_if_refused)
            return body.read_text(encoding="latin-1")


def _raise_if_refused(response: httpx.Response, body: Path) -> None:
    """Neither refusal is Transient: asking again soon prolongs a block."""
    with body.open("rb") as file:
        head = file.read(4096)
    if b"Undeclared Automated Tool</title>" in head:
        raise Blocked(
            "EDGAR refused the User-Agent. Set this source's user_agent to your company's name and a contact address, "
            'as in "Acme Research data@example.com".'
        )
    if b"Request Rate Threshold Exceeded</title>" in head:
        raise Throttled(
            "EDGAR has blocked this address for 10 minutes for making too many requests. "
            "If other programs here use EDGAR too, lower this source's requests_per_second."
        )


def _is_long_past(day: date) -> bool:
    return today_in_new_york() - day > LONGEST_INDEX_DELAY


def _is_federal_holiday(day: date) -> bool:
    """Spares a known holiday the wait for the next index. Other closures are found once that appears."""
    from pandas.tseries.holiday import USFederalHolidayCalendar

    return not USFederalHolidayCalendar().holidays(day, day).empty
