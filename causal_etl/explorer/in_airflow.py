"""The explorer as Airflow serves it: on the DAGs' warehouse, and behind Airflow's login."""

from functools import cache

from airflow.api_fastapi.core_api.security import GetUserDep, requires_access_dag
from airflow.models.dagrun import DagRun
from airflow.utils.session import create_session
from fastapi import HTTPException, Request
from sqlalchemy import Engine, select

from causal_etl.airflow.worker import warehouse_url
from causal_etl.explorer.app import create_app
from causal_etl.explorer.context import Viewer
from causal_etl.warehouse.database import connect

# Whoever may read this DAG may read its results, and whoever may edit it may correct them.
GOVERNING_DAG = "causal_news_daily"


def identify(request: Request, user: GetUserDep) -> Viewer:
    requires_access_dag("GET", param_dag_id=GOVERNING_DAG)(request, user)
    try:
        requires_access_dag("PUT", param_dag_id=GOVERNING_DAG)(request, user)
    except HTTPException:
        return Viewer(user.get_name(), may_edit=False)
    return Viewer(user.get_name(), may_edit=True)


@cache
def warehouse() -> Engine:
    return connect(warehouse_url())


def airflow_state(dag_id: str, run_id: str) -> str | None:
    with create_session(scoped=False) as session:
        return session.scalar(select(DagRun.state).where(DagRun.dag_id == dag_id, DagRun.run_id == run_id))


app = create_app(warehouse, identify, airflow_state)
