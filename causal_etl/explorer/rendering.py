"""Templates, which escape every value, and the headers that would stop a script if one ever got through."""

import math
import re
from calendar import month_abbr
from datetime import UTC, date, datetime, timedelta
from typing import Any

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from causal_etl.analysis.digest_formats import counted, lead_in
from causal_etl.enrich.topics import load_topics
from causal_etl.explorer.filters import CHOICES, UNKNOWN, Filters
from causal_etl.explorer.highlighting import highlight
from causal_etl.explorer.things import as_cause, path_of

SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def render(request: Request, template: str, **values: Any) -> HTMLResponse:
    root = request.scope["root_path"]
    page = _templates.get_template(template).render(root=root, viewer=request.state.viewer, **values)
    return HTMLResponse(page, headers=SAFETY_HEADERS)


def _day(value: date) -> str:
    return f"{value.day} {value:%b %Y}"


def _moment(value: datetime | None, precision: str | None = "time") -> str:
    if value is None:
        return "Undated"
    value = value.astimezone(UTC)
    return f"{_day(value)}, {value:%H:%M} UTC" if precision == "time" else _day(value)


def _roughly(time: timedelta) -> str:
    hours, minutes = divmod(math.ceil(time.total_seconds() / 60), 60)
    return f"{hours:,} h {minutes} min" if hours else f"{minutes} min"


def _spoken(code: str) -> str:
    return {"cash_debt": "cash and debt", "reviewed": "complete", UNKNOWN: "not known"}.get(
        code, code.replace("_", " ").replace(",", ", ")
    )


def _with_code(message: str) -> Markup:
    """A message that was written for a terminal, with `commands` set as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(message))))


_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: "" if value is None else value,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters.update(
    day=_day,
    moment=_moment,
    spoken=_spoken,
    number="{:,}".format,
    counted=counted,
    with_code=_with_code,
    roughly=_roughly,
    lead_in=lead_in,
    topic_title=lambda topic: load_topics().title(topic),
)
_templates.globals.update(choices=CHOICES, highlight=highlight, months=month_abbr, date=date, timedelta=timedelta)
_templates.globals.update(UNKNOWN=UNKNOWN, Filters=Filters, path_of=path_of, cause_filter=as_cause)
