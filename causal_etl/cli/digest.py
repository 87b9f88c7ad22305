"""`causal-etl digest`: what moved some entities, what some topics moved, and what is new."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING

import click

from causal_etl.cli.options import check_days, days_options, pass_warehouse
from causal_etl.cli.output import printable
from causal_etl.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Connection, Engine

    from causal_etl.analysis.digest_formats import Format


@click.command()
@click.argument("watch", nargs=-1, required=True)
@days_options
@click.option("--format", "output_format", type=click.Choice(["text", "html"]), default="text", show_default=True)
@click.option("--save", metavar="NAME", help="Also save these as a watch list, which the DAG causal_digest sends.")
@click.option("--to", metavar="ADDRESS", multiple=True, help="With --save, who gets it. May be repeated.")
@pass_warehouse
def digest(
    engine: "Engine",
    watch: tuple[str, ...],
    since: date | None,
    until: date | None,
    output_format: "Format",
    save: str | None,
    to: tuple[str, ...],
) -> None:
    """Quote each story that says what moved these entities, or what these topics moved. New causes come first.

    Each WATCH is a name, a ticker, an id, a topic, or a file with one of those on each line. Without --since, the
    digest covers the last two days up to --until or to the latest news.

    \b
    causal-etl digest AAPL oil tariffs --since 2019-05-01
    """
    from causal_etl.analysis import watch_lists
    from causal_etl.analysis.digest_formats import render
    from causal_etl.analysis.digests import compile_digest, latest_day

    check_days(since, until)
    if to and save is None:
        raise UserError("--to says who gets a saved list's digest. Add --save NAME.")
    with engine.begin() as connection:
        members = list(dict.fromkeys(member for one in watch for member in _members(connection, one)))
        if save is not None:
            saved = watch_lists.save(connection, save, members)
            if to:
                watch_lists.set_recipients(connection, saved, to)
        last = until or latest_day(connection) or datetime.now(UTC).date()
        since = since or max(last, date.min + timedelta(days=1)) - timedelta(days=1)
        found = compile_digest(connection, members, since, until)
    days = f"{since} to {until}" if until else f"since {since}"
    click.echo(printable(render(found, f"{save or 'Digest'}, {days}", output_format)).rstrip())


def _members(connection: "Connection", watch: str) -> Iterator[str]:
    from causal_etl.analysis.suggestions import resolve

    if not Path(watch).is_file():
        yield resolve(connection, watch).id
        return
    try:
        lines = Path(watch).read_text(encoding="utf-8-sig").splitlines()
    except UnicodeError as error:
        raise UserError(f"{watch} is not UTF-8 text. Give one name, ticker or topic on each line.") from error
    entries = [(number, line) for number, line in enumerate(lines, 1) if line.strip()[:1] not in ("", "#")]
    if not entries:
        raise UserError(f"{watch} lists nothing. Give one name, ticker or topic on each line.")
    for number, line in entries:
        try:
            yield resolve(connection, line.strip().strip('"')).id
        except UserError as error:
            raise UserError(f"{watch}, line {number}: {error}") from error
