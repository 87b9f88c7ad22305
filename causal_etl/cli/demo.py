"""`causal-etl demo`: the real DAG over bundled samples, in a warehouse of its own."""

import shlex
import shutil
import sys
from typing import TYPE_CHECKING

import click

from causal_etl import settings
from causal_etl.cli.options import enter_demo, model_option
from causal_etl.cli.output import write_table
from causal_etl.cli.run import load_and_report
from causal_etl.cli.why import answer

if TYPE_CHECKING:
    from sqlalchemy import Engine

SOURCE = "samples"

_FINDINGS = """
    SELECT * FROM (
        SELECT DISTINCT ON (ticker) ticker, cause, effect, topics, polarity
        FROM causal.cause_effects
        WHERE kind = 'stated' AND modality = 'actual' AND ticker IS NOT NULL
        ORDER BY ticker, confidence DESC
    ) AS surest
"""
_TOPICS = """
    SELECT topic, count(DISTINCT story_id) AS stories,
           array_agg(DISTINCT ticker) FILTER (WHERE ticker IS NOT NULL) AS tickers
    FROM causal.cause_effects, unnest(topics) AS topic
    WHERE modality = 'actual'
    GROUP BY topic ORDER BY stories DESC, topic LIMIT 5
"""
_QUARANTINE = "SELECT reason, detail FROM causal.quarantine ORDER BY reason"
_ASKED = "BRMF"
_NEXT_STEPS = {
    "Browse these findings, and Airflow": "up --demo",
    "Read a digest": "digest HLVN gold tariffs --since 2026-03-02 --demo",
    "Ask in SQL": """sql --demo "select cause, effect from cause_effects where ticker = 'BRMF'\"""",
    "Try a sentence": 'extract --text "Margins fell because freight costs doubled."',
    "Load your own files": "run FILE_OR_FOLDER",
}


@click.command()
@model_option
def demo(model: str) -> None:
    """Run the pipeline over a week of invented news, and show what it finds.

    The demo has a warehouse of its own, which each demo builds afresh. Your own data is never touched.
    """
    from filelock import FileLock
    from sqlalchemy import text

    from causal_etl.airflow.local.warehouse import open_warehouse
    from causal_etl.models.registry import catalogue
    from causal_etl.warehouse.schema import migrate
    from causal_models.folder import SHIPPED, locate

    folder = locate(model)
    enter_demo()
    # A second demo waits, since each starts by emptying the warehouse.
    with FileLock(settings.make_home() / "demo.lock"), open_warehouse() as engine:
        with engine.begin() as connection:
            connection.execute(text("DROP SCHEMA causal CASCADE"))
        migrate(engine)
        with engine.begin() as connection:
            location = model if model in SHIPPED else str(folder.path)
            catalogue.activate(connection, folder, location=location, reason="chosen for the demo")
        load_samples(engine)
        _show(engine, "The surest finding for each company", _FINDINGS)
        _show(engine, "What drove the week", _TOPICS)
        _show(engine, "Set aside in the quarantine", _QUARANTINE)
        click.secho("\nWhat to try next", bold=True)
        for purpose, arguments in _NEXT_STEPS.items():
            click.echo(f"  {purpose}:\n    {_own_name()} {arguments}")
        click.echo(f"  Ask why, which answers as below:\n    {_own_name()} why {_ASKED} --demo\n")
        with engine.connect() as connection:
            answer(connection, _ASKED, limit=3)


def load_samples(engine: "Engine") -> None:
    from causal_etl.readers import ReadOptions

    load_and_report(engine, [settings.SAMPLES], source=SOURCE, options=ReadOptions())


def _show(engine: "Engine", title: str, query: str) -> None:
    from sqlalchemy import text

    click.secho(f"\n{title}", bold=True)
    with engine.connect() as connection:
        result = connection.execute(text(query))
        write_table(result, list(result.keys()), width=120)


def _own_name() -> str:
    """What the user can type to run this command, which `make demo` leaves off their PATH."""
    return "causal-etl" if shutil.which("causal-etl") else shlex.quote(sys.argv[0])
