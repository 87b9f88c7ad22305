"""`causal-etl companies`: load the lists that names and tickers are matched to."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from causal_etl.cli.options import pass_warehouse
from causal_etl.cli.output import progress

if TYPE_CHECKING:
    from sqlalchemy import Engine


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@pass_warehouse
def companies(engine: "Engine", files: tuple[Path, ...]) -> None:
    """Load company lists, and link every relation again.

    FILES are the SEC's list (https://www.sec.gov/files/company_tickers.json), your own CSV with the columns name,
    ticker, cik and sic, or both. Each replaces the list of its kind, and yours comes first. Neither is needed to
    start with, since a copy of the SEC's list is built in.
    """
    from causal_etl.enrich.entities.companies import Company
    from causal_etl.enrich.entities.company_files import read_company_file
    from causal_etl.enrich.entities.company_store import ListName, replace_list
    from causal_etl.enrich.refresh import catch_up
    from causal_etl.enrich.rules import mark_outdated

    lists: dict[ListName, list[Company]] = {}
    for name, entries in map(read_company_file, files):
        lists.setdefault(name, []).extend(entries)
    with engine.begin() as connection:
        for name, entries in lists.items():
            replace_list(connection, name, entries)
        outdated = mark_outdated(connection)
    with progress() as bars:
        bar = bars.add_task("Linking documents", total=outdated)
        for done in catch_up(engine):
            bars.advance(bar, done)
    for name, entries in lists.items():
        click.echo(f"{'The SEC' if name == 'sec' else 'Your own'} list now has {len(entries):,} entries.")
