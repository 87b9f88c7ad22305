"""`causal-etl preflight`: is this Airflow ready for the DAGs?"""

from collections.abc import Callable

import click

from causal_etl.cli.output import write_check


@click.command()
def preflight() -> None:
    """Check your own Airflow: DAGs, pools, queues, warehouse, model, GPU, stores, alerts, digests and sources.

    Run it where Airflow runs, best on a model worker. It changes nothing, and exits with 1 if a check fails.
    """
    from causal_etl.airflow.session import in_airflow

    with in_airflow():
        from causal_etl.airflow.preflight import CHECKS

        passed = [_report(name, check) for name, check in CHECKS.items()]
    if not all(passed):
        raise SystemExit(1)


def _report(name: str, check: Callable[[], str]) -> bool:
    from causal_etl.errors import summary_of

    try:
        passed, message = True, check()
    except Exception as error:  # whatever stops one check, the others still run
        passed, message = False, summary_of(error)
    write_check(name.ljust(9), passed, message)
    return passed
