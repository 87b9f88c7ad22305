"""The `causal-etl` command: lists the subcommands, loads the one asked for, and reports errors in one line."""

import io
import logging
import signal
import sys
from importlib import import_module
from typing import Any

import click

from causal_etl.cli.output import one_line
from causal_etl.errors import UserError
from causal_models.errors import ModelError

# Summaries are kept here so that --help imports none of the commands.
SECTIONS = {
    "Start here": {
        "demo": "Run the pipeline over bundled samples and show what it finds.",
        "extract": "Find causes and effects in files or a text, with no database.",
        "run": "Load your files or folders into the warehouse.",
        "why": "Say what moved a company, a commodity or another entity.",
        "digest": "Quote the news on some entities or topics, new causes first.",
        "sql": "Query the warehouse.",
        "up": "Serve Airflow and the explorer until Ctrl-C.",
    },
    "Data": {
        "read": "Show what the readers see in a file.",
        "sources": "Check and try the declared sources.",
        "quarantine": "List and replay the records that were set aside.",
        "reread": "Read the stored files again with today's readers.",
        "companies": "Load company lists, and link every relation again.",
        "purge": "Remove documents and everything derived from them.",
    },
    "Models": {
        "models": "List, promote and roll back models.",
        "train": "Train a model from a recipe.",
        "evaluate": "Score a model.",
        "predict": "Write a shared task's submission.",
    },
    "Your own Airflow": {
        "setup": "Migrate the warehouse and create the pools.",
        "preflight": "Check that a deployment is ready for the DAGs.",
    },
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for commands in SECTIONS.values() for name in commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = getattr(import_module(f"causal_etl.cli.{cmd_name}"), cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for title, commands in SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(10), summary) for name, summary in commands.items()])

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly, as `| head` expects
        except (UserError, ModelError, OSError) as error:
            raise click.ClickException(one_line(str(error))) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="causal-news-etl")
def cli() -> None:
    """Turn financial news and filings into a Postgres table of what caused what."""


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # whatever the locale
    for stop in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(stop) is not signal.SIG_IGN:  # as under nohup
            signal.signal(stop, signal.default_int_handler)  # unwind as for Ctrl-C, stopping what was started
    notices = logging.getLogger("causal_etl.airflow.local")
    notices.addHandler(logging.StreamHandler(sys.stderr))
    notices.setLevel(logging.INFO)
    notices.propagate = False
    cli()
