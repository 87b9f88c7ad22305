"""`causal-etl setup`: prepare an Airflow deployment for the DAGs."""

from collections.abc import Iterable

import click


@click.command()
@click.option("--install-files", is_flag=True, help="Copy the DAGs and the plugin into Airflow's folders.")
@click.option("--create-buckets", is_flag=True, help="Create the S3 buckets of the stores, if they are missing.")
@click.option("--migrate-airflow", is_flag=True, help="First create or upgrade Airflow's own database.")
@click.option("--model", help="Promote this shipped model or model folder, unless it has been active before.")
@click.option("--worker-slots", type=click.IntRange(1), help="Size Airflow's default pool to the ordinary workers.")
def setup(
    install_files: bool, create_buckets: bool, migrate_airflow: bool, model: str | None, worker_slots: int | None
) -> None:
    """Prepare your own Airflow: migrate the warehouse, and create the pools and the Analyst role.

    Run it where Airflow runs, and again after each upgrade. With the FAB auth manager, it also creates the accounts
    admin and analyst if CAUSAL_ETL_ADMIN_PASSWORD and CAUSAL_ETL_ANALYST_PASSWORD are set. Where there is no
    Airflow, it only migrates the database that CAUSAL_ETL_DATABASE_URL names.
    """
    from causal_etl import settings
    from causal_etl.airflow.local.warehouse import open_warehouse, prepare
    from causal_etl.airflow.session import has_airflow, in_airflow

    needs_airflow = install_files or create_buckets or migrate_airflow or model or worker_slots
    if settings.database_url() and not needs_airflow and not has_airflow():
        with open_warehouse(checked=False) as engine:
            prepare(engine)
        _report([f"Warehouse {engine.url.database} on {engine.url.host}. This machine has no Airflow to set up."])
        return
    with in_airflow(migrate=migrate_airflow):
        from causal_etl.airflow import accounts
        from causal_etl.airflow import setup as steps
        from causal_etl.airflow.worker import warehouse

        if create_buckets:
            _report(steps.create_buckets())
        with warehouse() as engine:
            prepare(engine)
            _report([f"Warehouse {engine.url.database} on {engine.url.host}"])
            if model:
                _report(steps.promote_once(engine, model))
        _report(steps.create_pools())
        if worker_slots:
            _report(steps.size_default_pool(worker_slots))
        _report(accounts.create_accounts())
        if install_files:
            _report(steps.install_files())


def _report(done: Iterable[str]) -> None:
    for thing in done:
        click.echo(f"Ready: {thing}")
