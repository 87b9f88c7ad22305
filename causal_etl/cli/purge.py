"""`causal-etl purge`: remove a publisher, a source or a URL, and keep it out."""

from functools import partial
from typing import TYPE_CHECKING

import click

from causal_etl import settings
from causal_etl.cli.options import airflow_connections, pass_warehouse
from causal_etl.cli.output import printable, progress, write_table
from causal_etl.errors import UserError

if TYPE_CHECKING:
    from sqlalchemy import Engine

    from causal_etl.pipeline.purge.rules import Kind, Rule


@click.command()
@click.option("--publisher", help="A publisher or wire service, as in cause_effects.publisher.")
@click.option("--source", help="A source's name.")
@click.option("--url", help="One article's address.")
@click.option("--dry-run", is_flag=True, help="Count what would be removed, and change nothing.")
@click.option("--yes", is_flag=True, help="Do not ask before removing.")
@click.option("--lift", is_flag=True, help="Let it in again. Later runs fetch what the sources still have.")
@click.option("--list", "show_list", is_flag=True, help="Show what is being kept out.")
@pass_warehouse
def purge(
    engine: "Engine",
    *,
    publisher: str | None,
    source: str | None,
    url: str | None,
    dry_run: bool,
    yes: bool,
    lift: bool,
    show_list: bool,
) -> None:
    """Remove a publisher, a source or a URL from the warehouse and the raw store, and keep it from coming back."""
    from causal_etl.pipeline.purge import ledger
    from causal_etl.pipeline.purge.rules import Rule

    given: dict[Kind, str | None] = {"publisher": publisher, "source": source, "url": url}
    rules = [Rule.of(kind, value) for kind, value in given.items() if value is not None]
    if len(rules) + show_list != 1 or dry_run + lift + show_list > 1:
        raise click.UsageError("Give one of --publisher, --source and --url, with --dry-run or --lift; or just --list.")

    if show_list:
        with engine.connect() as connection:
            write_table(ledger.entries(connection), ["kind", "value", "purged_at"])
    elif lift:
        with engine.begin() as connection:
            ledger.lift(connection, rules[0])
        click.echo(printable(f"No longer keeping out {rules[0]}."))
    else:
        if not (dry_run or yes):
            click.confirm(
                printable(f"Remove {rules[0]} for good, with analysts' feedback on it?"), abort=True, err=True
            )
        _remove(engine, rules[0], dry_run=dry_run)


def _remove(engine: "Engine", rule: "Rule", *, dry_run: bool) -> None:
    from causal_etl.pipeline.purge import removal

    with airflow_connections(engine), progress() as bars:
        bars.add_task("Searching" if dry_run else "Purging", total=None)
        removed = removal.purge(engine, rule, dry_run=dry_run, track=partial(bars.track, description="Raw files"))
    counts = {
        "documents": removed.documents,
        "relations": removed.relations,
        "feedback": removed.feedback,
        "quarantined records": removed.quarantined,
        "raw files": removed.raw_files,
    }
    write_table(counts.items(), ["would purge" if dry_run else "purged", "count"])
    if not any(counts.values()):
        click.echo(printable(f"Nothing here belongs to {rule}. Check its spelling against causal.documents."))
    click.echo("Nothing was changed." if dry_run else printable(f"From now on, {rule} is kept out."))
    for name, documents in list(removed.similar.items())[:10]:
        hint = f"{documents:,} documents of the publisher {name!r} stay. If it is the same one, purge that name too."
        click.echo(printable(hint), err=True)
    for digest in sorted(removed.unreadable):
        click.echo(f"Raw file {digest} crashes its reader and was not searched. Check it by hand.", err=True)
    if removed.missing:
        raise UserError(
            f"{len(removed.missing):,} raw files are not in {settings.raw_store()}, so they were not searched. "
            "If the workers use another raw store, set CAUSAL_ETL_RAW_STORE to it and purge again."
        )
