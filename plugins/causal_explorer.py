"""Mounts the explorer in Airflow's API server, and puts it in the navigation bar."""

import asyncio
from importlib import import_module
from typing import Any
from urllib.parse import quote

from airflow.plugins_manager import AirflowPlugin

ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="#6f9ad6" stroke-width="2" '
    'stroke-linecap="round"><circle cx="10.5" cy="10.5" r="8"/><path d="m16.5 16.5 5 5M7 10.5h7m-3-3 3 3-3 3"/></svg>'
)


async def explorer(scope: Any, receive: Any, send: Any) -> None:
    # Every Airflow process loads the plugins, and only the API server should pay for this import.
    module = await asyncio.to_thread(import_module, "causal_etl.explorer.in_airflow")
    await module.app(scope, receive, send)


class CausalExplorer(AirflowPlugin):
    name = "causal_explorer"
    fastapi_apps = [{"name": "Explorer", "app": explorer, "url_prefix": "/causal"}]  # noqa: RUF012
    external_views = [  # noqa: RUF012
        {
            "name": "Explorer",
            "href": "causal/",
            "url_route": "explorer",
            "destination": "nav",
            "icon": f"data:image/svg+xml,{quote(ICON)}",
        }
    ]
