"""`causal-etl why`: what is said to have moved an entity."""

from datetime import UTC, date
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import click

from causal_etl.cli.options import check_days, days_options, format_option, pass_warehouse
from causal_etl.cli.output import one_line, write_rows
from causal_etl.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine, Row

_WHY = "SELECT * FROM causal.why(:entity, :since, :until, :modality)"
_CONTEXT = """
    SELECT quote, previous_sentence, cause_refers_to, effect_refers_to FROM causal.statement_details
    WHERE statement_id = :id
"""
_MODALITIES = ("actual", "forecast", "hypothetical", "negated", "any")
_SHOWN = 10


@click.command()
@click.argument("entity", nargs=-1, required=True)
@days_options
@click.option("--modality", type=click.Choice(_MODALITIES), default="actual", show_default=True)
@click.option("--limit", type=click.IntRange(min=1), help=f"How many causes.  [default: {_SHOWN}, or all in a file]")
@format_option
@pass_warehouse
def why(engine: "Engine", entity: tuple[str, ...], **options: Any) -> None:
    """Say what moved ENTITY, by the number of stories that give each cause.

    ENTITY is a name, a ticker or an id: gold, AAPL, currency:JPY.
    """
    check_days(options["since"], options["until"])
    with engine.connect() as connection:
        answer(connection, " ".join(entity), **options)


def answer(
    connection: "Connection",
    typed: str,
    *,
    since: date | None = None,
    until: date | None = None,
    modality: str = "actual",
    limit: int | None = None,
    output_format: str = "table",
) -> None:
    from sqlalchemy import text

    from causal_etl.analysis.digest_formats import passage
    from causal_etl.analysis.suggestions import resolve

    entity = resolve(connection, typed)
    if entity.type == "topic":
        raise UserError(f"{entity.name} is a topic. For what it moved, run: causal-etl digest '{entity.id}'")
    asked = {"entity": entity.id, "since": since, "until": until, "modality": None if modality == "any" else modality}
    result = connection.execute(text(_WHY), asked)
    columns, rows = list(result.keys()), result.all()
    if output_format != "table":
        write_rows(rows[:limit], columns, output_format)
    elif rows:
        click.secho(one_line(f"What moved {entity.label}"), bold=True)
        causes = [list(same) for _, same in groupby(rows, attrgetter("statement_id", "stories"))]
        for same in causes[: limit or _SHOWN]:
            context = connection.execute(text(_CONTEXT), {"id": same[0].statement_id}).first()
            _write_cause(same, passage(context) if context else same[0].quote)
        if more := len(causes[limit or _SHOWN :]):
            click.echo(f"\nAnd {more:,} more. --limit shows them.")
    else:
        click.echo(one_line(f"No story{' of those days' if since or until else ''} says what moved {entity.label}."))


def _write_cause(same: "list[Row[Any]]", quote: str) -> None:
    """The rows share a quote, and differ only in their topics."""
    from causal_etl.analysis.digest_formats import counted, headline, indented

    row, topics = same[0], ", ".join(one.topic or "other causes" for one in same)
    first = f", from {row.first_published_at.astimezone(UTC).date()}" if row.first_published_at else ""
    cause = one_line(headline(row.metric, row.impact, topics))
    click.echo(f"\n{click.style(cause, bold=True)} ({counted(row.stories)}{first})")
    click.echo(indented(f'"{one_line(quote)}"'))
    if row.url:
        click.secho(f"    {one_line(row.url)}", dim=True)
