"""One record's fields, by the role that each plays."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import timedelta, tzinfo
from functools import partial
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from causal_etl.documents import Document
from causal_etl.readers import limits
from causal_etl.readers.articles import article, web_address
from causal_etl.readers.dates import Dates, Moment
from causal_etl.readers.dates.zones import is_called, split_label, zone_named
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.tables.columns import has_text, match_columns, no_text_column, require_mapped
from causal_etl.readers.tables.symbols import symbols_in
from causal_etl.readers.tables.values import as_clock, as_text, is_blank, is_clock
from causal_etl.readers.text import normalise, one_line
from causal_etl.readers.text.overlap import is_within

_TICKERS_LIKE_BLANKS = ("NAN", "NAT")  # not NA, which is how R writes a blank
_CUT_SHORT = re.compile(r"(…|\.\.\.)? ?\[\+?\d+ chars\]$")  # NewsAPI and GNews send only the opening
_MIDNIGHT = re.compile(r"[ T]00:00(:00(\.0+)?)?(Z|\+00:?00)?$")  # how pandas and databases export a day
_DAY = timedelta(days=1)
_ZONE_STEP = timedelta(minutes=30)
_WIDEST_OFFSET = timedelta(hours=14)


class _Written(NamedTuple):
    """A date as the record has it."""

    name: str
    value: object
    zone: tzinfo | None  # from its column's name, or from a column of zones


class Fields:
    def __init__(self, position: str, values: Mapping[str, Any], options: ReadOptions) -> None:
        self.position, self.values, self.options = position, values, options
        self.columns = match_columns(values, options)

    def filled(self, role: str) -> Iterator[tuple[str, Any]]:
        """The names and values of the role's fields that are not blank, best first."""
        for name in self.columns[role]:
            value = as_clock(self.values[name]) if role == "clock" else self.values[name]
            if not is_blank(value) or (role == "tickers" and value in _TICKERS_LIKE_BLANKS):
                yield name, value

    def first(self, role: str) -> Any:
        return next((value for _, value in self.filled(role)), None)

    def text(self, role: str) -> str:
        return as_text(self.first(role))

    def day(self) -> object:
        return next((value for _, value in self.filled("published_at") if not is_clock(value)), None)

    def url(self) -> str | None:
        candidates = (value for role in ("url", "id") for _, value in self.filled(role))
        return next(filter(None, (web_address(str(value)) for value in candidates)), None)

    def document(self, number: int, id_prefix: str, dates: Dates) -> Document:
        if not has_text(self.columns):
            raise no_text_column(self.values)
        if "text" in self.options.columns:  # JSON leaves out empty fields, so other roles may be absent
            require_mapped(list(self.values), self.options, "text")
        if re.search("cancel|withheld", status := self.text("status"), re.I):
            raise Unreadable("withdrawn", f"The provider has withdrawn this item (its status: {status}).")
        title, body, summary = self.text("title"), self._fullest_text(), self._fullest_summary()
        limits.check_size(len(title) + len(body) + len(summary), limits.TEXT_BYTES, "one record")
        given_id = re.sub(r"^(\d+)\.0$", r"\1", one_line(self.text("id")))  # as pandas writes a column with gaps
        updated = None
        with suppress(Unreadable):
            updated = self._moment("updated_at", dates)
        return article(
            id=id_prefix + given_id if given_id else number,
            position=self.position,
            title=title,
            body=self._body(normalise(body), summary),
            url=self.url(),
            global_id=given_id if self.options.ids_are_global else None,
            publisher=self.text("publisher") or self.options.publisher,
            published=partial(self._published, dates),
            updated=updated,
            tickers=symbols_in(self.first("tickers")),
        )

    def _fullest_text(self) -> str:
        """The best field with more than a label in it: "News" may head a column of categories."""
        texts = [as_text(value) for _, value in self.filled("text")]
        return next((text for text in texts if text.count(" ", 0, 1000) >= 3), texts[0] if texts else "")

    def _fullest_summary(self) -> str:
        """A lead is added to it, so the longest of the others."""
        others = [as_text(value) for name, value in self.filled("summary") if name not in self.columns["lead"]]
        return max(others, key=len) if others else self.text("summary")

    def _published(self, dates: Dates) -> Moment | None:
        moment = self._moment("published_at", dates)
        embargo = dates.read_or_none(self.first("embargo"), zone_named(self.text("zone")))
        return max(moment, embargo) if moment and embargo else moment or embargo

    def _body(self, body: str, summary: str) -> str:
        cut = _CUT_SHORT.search(body, max(0, len(body) - 30))
        if body and not cut:
            lead = "" if "text" in self.options.columns else next(self._leads(), "")
            return body if is_within(lead, body) else f"{lead}\n{body}"
        summary = normalise(summary)
        for lead in () if "summary" in self.options.columns else self._leads(besides=self._fullest_summary()):
            summary = summary if is_within(lead, summary) else f"{summary}\n{lead}"
        opening = body[: cut.start()] + "…" if cut else ""
        if summary[:50] == opening[:50]:
            return max(summary, opening, key=len)
        return f"{summary}\n{opening}".strip()

    def _leads(self, besides: str = "") -> Iterator[str]:
        leads = (normalise(text) for _, value in self.filled("lead") if (text := as_text(value)) != besides)
        return (lead for lead in leads if lead.count(" ") >= 3 and not lead.endswith(("…", "...")))

    def _moment(self, role: str, dates: Dates) -> Moment | None:
        """From the role's best field, unless another gives the same moment more exactly: with a time, or a zone."""
        if not (written := list(self._dates(role))):
            return None
        best, *others = written
        dates = dates.as_headed(best.name)
        moment = dates.read(best.value, best.zone)
        if self.columns["zone"] and moment.precision == "time" and not (best.zone or dates.states_zone(best.value)):
            self._require_known_zone()
        for other in others:
            if moment.precision == "time" and (best.zone or dates.states_zone(best.value)):
                break
            found = dates.read_or_none(other.value, other.zone)
            if not found or found.precision == "day":
                continue
            if "created" in other.name.lower() and (moment.precision == "day" or (found.at - moment.at) % _ZONE_STEP):
                continue  # a draft is created early
            if other.name in self.columns["clock"] and moment.precision == "time":  # in its zone it may be another day
                found = found._replace(at=found.at + _DAY * round((moment.at - found.at) / _DAY))
            is_surer = moment.precision == "day" or other.zone or dates.states_zone(other.value)
            if is_surer and moment.at - _WIDEST_OFFSET <= found.at <= moment.latest + _WIDEST_OFFSET:
                best, moment = other, found
        return moment

    def _dates(self, role: str) -> Iterator[_Written]:
        """Each of the role's dates, joined with the time of day where that has a column of its own."""
        filled = list(self.filled(role))
        clocks = [(name, value) for name, value in self.filled("clock") if is_clock(value) and role == "published_at"]
        stated = zone_named(self.text("zone")) if filled and self.columns["zone"] else None
        for name, value in [(name, value) for name, value in filled if not is_clock(value)] or filled:
            zone = self._zone_in(name)
            if name.lower() == "day":
                value = self._with_year_and_month(value)
            day = _MIDNIGHT.sub("", str(value))
            if not clocks or ":" in day or re.fullmatch(r"\d{9,}", day):
                yield _Written(name, value, zone or stated)
                continue
            for label, clock in sorted(clocks, key=lambda pair: self._zone_in(pair[0]) != zone):
                yield _Written(label, f"{day} {clock}", self._zone_in(label) or zone or stated)

    def _zone_in(self, label: str) -> tzinfo | None:
        zone = split_label(label)[1]
        own = ZoneInfo(self.options.timezone) if zone and self.options.timezone else None
        return own if own and is_called(own, label) else zone

    def _with_year_and_month(self, day: object) -> object:
        """For a date that is spread over three columns."""
        others = {name.lower(): as_text(value) for name, value in self.values.items()}
        is_spread = len(as_text(day)) <= 2 and len(others.get("year", "")) == 4 and others.get("month")
        return f"{others['year']}-{others['month']}-{as_text(day)}" if is_spread else day

    def _require_known_zone(self) -> None:
        for name, value in self.filled("zone"):
            if name.lower() != "zone":  # which may as well be a sales region
                raise Unreadable(
                    "bad_date", f"{str(value)[:80]!r} is not a known time zone. Use a name such as America/New_York."
                )
